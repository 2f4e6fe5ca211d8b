#include <kirac/physics/plaquette.hpp>

#include "core/sums.hpp"
#include "field/packed_gauge.hpp"
#include "field/surround.hpp"
#include "lattice/site_loops.hpp"

namespace kirac {
namespace {

/// The sum of `trace(links, site)` over the sites of a box.
template <class Trace>
double sum_over(const char* label, const GaugeField& gauge, const Box& box, const Trace& trace) {
  const PackedGauge links(gauge);
  const SiteOrder order = gauge.lattice().order();
  const bool all = box.extents == order.box().extents;
  Sums<1> total;
  reduce_packs(
      label, order,
      KOKKOS_LAMBDA(Parity parity, int pack, Sums<1>& sum) {
        const Pack<double> value = trace(links, Place{parity, pack});
        for (int lane = 0; lane < order.pack_size(); ++lane) {
          if (all || box.holds(order.position({parity, pack * order.pack_size() + lane}))) {
            sum[0] += lane_of(value, lane);
          }
        }
      },
      SumsReducer(total));
  return total[0];
}

double mean(const Lattice& lattice, double sum_here) {
  return lattice.communicator().combine(Combine::sum, sum_here) / static_cast<double>(lattice.volume());
}

struct Plaquettes {
  KIRAC_FLATTEN Pack<double> operator()(const PackedGauge& links, const Place& x) const {
    Pack<double> sum(0);
    for (int mu = 0; mu < 3; ++mu) {
      for (int nu = mu + 1; nu < 4; ++nu) {
        const auto one_way = links.link(x, mu) * links.link(links.step(x, 2 * mu), nu);
        const auto other_way = links.link(x, nu) * links.link(links.step(x, 2 * nu), mu);
        sum += real_trace(one_way * adjoint(other_way));
      }
    }
    return sum;
  }
};

struct Links {
  KIRAC_FLATTEN Pack<double> operator()(const PackedGauge& links, const Place& x) const {
    Pack<double> sum(0);
    for (int mu = 0; mu < 4; ++mu) {
      sum += real_trace(links.link(x, mu));
    }
    return sum;
  }
};

} // namespace

double plaquette(const GaugeField& gauge) {
  const Surround surround(gauge);
  return mean(gauge.lattice(), sum_over("kirac::plaquette", surround.links(), surround.own(), Plaquettes{})) / 18;
}

double link_trace(const GaugeField& gauge) {
  return mean(gauge.lattice(), sum_over("kirac::link_trace", gauge, gauge.lattice().box(), Links{})) / 12;
}

} // namespace kirac
