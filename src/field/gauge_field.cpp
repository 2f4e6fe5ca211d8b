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

} // namespace

GaugeField::GaugeField(const Lattice& lattice)
    : lattice_(lattice), values_("kirac::gauge", 2, lattice.order().packs_per_parity(), 4 * 18) {
  set_unit(*this);
}

GaugeField tile(const GaugeField& gauge, const Coord& extents) {
  const Coord period = gauge.lattice().extents();
  for (int mu = 0; mu < 4; ++mu) {
    require(extents[mu] > 0 && extents[mu] % period[mu] == 0, "cannot tile a ", period, " field to ", extents,
            ": each extent must be a multiple of the field's");
  }
  GaugeField tiled{Lattice(extents)};
  const GaugeAccessor from = gauge.accessor();
  const GaugeAccessor to = tiled.accessor();
  for_each_site(
      "kirac::tile", to.order(), KOKKOS_LAMBDA(Parity parity, int x_cb) {
        const Coord at = to.order().position({parity, x_cb});
        const Site source = from.order().site({at.x % period.x, at.y % period.y, at.z % period.z, at.t % period.t});
        for (int mu = 0; mu < 4; ++mu) {
          to.store({parity, x_cb}, mu, from.load(source, mu));
        }
      });
  return tiled;
}

} // namespace kirac
