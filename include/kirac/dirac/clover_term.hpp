#pragma once

#include <kirac/field/clover_field.hpp>

namespace kirac {

struct CloverCoefficients {
  double diagonal;
  double spatial;            ///< c_munu of the planes in space
  double temporal = spatial; ///< c_munu of those with time
  /// cF of open boundaries. The term is then 1 on the first and the last time slice, and gains cF - 1 next to them.
  std::optional<double> open = std::nullopt;
};

/// The clover term `diagonal - sum_{mu < nu} (c_munu / 2) gamma_mu gamma_nu F_munu`, where F_munu is the anti-Hermitian
/// part of the mean of the four plaquettes around a site.
CloverField<Double> clover_term(const GaugeField& gauge, const CloverCoefficients& coefficients,
                                CloverFormat format = CloverFormat::reals28);

inline CloverField<Double> clover_term(const GaugeField& gauge, double diagonal, double csw,
                                       CloverFormat format = CloverFormat::reals28) {
  return clover_term(gauge, {diagonal, csw}, format);
}

/// The inverse of a clover field, with its shift `rho` included. Blocks may be indefinite. Throws, naming the site, if
/// one is singular.
CloverField<Double> inverse(const CloverField<Double>& clover);

/// (clover^2 + twist^2)^-1, which times `clover - i twist gamma_5` is the inverse of `clover + i twist gamma_5`.
CloverField<Double> inverse_square(const CloverField<Double>& clover, double twist);

} // namespace kirac
