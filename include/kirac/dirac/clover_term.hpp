#pragma once

#include <kirac/field/clover_field.hpp>

namespace kirac {

/// The clover term `diagonal - (csw / 2) sum_{mu < nu} gamma_mu gamma_nu F_munu`, where F_munu is the anti-Hermitian
/// part of the mean of the four plaquettes around a site.
CloverField<Double> clover_term(const GaugeField& gauge, double diagonal, double csw,
                                CloverFormat format = CloverFormat::reals28);

/// The inverse of a clover field, with its shift `rho` included. Blocks may be indefinite. Throws, naming the site, if
/// one is singular.
CloverField<Double> inverse(const CloverField<Double>& clover);

} // namespace kirac
