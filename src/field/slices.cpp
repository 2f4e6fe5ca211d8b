#include <kirac/field/slices.hpp>

#include "field/packed_spinor.hpp"

namespace kirac {

void copy_vectors(const SpinorField<Double>& from, int from_first, const SpinorField<Double>& to, int to_first,
                  int count, Chirality chirality) {
  const int from_inner = from.shape().inner();
  const int to_inner = to.shape().inner();
  require(from.lattice() == to.lattice() && from.shape().parity == to.shape().parity, "cannot copy from (",
          from.shape(), ") to (", to.shape(), "): the sites differ");
  require(count >= 1 && from_first >= 0 && to_first >= 0 && from_first <= from_inner - count &&
              to_first <= to_inner - count,
          "cannot copy ", count, " vectors from number ", from_first, " of ", from_inner, " to number ", to_first,
          " of ", to_inner);
  require(!from.overlaps(to) || std::abs(from_first - to_first) >= count, "the vectors to copy overlap their copies");
  const int first = chirality == Chirality::minus ? 6 : 0;
  const int end = chirality == Chirality::plus ? 6 : 12;
  for (const Parity parity : to.shape().parities()) {
    const PackedSpinor<Double> source(from, parity);
    const PackedSpinor<Double> target(to, parity);
    Kokkos::parallel_for(
        "kirac::copy_vectors", to.lattice().order().packs_per_parity() * count, KOKKOS_LAMBDA(int i) {
          const int pack = i / count;
          for (int k = first; k < end; k += 6) {
            target.store(pack * to_inner + to_first + i % count,
                         source.load<double, 6>(pack * from_inner + from_first + i % count, k), k);
          }
        });
  }
}

} // namespace kirac
