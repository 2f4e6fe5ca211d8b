#include <kirac/field/noise.hpp>

#include "core/random.hpp"
#include "lattice/site_loops.hpp"

namespace kirac {

template <Precision P>
void fill_with_noise(const SpinorField<P>& field, std::uint64_t seed) {
  using Real = typename P::Real;
  const auto spinors = field.accessor();
  const int inner = field.shape().inner();
  for (const Parity parity : field.shape().parities()) {
    Kokkos::parallel_for(
        "kirac::noise", WideRange(0, field.shape().on(parity).vectors()), KOKKOS_LAMBDA(std::int64_t i) {
          const Site site{parity, static_cast<int>(i / inner)};
          const auto vector = static_cast<int>(i % inner);
          RandomStream random(seed, spinors.order().lexicographic(spinors.order().position(site)), vector, 0);
          typename Accessor<P>::Values values;
          KIRAC_UNROLL
          for (int k = 0; k < 12; k += 2) {
            const auto u = random.uniform();
            values[k] = {static_cast<Real>(2 * u[0] - 1), static_cast<Real>(2 * u[1] - 1)};
            values[k + 1] = {static_cast<Real>(2 * u[2] - 1), static_cast<Real>(2 * u[3] - 1)};
          }
          spinors.store(parity, site.x_cb, vector, values);
        });
  }
}

template void fill_with_noise(const SpinorField<Double>&, std::uint64_t);
template void fill_with_noise(const SpinorField<Single>&, std::uint64_t);
template void fill_with_noise(const SpinorField<Half>&, std::uint64_t);

} // namespace kirac
