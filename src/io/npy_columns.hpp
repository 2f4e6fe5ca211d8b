#pragma once

#include <kirac/field/spinor_field.hpp>

#include "io/files.hpp"

namespace kirac {

bool is_npy(std::string_view start);

/// A 4-d field with as many columns as a `.npy` file has.
SpinorField<Double> read_npy_columns(const InputFile& file, const Lattice& lattice);

} // namespace kirac
