#include <kirac/physics/plaquette.hpp>

#include "core/sums.hpp"
#include "field/packed_gauge.hpp"
#include "lattice/site_loops.hpp"

namespace kirac {
namespace {

/// The mean over all sites of `trace(links, site)`.
template <class Trace>
double mean(const char* label, const GaugeField& gauge, const Trace& trace) {
  const PackedGauge links(gauge);
  const int pack_size = gauge.lattice().order().pack_size();
  Sums<1> total;
  reduce_packs(
      label, gauge.lattice().order(),
      KOKKOS_LAMBDA(Parity parity, int pack, Sums<1>& sum) {
        const Pack<double> value = trace(links, Place{parity, pack});
        for (int lane = 0; lane < pack_size; ++lane) {
          sum[0] += lane_of(value, lane);
        }
      },
      SumsReducer(total));
  return total[0] / static_cast<double>(gauge.lattice().volume());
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

double plaquette(const GaugeField& gauge) { return mean("kirac::plaquette", gauge, Plaquettes{}) / 18; }

double link_trace(const GaugeField& gauge) { return mean("kirac::link_trace", gauge, Links{}) / 12; }

} // namespace kirac
