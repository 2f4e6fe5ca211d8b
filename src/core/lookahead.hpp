#pragma once

#include <kirac/core/portability.hpp>

namespace kirac {

/// Memory that a CPU thread will soon need. A long computation prefetches it a few lines at each of its steps: a burst
/// would fill the core's queue of misses and hold up the arithmetic. With one lane, as on a GPU, this does nothing.
class Lookahead {
public:
  static constexpr int line = 64;

  /// Computing this many items takes as long as memory needs to answer.
  static constexpr int items = 2;

  /// Prefetches at once. Reads go to the second-level cache, which can wait for more lines than the first.
  template <int Bytes, bool ToWrite = false>
  KIRAC_INLINE static void prefetch([[maybe_unused]] const void* memory) {
    if constexpr (lanes > 1) {
      KIRAC_UNROLL
      for (int offset = 0; offset < Bytes; offset += line) {
        __builtin_prefetch(static_cast<const char*>(memory) + offset, ToWrite ? 1 : 0, ToWrite ? 3 : 2);
      }
    }
  }

  /// Prefetches the lines of an object that fall to one of `Steps` steps of unrolled code.
  template <int Steps, class Object>
  KIRAC_INLINE static void prefetch_share(const Object* object, int step) {
    if constexpr (lanes > 1) {
      constexpr int lines = sizeof(Object) / line;
      constexpr int most = (lines + Steps - 1) / Steps;
      const int first = lines * step / Steps;
      asm volatile(""); // or the compiler gathers the steps' prefetches into one burst
      if (first < lines * (step + 1) / Steps) {
        prefetch<most * line>(reinterpret_cast<const char*>(object) + first * line);
      }
    }
  }

  /// Notes one of several shares of some memory, which need not exist.
  KIRAC_INLINE void add(const void* memory, int bytes, int share = 0, int shares = 1) {
    if constexpr (lanes > 1) {
      int count = count_;
      for (int offset = share * chunk; offset < bytes; offset += shares * chunk) {
        chunks_[count++ % capacity] = static_cast<const char*>(memory) + offset;
      }
      count_ = Kokkos::min(count, int{capacity});
    }
  }

  /// Says that all memory noted so far will be written. Other cores then give up their copies in good time.
  KIRAC_INLINE void claim() { writes_ = count_; }

  /// Prefetches what falls to one of `Steps` steps. Each noted chunk is spread over `Cuts` consecutive steps.
  template <int Steps, int Cuts = 1>
  KIRAC_INLINE void advance(int step) const {
    static_assert(Steps % Cuts == 0 && chunk % (Cuts * line) == 0);
    if constexpr (lanes > 1) {
      constexpr int bytes = chunk / Cuts;
      KIRAC_NO_UNROLL
      for (int k = step / Cuts; k < count_; k += Steps / Cuts) {
        const char* const memory = chunks_[k] + step % Cuts * bytes;
        k < writes_ ? prefetch<bytes, true>(memory) : prefetch<bytes>(memory);
      }
    }
  }

private:
  static constexpr int chunk = 6 * line;
  static constexpr int capacity = 8 * lanes;

  Kokkos::Array<const char*, capacity> chunks_;
  int count_ = 0;
  int writes_ = 0;
};

} // namespace kirac
