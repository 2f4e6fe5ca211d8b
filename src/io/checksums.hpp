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

} // namespace kirac
