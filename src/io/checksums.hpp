#pragma once

// The checksums of the file formats. Each takes this rank's records part by part, and `total` is collective.

#include "io/site_records.hpp"

namespace kirac {

/// NERSC's: the sum modulo 2^32 of the 32-bit words, read in the file's byte order.
class WordSum {
public:
  explicit WordSum(const RealFormat& format) : format_(format) {}

  void operator()(const Records& records);

  std::uint32_t total(const Communicator& ranks) const;

private:
  RealFormat format_;
  std::uint32_t sum_ = 0;
};

/// Two words: the XOR of some values, each rotated by its number modulo 29, and the same modulo 31.
using SumPair = std::array<std::uint32_t, 2>;

/// SciDAC's, of the CRC-32 of each site's bytes.
class ScidacSums {
public:
  explicit ScidacSums(Lattice lattice) : lattice_(std::move(lattice)) {}

  void operator()(const Records& records);

  SumPair total() const;

private:
  Lattice lattice_;
  std::uint64_t both_ = 0;
};

/// MILC's, of the 32-bit words read in the file's byte order.
class MilcSums {
public:
  MilcSums(Lattice lattice, const RealFormat& format) : lattice_(std::move(lattice)), format_(format) {}

  void operator()(const Records& records);

  SumPair total() const;

  /// Collective. Whether every word is a finite float.
  bool all_finite() const { return lattice_.communicator().combine(Combine::max, not_finite_ ? 1 : 0) == 0; }

private:
  Lattice lattice_;
  RealFormat format_;
  std::uint64_t both_ = 0;
  bool not_finite_ = false;
};

/// Eight digits.
std::string hexadecimal(std::uint32_t sum);

std::string hexadecimal(const SumPair& sums);

} // namespace kirac
