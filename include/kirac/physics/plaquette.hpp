#pragma once

#include <kirac/field/gauge_field.hpp>

namespace kirac {

struct GaugeMeans {
  double plaquette;
  double link_trace;
};

/// Both of the following, in one pass over the links.
GaugeMeans gauge_means(const GaugeField& gauge);

/// The mean of Re tr U_P / 3 over all sites and the six planes.
inline double plaquette(const GaugeField& gauge) { return gauge_means(gauge).plaquette; }

/// The mean of Re tr U / 3 over all links.
inline double link_trace(const GaugeField& gauge) { return gauge_means(gauge).link_trace; }

} // namespace kirac
