// Kernels of your own on Kirac's fields: one writes a source with momentum, and one sums the upper spins of the result.

#include <kirac/kirac.hpp>

#include <iostream>
#include <numbers>

namespace {

/// exp(2 pi i x / X) on the time slice t = 0, in the first spin and colour.
void write_source(const kirac::SpinorField<>& field) {
  const auto source = field.accessor();
  for (const kirac::Parity parity : field.shape().parities()) {
    Kokkos::parallel_for(
        "momentum_source", source.order().sites_per_parity(), KOKKOS_LAMBDA(int x_cb) {
          const kirac::Coord at = source.order().position({parity, x_cb});
          const double angle = 2 * std::numbers::pi * at.x / source.order().extents().x;
          kirac::Accessor<kirac::Double>::Values spinor{};
          if (at.t == 0) {
            spinor[0] = {Kokkos::cos(angle), Kokkos::sin(angle)};
          }
          source.store(parity, x_cb, 0, spinor);
        });
  }
}

/// |P+ field|^2 for chirality 0, and |P- field|^2 for 1.
double chiral_norm2(const kirac::SpinorField<>& field, int chirality) {
  const auto quark = field.accessor();
  double total = 0;
  for (const kirac::Parity parity : field.shape().parities()) {
    double part = 0;
    Kokkos::parallel_reduce(
        "chiral_norm", quark.order().sites_per_parity(),
        KOKKOS_LAMBDA(int x_cb, double& sum) {
          const auto half = quark.load_chiral(parity, x_cb, chirality);
          for (int k = 0; k < 6; ++k) {
            sum += norm(half[k]);
          }
        },
        part);
    total += part;
  }
  return field.lattice().communicator().combine(kirac::Combine::sum, total);
}

} // namespace

int main(int argc, char** argv) {
  const kirac::Runtime runtime;
  try {
    const kirac::Wilson dirac(kirac::read_gauge(argc > 1 ? argv[1] : "field.nersc"), {.mass = 0.1});
    const kirac::SpinorField<> source(dirac.shape());
    const kirac::SpinorField<> quark(dirac.shape());
    write_source(source);
    kirac::solve(dirac, quark, source);
    const double upper = chiral_norm2(quark, 0);
    const double lower = chiral_norm2(quark, 1);
    std::cout << "upper spins " << upper << ", lower spins " << lower << '\n';
    return std::abs((upper + lower) / kirac::norm2(quark) - 1) < 1e-12 ? 0 : 1;
  } catch (const kirac::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
