#pragma once

#include <kirac/physics/propagator.hpp>

// Correlators are listed by time slice, from t = 0, and have no volume factor.

namespace kirac {

/// The sum of |field|^2 over each time slice of a field, and over its spins, colours and columns.
std::vector<double> time_slice_norm2(const SpinorField<Double>& field);

/// C(t), the time-slice sums of |quark|^2.
std::vector<double> pion_correlator(const Propagator& propagator);

/// J5q(t), the time-slice sums of |midpoint|^2. Throws unless the action is domain wall.
std::vector<double> midpoint_correlator(const Propagator& propagator);

/// J5q(t) / C(t), which levels out at the residual mass.
std::vector<double> residual_mass(std::vector<double> midpoint, const std::vector<double>& pion);

inline std::vector<double> residual_mass(const Propagator& propagator) {
  const std::vector<double> pion = pion_correlator(propagator);
  return residual_mass(midpoint_correlator(propagator), pion);
}

/// acosh((C(t - 1) + C(t + 1)) / (2 C(t))) for a periodic correlator, and NaN where that does not exist.
std::vector<double> effective_mass(const std::vector<double>& correlator);

} // namespace kirac
