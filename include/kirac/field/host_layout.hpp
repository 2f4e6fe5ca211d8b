#pragma once

#include <kirac/field/arrays.hpp>
#include <kirac/field/clover_field.hpp>
#include <kirac/field/layout.hpp>
#include <kirac/field/spinor_field.hpp>

#include <complex>

// Fields from and to a host application's arrays, which cover this rank's box. Several arrays share out the layout's
// slowest axis: the vectors, or else the parities. If the layout keeps the parities of 4-d sites apart, the array for a
// field of one parity holds only that. Otherwise it covers all sites.
//
// The calls wait for the device before and after their work. They leave alone the gaps of an array and the sites that
// a field does not hold. They throw if the layout does not suit the field, or an array's size does not suit the layout.

namespace kirac {

void from_host(const SpinorField<Double>& field, const InputArrays& arrays, const Layout& layout = {});
void from_host(const GaugeField& field, const InputArrays& arrays, const Layout& layout = {});

/// The whole site-diagonal term A, with 4 + m on its diagonal. It is a new field, since operators share theirs.
CloverField<Double> clover_from_host(const Lattice& lattice, const InputArrays& arrays, const Layout& layout = {});

void to_host(const SpinorField<Double>& field, const OutputArrays& arrays, const Layout& layout = {});
void to_host(const GaugeField& field, const OutputArrays& arrays, const Layout& layout = {});
void to_host(const CloverField<Double>& field, const OutputArrays& arrays, const Layout& layout = {});

using HostArray = std::vector<std::complex<double>>;

/// In the default layout, with zeros for the sites that the field does not hold.
HostArray to_host(const SpinorField<Double>& field);
HostArray to_host(const GaugeField& field);

} // namespace kirac
