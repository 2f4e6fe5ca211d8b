#pragma once

#include <kirac/field/spinor_field.hpp>

namespace kirac {

/// Which spins to take: P+ keeps 0 and 1, and P- keeps 2 and 3.
enum class Chirality : std::uint8_t { plus, minus, both };

/// Copies `count` slices or columns, from number `from_first` of one field to number `to_first` of another. The fields
/// cover the same sites. Everything else in `to` stays as it is.
void copy_vectors(const SpinorField<Double>& from, int from_first, const SpinorField<Double>& to, int to_first,
                  int count = 1, Chirality chirality = Chirality::both);

} // namespace kirac
