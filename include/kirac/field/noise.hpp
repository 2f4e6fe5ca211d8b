#pragma once

#include <kirac/field/spinor_field.hpp>

namespace kirac {

/// Sets every real and imaginary part to a number that is uniform in (-1, 1) and depends only on the seed and on its
/// place in the field.
template <Precision P>
void fill_with_noise(const SpinorField<P>& field, std::uint64_t seed);

} // namespace kirac
