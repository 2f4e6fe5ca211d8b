#include <kirac/physics/correlators.hpp>

#include "field/time_slices.hpp"

namespace kirac {

std::vector<double> time_slice_norm2(const SpinorField<Double>& field) {
  const std::vector<double> by_column = SliceNorms(field.shape())(field);
  std::vector<double> sums(field.lattice().extents().t);
  for (std::size_t k = 0; k < by_column.size(); ++k) {
    sums[k % sums.size()] += by_column[k];
  }
  return sums;
}

std::vector<double> pion_correlator(const Propagator& propagator) { return time_slice_norm2(propagator.quark); }

std::vector<double> midpoint_correlator(const Propagator& propagator) {
  if (!propagator.midpoint) {
    fail("only a domain-wall propagator has a midpoint field");
  }
  return time_slice_norm2(*propagator.midpoint);
}

std::vector<double> residual_mass(std::vector<double> midpoint, const std::vector<double>& pion) {
  require(midpoint.size() == pion.size(), "J5q has ", midpoint.size(), " time slices, but the pion has ", pion.size());
  std::ranges::transform(midpoint, pion, midpoint.begin(), std::divides{});
  return midpoint;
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
