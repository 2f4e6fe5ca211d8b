#include <kirac/field/clover_field.hpp>

#include "field/packed_clover.hpp"
#include "lattice/site_loops.hpp"

namespace kirac {
namespace {

template <Precision To, Precision From>
void convert_blocks(const CloverField<To>& target, const CloverField<From>& source) {
  const PackedClover<From> from(source);
  const PackedClover<To> to(target);
  for_each_pack(
      "kirac::convert_clover", source.lattice().order(), KOKKOS_LAMBDA(Parity parity, int pack) {
        for (int chirality = 0; chirality < 2; ++chirality) {
          to[parity].store(pack, chirality, from[parity].load(pack, chirality));
        }
      });
}

} // namespace

template <Precision P>
CloverField<P>::CloverField(const Lattice& lattice, CloverFormat format)
    : lattice_(lattice), format_(format), values_(lattice.communicator(), "kirac::clover", 2,
                                                  lattice.order().packs_per_parity(), 2 * static_cast<int>(format)) {
  if constexpr (is_fixed_point<P>) {
    steps_ = Steps(lattice.communicator(), "kirac::clover::steps", 2, lattice.order().packs_per_parity(), 2);
  }
}

template <Precision P>
template <Precision From>
  requires(!std::same_as<From, P>)
CloverField<P>::CloverField(const CloverField<From>& other) : CloverField(other.lattice(), other.format()) {
  convert_blocks(*this, other.shifted(-other.rho()));
  rho_ = other.rho();
}

template <Precision P>
CloverField<P> CloverField<P>::shifted(double rho) const {
  require_finite("rho", rho);
  CloverField result = *this;
  result.rho_ += rho;
  return result;
}

template class CloverField<Double>;
template class CloverField<Single>;
template class CloverField<Half>;
template CloverField<Double>::CloverField(const CloverField<Single>&);
template CloverField<Double>::CloverField(const CloverField<Half>&);
template CloverField<Single>::CloverField(const CloverField<Double>&);
template CloverField<Single>::CloverField(const CloverField<Half>&);
template CloverField<Half>::CloverField(const CloverField<Double>&);
template CloverField<Half>::CloverField(const CloverField<Single>&);

} // namespace kirac
