#pragma once

#include <kirac/solver/report.hpp>

namespace kirac {

/// Calls `solve(first, count)` for consecutive batches of columns, and joins the reports of their first `count`. A
/// `SolveError` ends it, with a report of the columns up to there.
SolveReport in_batches(int columns, int batch, const std::function<SolveReport(int first, int count)>& solve);

} // namespace kirac
