#pragma once

// Numbers in binary headers.

#include <algorithm>
#include <array>
#include <bit>
#include <string>
#include <string_view>

namespace kirac {

/// Bytes past the end count as zeros.
template <class Number>
Number number_at(std::string_view bytes, std::size_t offset, bool big_endian) {
  std::array<char, sizeof(Number)> own{};
  bytes.substr(std::min(offset, bytes.size())).copy(own.data(), own.size());
  if (big_endian) {
    std::ranges::reverse(own);
  }
  return std::bit_cast<Number>(own);
}

template <class Number>
std::string big_endian_bytes(Number number) {
  const auto own = std::bit_cast<std::array<char, sizeof(Number)>>(number);
  return {own.rbegin(), own.rend()};
}

} // namespace kirac
