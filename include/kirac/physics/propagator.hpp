#pragma once

#include <kirac/dirac/dirac.hpp>
#include <kirac/solver/report.hpp>

namespace kirac {

struct Propagator {
  SpinorField<Double> quark;                   ///< 4-d, with the columns of the source
  std::optional<SpinorField<Double>> midpoint; ///< domain wall only
  SolveReport report;
};

/// Solves for every column of a 4-d source, which must vanish on open boundaries. Throws as a `DiracSolver` does.
Propagator propagator(const Dirac<Double>& dirac, const SpinorField<Double>& source, const SolveOptions& options = {});

} // namespace kirac
