#pragma once

#include <kirac/dirac/dirac.hpp>

namespace kirac {

/// ln det A of a Wilson or clover matrix, summed over the sites of one parity or of both. The imaginary part, in
/// [-pi, pi], is the determinant's phase: 0, or without a twisted mass +-pi if the determinant is negative.
/// Throws for a domain-wall matrix.
std::complex<double> trace_log(const Dirac<Double>& dirac, std::optional<Parity> parity = std::nullopt);

} // namespace kirac
