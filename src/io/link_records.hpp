#pragma once

// Links as most file formats list them at a site: by direction, row, column, and real before imaginary.

#include <kirac/field/gauge_field.hpp>

#include "io/site_records.hpp"

namespace kirac {

struct LinkEncoding {
  int rows = 3; ///< 2 if the third is left out
  RealFormat real;

  int site_size() const { return 24 * rows * real.size; }
};

/// Sets the links from a file, and shows its records to `check`.
void read_links(const InputFile& file, std::uint64_t offset, const GaugeField& gauge, const LinkEncoding& encoding,
                const UseRecords& check);

/// Writes all three rows, and shows the records to `check`.
void write_links(const OutputFile& file, std::uint64_t offset, const GaugeField& gauge, const RealFormat& real,
                 const UseRecords& check);

} // namespace kirac
