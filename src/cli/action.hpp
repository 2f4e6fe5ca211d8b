#pragma once

#include <kirac/dirac/dirac.hpp>

#include "arguments.hpp"

namespace kirac::cli {

/// Throws first if the action lacks a parameter, or gets one that it has no use for.
GaugeField load_gauge(const ActionArguments& arguments);

Dirac<Double> make_dirac(const ActionArguments& arguments, const GaugeField& gauge);

} // namespace kirac::cli
