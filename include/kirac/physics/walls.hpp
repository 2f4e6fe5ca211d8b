#pragma once

#include <kirac/dirac/dirac.hpp>

// The physical 4-d fields of a domain-wall action. `column` is that of the 4-d field; the 5-d field has one.

namespace kirac {

/// b = (1 - c D) chi, where chi holds P+ eta on slice 0 and P- eta on the last. `work` is a 5-d field to overwrite.
void import_source(const Dirac<Double>& dirac, const SpinorField<Double>& b, const SpinorField<Double>& eta, int column,
                   const SpinorField<Double>& work);

/// q = P- psi_0 + P+ psi_(Ls-1)
void export_solution(const SpinorField<Double>& q, int column, const SpinorField<Double>& psi);

/// p = P+ psi_(Ls/2-1) + P- psi_(Ls/2)
void export_midpoint(const SpinorField<Double>& p, int column, const SpinorField<Double>& psi);

} // namespace kirac
