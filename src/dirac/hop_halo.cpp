#include "dirac/hop_halo.hpp"

#include "core/instantiate.hpp"

namespace kirac {
namespace {

/// A GPU thread sends one slice or column of a parcel. A CPU thread sends all, with one decoding of the link.
template <Precision P>
struct PackHalo {
  using Real = typename P::Real;
  using Row = typename HaloRow<P>::Values;

  PackedSpinor<P> field;
  PackedLinks<P> links;
  NeighbourTable neighbours;
  const Halo::Parcel* parcels;
  HaloRow<P>* rows;
  Kokkos::Array<Complex<Real>, directions> factors;
  Parity parity;
  Divider inner;
  int sign;

  KIRAC_FLATTEN void operator()(int task) const {
    const Halo::Parcel parcel = parcels[on_gpu ? inner.quotient(task) : task];
    const Neighbour hop = neighbours(parity, parcel.pack, parcel.direction);
    const Complex<Real> factor = factors[parcel.direction];
    const MatrixPack<Real> u = ComplexPack<Real>{select_lanes<Real>(hop.crossing(), factor.re, 0),
                                                 select_lanes<Real>(hop.crossing(), factor.im, 0)} *
                               links.load(parcel.pack, parcel.direction, links.format());
    const int first = on_gpu ? inner.remainder(task) : 0;
    for (int vector = first; vector < (on_gpu ? first + 1 : inner.value()); ++vector) {
      Kokkos::Array<Row, 2> spins;
      transport<0>(spins, u, parcel.direction, parcel.pack * inner.value() + vector);
      store(spins, rows + std::ptrdiff_t{parcel.slot.pack()} * inner.value() + vector, hop.exchange(),
            parcel.slot.exchange());
    }
  }

  /// The next rank's hop runs against `direction`, over the same link.
  template <int Direction>
  KIRAC_INLINE void transport(Kokkos::Array<Row, 2>& spins, const MatrixPack<Real>& u, int direction, int item) const {
    if constexpr (Direction + 1 < directions) {
      if (direction != Direction) {
        transport<Direction + 1>(spins, u, direction, item);
        return;
      }
    }
    constexpr bool backward = Direction % 2 == 0;
    typename Visitor<P>::Values spare;
    const Visitor<P> psi(field, item, 0, spare);
    Lookahead nothing; // NOLINT(misc-const-correctness): it has no initialiser
    const Leg<P, Direction / 2, backward> leg(u, psi, Pack<Real>(1), backward ? -sign : sign, nothing);
    KIRAC_UNROLL
    for (int spin = 0; spin < 2; ++spin) {
      ColourVector<Pack<Real>> half;
      for_each_part<Real>([&](Part part) {
        leg.transport(spin, part,
                      [&](int colour, const auto& value) { part.set(half[colour], part(leg.factor()) * value); });
      });
      spins[spin] = {half[0].re, half[0].im, half[1].re, half[1].im, half[2].re, half[2].im};
    }
  }

  KIRAC_INLINE void store(Kokkos::Array<Row, 2>& spins, HaloRow<P>* row, int exchange, int fold) const {
    if constexpr (lanes > 1) {
      exchange_lanes(spins[0], spins[0], exchange);
      exchange_lanes(spins[1], spins[1], exchange ^ fold);
      if (fold != 0) {
        KIRAC_UNROLL
        for (int k = 0; k < 6; ++k) {
          spins[0][k] += spins[1][k];
        }
        row->store(spins[0]);
        return;
      }
    }
    row->store(spins[0]);
    row[inner.value()].store(spins[1]);
  }
};

} // namespace

template <Precision P>
void pack_halo(const Product<P>& product, Parity parity) {
  using Real = typename P::Real;
  const Lattice& lattice = product.field.lattice();
  const int inner = product.field.shape().inner();
  const Parity sender = opposite(parity);
  Halo& halo = lattice.halo();
  Kokkos::Array<Complex<Real>, directions> factors;
  for (int direction = 0; direction < directions; ++direction) {
    const std::complex<double> factor =
        hop_factor(product, direction / 2) *
        (lattice.ranks().at_edge(direction) ? product.hop->boundary.at(direction / 2) : 1);
    factors[direction] = {static_cast<Real>(factor.real()), static_cast<Real>(factor.imag())};
  }
  auto* const rows = reinterpret_cast<HaloRow<P>*>(halo.mailbox().outgoing(halo.sizes(sizeof(HaloRow<P>) * inner)));
  const std::int64_t tasks = std::int64_t{halo.parcel_count()} * (on_gpu ? inner : 1);
  require(tasks <= std::numeric_limits<int>::max(), "the halo of the field (", product.field.shape(), ") is too large");
  static const std::string label = join("kirac::pack_halo<", P::name, '>');
  Kokkos::parallel_for(label,
                       by_argument(Kokkos::RangePolicy<Kokkos::IndexType<int>>(halo.mailbox().packer(), 0, tasks)),
                       PackHalo<P>{PackedSpinor<P>(product.field, sender), PackedLinks<P>(product.hop->links)[sender],
                                   NeighbourTable(lattice), halo.parcels(sender), rows, factors, sender, Divider(inner),
                                   forward_sign(*product.hop)});
}

#define KIRAC_INSTANTIATE(P) template void pack_halo(const Product<P>&, Parity);
KIRAC_FOR_EACH_PRECISION(KIRAC_INSTANTIATE)

} // namespace kirac
