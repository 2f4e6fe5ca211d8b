#include "dirac/open_boundary.hpp"

#include "lattice/site_loops.hpp"

namespace kirac {

GaugeField without_boundary_links(const GaugeField& gauge) {
  GaugeField cut = copy_of(gauge);
  const GaugeAccessor links = cut.accessor();
  const int last = gauge.lattice().extents().t - 1;
  for_each_site(
      "kirac::open_boundary", links.order(), KOKKOS_LAMBDA(Parity parity, int x_cb) {
        const int t = links.order().position({parity, x_cb}).t;
        for (int mu = 0; mu < 4; ++mu) {
          if (t == 0 || t == last || (mu == 3 && t == last - 1)) {
            links.store({parity, x_cb}, mu, {});
          }
        }
      });
  return cut;
}

} // namespace kirac
