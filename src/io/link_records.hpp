#pragma once

// Links as most file formats list them: by t, z, y, x, direction, row, column, and real before imaginary.

#include <kirac/field/gauge_field.hpp>

#include <span>

namespace kirac {

struct LinkEncoding {
  int rows = 3;      ///< 2 if the third is left out
  int real_size = 8; ///< bytes
  bool big_endian = true;

  std::uint64_t site_size() const { return std::uint64_t{24} * rows * real_size; }
};

using HostWords = Kokkos::View<std::uint32_t*, Kokkos::HostSpace>;

HostWords allocate_words(std::uint64_t bytes);

inline std::span<std::byte> bytes_of(const HostWords& words) {
  return std::as_writable_bytes(std::span(words.data(), words.size()));
}

GaugeField decode_links(const Lattice& lattice, const HostWords& words, const LinkEncoding& encoding);

/// In the default encoding.
HostWords encode_links(const GaugeField& gauge);

/// The sum modulo 2^32 of the words, read in the byte order given.
std::uint32_t word_sum(const HostWords& words, bool big_endian);

} // namespace kirac
