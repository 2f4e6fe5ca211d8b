#pragma once

#include <kirac/field/gauge_field.hpp>

namespace kirac {

/// A copy in which every link that touches the first or the last time slice is zero.
GaugeField without_boundary_links(const GaugeField& gauge);

} // namespace kirac
