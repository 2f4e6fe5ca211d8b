#pragma once

#include <kirac/field/spinor_field.hpp>

#include <filesystem>

// Propagator files; docs/formats.md describes them. None records a gamma basis or a normalisation: the numbers pass
// as they are.

namespace kirac {

/// The columns of a SciDAC/USQCD or `.npy` file, whatever its name. Sources in the file are checked and left out.
/// Throws, naming the file and the cause, if it is of another kind or lattice, truncated or damaged.
SpinorField<Double> read_propagator(const std::filesystem::path& path, const Lattice& lattice);

/// Writes each column of a 4-d source and of its solution, as USQCD source-sink pairs in double precision. A failed
/// write leaves an existing file as it was.
void write_usqcd(const std::filesystem::path& path, const SpinorField<Double>& source,
                 const SpinorField<Double>& quark);

} // namespace kirac
