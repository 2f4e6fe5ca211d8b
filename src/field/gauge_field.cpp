#include <kirac/field/gauge_field.hpp>

#include "field/packed_gauge.hpp"
#include "lattice/site_loops.hpp"

namespace kirac {
namespace {

// Lanes that hold no site get unit links too, so that whatever is computed there stays finite.
void set_unit(const GaugeField& gauge) {
  const PackedGauge links(gauge);
  for_each_pack(
      "kirac::unit_gauge", gauge.lattice().order(), KOKKOS_LAMBDA(Parity parity, int pack) {
        for (int mu = 0; mu < 4; ++mu) {
          links.store(parity, pack, mu, MatrixPack<double>::identity());
        }
      });
}

/// Sets the links of `to` that are periodic images of those in the box of `from`.
void repeat(const GaugeAccessor& from, const GaugeAccessor& to) {
  for_each_site(
      "kirac::tile", to.order(), KOKKOS_LAMBDA(Parity parity, int x_cb) {
        const Coord period = from.order().extents();
        const Coord at = to.order().position({parity, x_cb});
        const Coord image{at.x % period.x, at.y % period.y, at.z % period.z, at.t % period.t};
        if (from.order().box().holds(image)) {
          const Site source = from.order().site(image);
          for (int mu = 0; mu < 4; ++mu) {
            to.store({parity, x_cb}, mu, from.load(source, mu));
          }
        }
      });
}

} // namespace

GaugeField::GaugeField(const Lattice& lattice, Contents contents)
    : lattice_(lattice),
      values_(lattice.communicator(), "kirac::gauge", 2, lattice.order().packs_per_parity(), 4 * 18, contents) {
  if (contents == Contents::defined || lattice.order().pack_size() < lanes) {
    set_unit(*this);
  }
}

GaugeField copy_of(const GaugeField& gauge) {
  GaugeField copy(gauge.lattice(), Contents::unset);
  Kokkos::deep_copy(ExecutionSpace(), copy.values().view(), gauge.values().view());
  return copy;
}

GaugeField tile(const GaugeField& gauge, const Lattice& lattice) {
  const Lattice& small = gauge.lattice();
  const Coord period = small.extents();
  const Communicator& owners = small.communicator();
  lattice.communicator().together([&] {
    for (int mu = 0; mu < 4; ++mu) {
      require(lattice.extents()[mu] % period[mu] == 0, "cannot tile a ", period, " field to ", lattice.extents(),
              ": each extent must be a multiple of the field's");
    }
    require(owners.size() == 1 || owners == lattice.communicator(),
            "a field to tile must lie whole on each rank, or on the ranks of the larger lattice");
  });
  GaugeField tiled(lattice, Contents::unset);
  if (owners.size() == 1) {
    repeat(gauge.accessor(), tiled.accessor());
    return tiled;
  }
  // The ranks show their boxes in turn, so that none holds the whole field.
  const GaugeField shown(small);
  decltype(Kokkos::create_mirror_view(shown.values().view())) host;
  owners.together([&] { host = Kokkos::create_mirror_view(shown.values().view()); });
  for (int owner = 0; owner < owners.size(); ++owner) {
    Kokkos::deep_copy(host, gauge.values().view());
    owners.broadcast(std::as_writable_bytes(std::span(host.data(), host.span())), owner);
    Kokkos::deep_copy(shown.values().view(), host);
    repeat({SiteOrder(period, small.ranks().box(owner), small.ranks().halos()), shown.values().words()},
           tiled.accessor());
  }
  return tiled;
}

} // namespace kirac
