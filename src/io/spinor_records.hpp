#pragma once

// Spinors as files list them at a site: by spin, colour, and real before imaginary.

#include <kirac/field/spinor_field.hpp>

#include "io/site_records.hpp"

namespace kirac {

inline constexpr int spinor_reals = 24;

/// Twelve columns in one record, by sink spin, source spin, sink colour and source colour.
inline constexpr int matrix_reals = 288;

/// Sets one column of a whole field, or twelve if the records are matrices.
void decode_spinors(const Records& records, const SpinorField<Double>& field, const RealFormat& real, int first_column);

/// Writes one slice or column, with zeros for a parity that the field lacks, and shows the records to `check`.
void write_spinors(const OutputFile& file, std::uint64_t offset, const SpinorField<Double>& field, int vector,
                   const RealFormat& real, const UseRecords& check);

} // namespace kirac
