#include "io/checksums.hpp"

#include <libdeflate.h>

#include <iomanip>

namespace kirac {
namespace {

/// Unlike `Kokkos::rotl` it has no branches, so loops over it vectorise.
KIRAC_INLINE std::uint32_t rotated(std::uint32_t value, std::uint32_t bits) {
  return value << bits | value >> (-bits & 31U);
}

KIRAC_INLINE std::uint64_t joined(std::uint32_t first, std::uint32_t second) {
  return std::uint64_t{first} << 32U | second;
}

/// Kokkos has no reducer for XOR, and takes a type's `+=` for its sum.
struct Mixed {
  std::uint64_t both = 0;
  bool not_finite = false;

  KIRAC_INLINE void operator+=(const Mixed& other) {
    both ^= other.both;
    not_finite = not_finite || other.not_finite;
  }
};

/// A bit of an XOR is the last one of that bit's sum.
SumPair xor_over_ranks(const Communicator& ranks, std::uint64_t both) {
  std::array<double, 64> counts{};
  for (unsigned bit = 0; bit < 64; ++bit) {
    counts.at(bit) = static_cast<double>(both >> bit & 1U);
  }
  ranks.combine(Combine::sum, counts);
  SumPair pair{};
  for (unsigned bit = 0; bit < 64; ++bit) {
    pair.at(1 - bit / 32) |= (static_cast<unsigned>(counts.at(bit)) & 1U) << bit % 32;
  }
  return pair;
}

struct MixCrcs {
  Records records;
  Box whole;

  void operator()(std::int64_t i, Mixed& sum) const {
    const std::int64_t site = whole.index(records.box.position(i));
    const std::uint32_t crc =
        libdeflate_crc32(0, records.host + i * records.site_words, std::size_t{4} * records.site_words);
    sum.both ^= joined(rotated(crc, site % 29), rotated(crc, site % 31));
  }
};

struct MixWords {
  Records records;
  Box whole;
  RealFormat format;

  KIRAC_INLINE void operator()(std::int64_t i, Mixed& sum) const {
    constexpr std::uint32_t site_words = 72;
    constexpr std::uint32_t exponent = 0x7f800000;
    const std::int64_t first = whole.index(records.box.position(i)) * site_words;
    const auto start_29 = static_cast<std::uint32_t>(first % 29);
    const auto start_31 = static_cast<std::uint32_t>(first % 31);
    const std::uint32_t* const words = records.words + i * site_words;
    std::uint32_t sum_29 = 0;
    std::uint32_t sum_31 = 0;
    std::uint32_t largest = 0;
    for (std::uint32_t k = 0; k < site_words; ++k) {
      const std::uint32_t word = format.in_order(words[k]);
      sum_29 ^= rotated(word, (start_29 + k) % 29);
      sum_31 ^= rotated(word, (start_31 + k) % 31);
      largest = Kokkos::max(largest, word & exponent);
    }
    sum += {joined(sum_29, sum_31), largest == exponent};
  }
};

template <class Space, class Mix>
Mixed mix(const char* label, const Mix& functor) {
  Mixed sum;
  Kokkos::parallel_reduce(label,
                          Kokkos::RangePolicy<Space, Kokkos::IndexType<std::int64_t>>(0, functor.records.box.volume()),
                          functor, sum);
  return sum;
}

} // namespace

void WordSum::operator()(const Records& records) {
  const RealFormat format = format_;
  std::uint32_t sum = 0;
  Kokkos::parallel_reduce(
      "kirac::word_sum", WideRange(0, records.box.volume() * records.site_words),
      KOKKOS_LAMBDA(std::int64_t i, std::uint32_t& part) { part += format.in_order(records.words[i]); }, sum);
  sum_ += sum;
}

std::uint32_t WordSum::total(const Communicator& ranks) const {
  return static_cast<std::uint32_t>(static_cast<std::uint64_t>(ranks.combine(Combine::sum, sum_)));
}

void ScidacSums::operator()(const Records& records) {
  both_ ^=
      mix<Kokkos::DefaultHostExecutionSpace>("kirac::scidac_sums", MixCrcs{records, {{}, lattice_.extents()}}).both;
}

SumPair ScidacSums::total() const { return xor_over_ranks(lattice_.communicator(), both_); }

void MilcSums::operator()(const Records& records) {
  const Mixed sum = mix<ExecutionSpace>("kirac::milc_sums", MixWords{records, {{}, lattice_.extents()}, format_});
  both_ ^= sum.both;
  not_finite_ = not_finite_ || sum.not_finite;
}

SumPair MilcSums::total() const { return xor_over_ranks(lattice_.communicator(), both_); }

std::string hexadecimal(std::uint32_t sum) { return join(std::hex, std::setfill('0'), std::setw(8), sum); }

std::string hexadecimal(const SumPair& sums) { return hexadecimal(sums[0]) + ' ' + hexadecimal(sums[1]); }

} // namespace kirac
