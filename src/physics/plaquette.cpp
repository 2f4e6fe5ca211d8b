#include <kirac/physics/plaquette.hpp>

#include "core/sums.hpp"
#include "field/packed_gauge.hpp"
#include "field/surround.hpp"

namespace kirac {
namespace {

/// Sums the real traces of the plaquettes and of the links that start in a box.
struct SumTraces {
  PackedGauge links;
  SiteOrder order;
  Box box;
  bool all;

  KIRAC_FLATTEN void operator()(int pack, Sums<2>& sums) const {
    add({Parity::even, pack}, sums);
    add({Parity::odd, pack}, sums);
  }

  KIRAC_STAGE void add(const Place& x, Sums<2>& sums) const {
    Pack<double> plaquettes(0);
    Pack<double> traces(0);
    for (int mu = 0; mu < 4; ++mu) {
      const MatrixPack<double>& first = links.own_link(x, mu);
      traces += real_trace(first);
      for (int nu = mu + 1; nu < 4; ++nu) {
        const auto one_way = links.times_link(first, links.step(x, 2 * mu), nu);
        const auto other_way = links.times_link(links.own_link(x, nu), links.step(x, 2 * nu), mu);
        plaquettes += real_trace(one_way * adjoint(other_way));
      }
    }
    for (int lane = 0; lane < order.pack_size(); ++lane) {
      if (all || box.holds(order.position({x.parity, x.pack * order.pack_size() + lane}))) {
        sums[0] += lane_of(plaquettes, lane);
        sums[1] += lane_of(traces, lane);
      }
    }
  }
};

} // namespace

GaugeMeans gauge_means(const GaugeField& gauge) {
  const Surround surround(gauge);
  const SiteOrder& order = surround.links().lattice().order();
  Sums<2> sums;
  Kokkos::parallel_reduce("kirac::plaquette", order.packs_per_parity(),
                          SumTraces{PackedGauge(surround.links()), order, surround.own(), !surround.is_copy()},
                          SumsReducer(sums));
  gauge.lattice().communicator().combine(Combine::sum, {sums.values.data(), 2});
  const auto volume = static_cast<double>(gauge.lattice().volume());
  return {sums[0] / volume / 18, sums[1] / volume / 12};
}

} // namespace kirac
