#pragma once

// Files as other programs write them, made here from the formats' descriptions.

#include "support/fixtures.hpp"

namespace kirac::test {

std::string replaced(std::string text, const std::string& from, const std::string& to);

template <class Value>
std::string bytes_of(Value value, bool big_endian) {
  const auto bytes = std::bit_cast<std::array<char, sizeof value>>(value);
  return big_endian ? std::string(bytes.rbegin(), bytes.rend()) : std::string(bytes.begin(), bytes.end());
}

template <class Real>
std::string complex_bytes(std::span<const Number> numbers, bool big_endian) {
  std::string bytes;
  for (const Number z : numbers) {
    bytes += bytes_of(static_cast<Real>(z.real()), big_endian) + bytes_of(static_cast<Real>(z.imag()), big_endian);
  }
  return bytes;
}

template <class Real>
std::string link_bytes(const reference::Gauge& links, bool big_endian, std::size_t rows = 3) {
  std::string bytes;
  for (int link = 0; link < 4 * links.volume(); ++link) {
    bytes += complex_bytes<Real>(std::span(links.link(link / 4, link % 4).entries()).first(3 * rows), big_endian);
  }
  return bytes;
}

std::string lime(const std::string& type, const std::string& payload);

struct LimeContent {
  std::string type;
  int flags; ///< the first byte
  std::string payload;
};

std::vector<LimeContent> lime_contents(const std::string& file);

std::array<unsigned, 2> scidac_sums(const std::string& data, std::size_t site_size);
std::string checksum_xml(const std::string& data, std::size_t site_size);
std::string ildg_xml(const reference::Gauge& links, int precision);

/// The two records that start a SciDAC file.
std::string scidac_start(const reference::Position& extents, const std::string& user_xml);

/// The four records of a field.
std::string scidac_field(char precision, int site_size, const std::string& user_xml, const std::string& data);

std::string scidac_file(const reference::Gauge& links);
std::string milc_file(const reference::Gauge& links, bool big_endian);
std::string openqcd_file(const reference::Gauge& links);

} // namespace kirac::test
