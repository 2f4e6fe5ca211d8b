#pragma once

#include <kirac/dirac/hop.hpp>
#include <kirac/field/spinor_field.hpp>

// docs/conventions.md has the formulas.

namespace kirac {

/// The links that are smeared, which are also those that their staples use.
enum class Smear : std::uint8_t { all, spatial };

/// A new field after some steps of stout smearing. Throws unless rho is between 0 and 1.
GaugeField stout_smeared(const GaugeField& gauge, double rho, int steps, Smear links = Smear::all);

/// A new field after some steps of APE smearing. Throws unless alpha is between 0 and 1.
GaugeField ape_smeared(const GaugeField& gauge, double alpha, int steps, Smear links = Smear::all);

/// Multiplies a whole field in place by `(1 + width^2 / (4 steps) Laplacian)^steps`, with the covariant Laplacian in
/// space. The spatial boundary factors should be those of the action.
void gaussian_smear(const SpinorField<Double>& field, const GaugeField& gauge, double width, int steps,
                    const Boundary& boundary = antiperiodic_in_time);

} // namespace kirac
