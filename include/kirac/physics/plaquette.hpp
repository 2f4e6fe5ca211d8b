#pragma once

#include <kirac/field/gauge_field.hpp>

namespace kirac {

/// The mean of Re tr U_P / 3 over all sites and the six planes.
double plaquette(const GaugeField& gauge);

/// The mean of Re tr U / 3 over all links.
double link_trace(const GaugeField& gauge);

} // namespace kirac
