#include <kirac/physics/correlators.hpp>

#include "field/packed_spinor.hpp"
#include "lattice/site_loops.hpp"

namespace kirac {

std::vector<double> time_slice_norm2(const SpinorField<Double>& field) {
  require_shape("the field", field.shape(), field.shape().on(std::nullopt));
  const SiteOrder order = field.lattice().order();
  const Box box = order.box();
  const Communicator& ranks = field.lattice().communicator();
  const int inner = field.shape().inner();
  const PackedSpinor<Double> even(field, Parity::even);
  const PackedSpinor<Double> odd(field, Parity::odd);
  const auto site_norms = detail::allocate<Kokkos::View<double*>>(ranks, "kirac::site_norms", box.volume());
  for_each_pack(
      "kirac::site_norms", order, KOKKOS_LAMBDA(Parity parity, int pack) {
        Pack<double> sum(0);
        for (int vector = 0; vector < inner; ++vector) {
          const auto spinor = (parity == Parity::even ? even : odd).load(pack * inner + vector);
          KIRAC_UNROLL
          for (int k = 0; k < 12; ++k) {
            sum += norm(spinor[k]);
          }
        }
        for (int lane = 0; lane < order.pack_size(); ++lane) {
          site_norms(box.index(order.position({parity, pack * order.pack_size() + lane}))) = lane_of(sum, lane);
        }
      });

  std::vector<double> result(order.extents().t);
  const std::int64_t slice = box.volume() / box.extents.t;
  const Kokkos::View<double*> sums("kirac::slice_norms", result.size());
  Kokkos::parallel_for(
      "kirac::slice_norms", Kokkos::TeamPolicy<>(box.extents.t, on_gpu ? 256 : 1),
      KOKKOS_LAMBDA(const Kokkos::TeamPolicy<>::member_type& team) {
        const int t = team.league_rank();
        double total = 0;
        Kokkos::parallel_reduce(
            Kokkos::TeamThreadRange(team, slice),
            [&](std::int64_t i, double& sum) { sum += site_norms(t * slice + i); }, total);
        Kokkos::single(Kokkos::PerTeam(team), [&] { sums(box.origin.t + t) = total; });
      });
  Kokkos::deep_copy(Kokkos::View<double*, Kokkos::HostSpace>(result.data(), result.size()), sums);
  ranks.combine(Combine::sum, result);
  return result;
}

std::vector<double> pion_correlator(const Propagator& propagator) { return time_slice_norm2(propagator.quark); }

std::vector<double> midpoint_correlator(const Propagator& propagator) {
  if (!propagator.midpoint) {
    fail("only a domain-wall propagator has a midpoint field");
  }
  return time_slice_norm2(*propagator.midpoint);
}

std::vector<double> residual_mass(const Propagator& propagator) {
  std::vector<double> ratio = midpoint_correlator(propagator);
  std::ranges::transform(ratio, pion_correlator(propagator), ratio.begin(), std::divides{});
  return ratio;
}

std::vector<double> effective_mass(const std::vector<double>& correlator) {
  const std::size_t length = correlator.size();
  std::vector<double> mass(length);
  for (std::size_t t = 0; t < length; ++t) {
    mass[t] = std::acosh((correlator[(t + length - 1) % length] + correlator[(t + 1) % length]) / (2 * correlator[t]));
  }
  return mass;
}

} // namespace kirac
