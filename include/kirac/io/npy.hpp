#pragma once

#include <kirac/field/host_layout.hpp>

#include <filesystem>

// NumPy's .npy files of spinor fields. The axes are (t, z, y, x, spin, colour), after a first axis for the slices of a
// 5-d field or the columns of a batch.

namespace kirac {

/// Reads a whole field. The file may hold real or complex numbers of single or double precision, in either byte order
/// and in C or Fortran order. Throws, naming both shapes, if it does not fit.
SpinorField<Double> read_npy(const std::filesystem::path& path, const Shape& shape);

/// Writes complex128 in C order. A failed write leaves an existing file as it was.
void write_npy(const std::filesystem::path& path, const SpinorField<Double>& field);

} // namespace kirac
