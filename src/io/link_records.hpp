#pragma once

// Links as most file formats list them: by t, z, y, x, direction, row, column, and real before imaginary.

#include <kirac/field/gauge_field.hpp>

#include "io/files.hpp"

namespace kirac {

struct LinkEncoding {
  int rows = 3;      ///< 2 if the third is left out
  int real_size = 8; ///< bytes
  bool big_endian = true;

  std::uint64_t site_size() const { return std::uint64_t{24} * rows * real_size; }
};

/// Bytes of a file, in the memory where kernels run.
using FileWords = Kokkos::View<std::uint32_t*>;

FileWords read_words(InputFile& file, std::uint64_t offset, std::uint64_t bytes);

void write_words(OutputFile& file, const FileWords& words);

GaugeField decode_links(const Lattice& lattice, const FileWords& words, const LinkEncoding& encoding);

/// In the default encoding.
FileWords encode_links(const GaugeField& gauge);

/// The sum modulo 2^32 of the words, read in the byte order given.
std::uint32_t word_sum(const FileWords& words, bool big_endian);

} // namespace kirac
