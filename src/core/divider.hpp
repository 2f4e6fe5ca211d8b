#pragma once

#include <kirac/core/portability.hpp>

#include <bit>
#include <cstdint>

namespace kirac {

/// Divides non-negative ints by a number known at launch, with one multiplication and one shift.
class Divider {
public:
  Divider() = default;

  explicit Divider(int divisor)
      : divisor_(divisor), shift_(31 + std::bit_width(static_cast<unsigned>(divisor - 1))),
        factor_(static_cast<std::uint32_t>(((std::uint64_t{1} << shift_) + divisor - 1) / divisor)) {}

  KIRAC_INLINE int value() const { return divisor_; }

  KIRAC_INLINE int quotient(int n) const {
    return static_cast<int>(std::uint64_t{static_cast<std::uint32_t>(n)} * factor_ >> shift_);
  }

  KIRAC_INLINE int remainder(int n) const { return n - quotient(n) * divisor_; }

private:
  int divisor_ = 1;
  int shift_ = 0;
  std::uint32_t factor_ = 1;
};

} // namespace kirac
