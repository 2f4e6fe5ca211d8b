#pragma once

#include <kirac/field/gauge_field.hpp>
#include <kirac/field/spinor_field.hpp>

#include <complex>
#include <span>
#include <vector>

namespace kirac {

// Fields to and from host arrays in C order. Spinors have the axes (slice or column, t, z, y, x, spin, colour) and
// links the axes (mu, t, z, y, x, row, column). An array covers this rank's box: a field of one parity takes its
// own sites from them, and gives zeros for the others.

using HostArray = std::vector<std::complex<double>>;

/// Throws unless `values` has exactly the field's size.
void from_host(const SpinorField<Double>& field, std::span<const std::complex<double>> values);
void from_host(const GaugeField& field, std::span<const std::complex<double>> values);

HostArray to_host(const SpinorField<Double>& field);
HostArray to_host(const GaugeField& field);

} // namespace kirac
