#pragma once

#include <kirac/core/portability.hpp>

#define R123_CUDA_DEVICE KOKKOS_FUNCTION
#define R123_NO_SINCOS 1
#include <Random123/philox.h>

#include <cstdint>

namespace kirac {

/// Counter-based random numbers (Philox 4x32-10). They depend on the seed and on three labels alone, not on the site
/// order or on the number of threads.
class RandomStream {
public:
  KIRAC_INLINE RandomStream(std::uint64_t seed, std::int64_t site, std::uint32_t first, std::uint32_t second)
      : key_{{static_cast<std::uint32_t>(seed), static_cast<std::uint32_t>(seed >> 32U)}},
        counter_{{static_cast<std::uint32_t>(site), first, second, 0}} {}

  /// The next four numbers, uniform in the open interval (0, 1).
  KIRAC_INLINE Kokkos::Array<double, 4> uniform() {
    const philox4x32_ctr_t bits = philox4x32(counter_, key_);
    ++counter_.v[3];
    Kokkos::Array<double, 4> numbers;
    KIRAC_UNROLL
    for (int k = 0; k < 4; ++k) {
      numbers[k] = (bits.v[k] + 0.5) * 0x1p-32;
    }
    return numbers;
  }

private:
  philox4x32_key_t key_;
  philox4x32_ctr_t counter_;
};

} // namespace kirac
