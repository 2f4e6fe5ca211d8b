#pragma once

// The DeGrand-Rossi gamma matrices. Each is Hermitian, with one entry in each row of its upper right 2x2 block and
// nothing in its diagonal blocks.

#include <kirac/core/portability.hpp>

namespace kirac {

/// The column, 2 or 3, in which row `spin` (0 or 1) of gamma_mu has its entry.
KIRAC_INLINE constexpr int gamma_column(int mu, int spin) { return mu < 2 ? 3 - spin : 2 + spin; }

/// That entry, as a power of i.
KIRAC_INLINE constexpr int gamma_power(int mu, int spin) {
  switch (mu) {
  case 0:
    return 1;
  case 1:
    return 2 - 2 * spin;
  case 2:
    return 1 + 2 * spin;
  default:
    return 0;
  }
}

} // namespace kirac
