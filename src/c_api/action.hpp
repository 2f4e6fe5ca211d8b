#pragma once

#include <kirac.h>
#include <kirac/dirac/dirac.hpp>

namespace kirac::c_api {

struct Action {
  Dirac<Double> dirac;
  double divisor; ///< the caller's matrix is `dirac` over this
};

/// Collective.
Action make_action(const GaugeField& gauge, const kirac_action* action);

} // namespace kirac::c_api
