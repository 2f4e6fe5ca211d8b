#include "io/checksums.hpp"

#include <libdeflate.h>

#include <iomanip>

namespace kirac {
namespace {

using Host = Kokkos::DefaultHostExecutionSpace;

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

constexpr std::uint32_t milc_site_words = 72;
constexpr std::uint32_t exponent = 0x7f800000;

/// One site's worth of words that add as much to the sum modulo `Period` as a row of sites does.
template <std::size_t Period>
std::array<std::uint32_t, milc_site_words> folded(std::span<const std::uint32_t> row) {
  constexpr std::size_t registers = 32;
  std::array<std::uint32_t, registers> wide{};
  for (; row.size() >= registers; row = row.subspan(Period)) {
    KIRAC_UNROLL
    for (std::size_t k = 0; k < registers; ++k) {
      wide[k] ^= row[k];
    }
  }
  std::array<std::uint32_t, milc_site_words> site{};
  std::ranges::copy(row, site.begin());
  for (std::size_t k = 0; k < Period; ++k) {
    site[k] ^= wide[k];
  }
  return site;
}

struct MixWords {
  Records records;
  Box whole;
  RealFormat format;

  KIRAC_INLINE void operator()(std::int64_t i, Mixed& sum) const {
    const std::uint32_t* const words = records.words + i * milc_site_words;
    sum += of_site(i, words, words);
  }

  /// The words are those of a site, or what stands for them in each sum.
  KIRAC_INLINE Mixed of_site(std::int64_t i, const std::uint32_t* for_29, const std::uint32_t* for_31) const {
    const std::int64_t first = whole.index(records.box.position(i)) * milc_site_words;
    const auto start_29 = static_cast<std::uint32_t>(first % 29);
    const auto start_31 = static_cast<std::uint32_t>(first % 31);
    std::uint32_t sum_29 = 0;
    std::uint32_t sum_31 = 0;
    std::uint32_t largest = 0;
    for (std::uint32_t k = 0; k < milc_site_words; ++k) {
      const std::uint32_t word = format.in_order(for_29[k]);
      sum_29 ^= rotated(word, (start_29 + k) % 29);
      sum_31 ^= rotated(format.in_order(for_31[k]), (start_31 + k) % 31);
      largest = Kokkos::max(largest, word & exponent);
    }
    return {joined(sum_29, sum_31), largest == exponent};
  }
};

/// Rotations are slow on a CPU, so it takes a row along x, and first combines the words that share one.
struct MixRows {
  MixWords sites;

  void operator()(std::int64_t number, Mixed& sum) const {
    const std::int64_t length = sites.records.box.extents.x;
    const std::span row(sites.records.host + number * length * milc_site_words, length * milc_site_words);
    const std::uint32_t mask = sites.format.in_order(exponent);
    std::uint32_t largest = 0;
    for (const std::uint32_t word : row) {
      largest = std::max(largest, word & mask);
    }
    sum += {sites.of_site(number * length, folded<29>(row).data(), folded<31>(row).data()).both, largest == mask};
  }
};

template <class Space, class Mix>
Mixed mix(const char* label, std::int64_t count, const Mix& functor) {
  Mixed sum;
  Kokkos::parallel_reduce(label, Kokkos::RangePolicy<Space, Kokkos::IndexType<std::int64_t>>(0, count), functor, sum);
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
  both_ ^= mix<Host>("kirac::scidac_sums", records.box.volume(), MixCrcs{records, {{}, lattice_.extents()}}).both;
}

SumPair ScidacSums::total() const { return xor_over_ranks(lattice_.communicator(), both_); }

void MilcSums::operator()(const Records& records) {
  const MixWords sites{records, {{}, lattice_.extents()}, format_};
  const Box& box = records.box;
  const Mixed sum = lanes == 1 ? mix<ExecutionSpace>("kirac::milc_sums", box.volume(), sites)
                               : mix<Host>("kirac::milc_sums", box.volume() / box.extents.x, MixRows{sites});
  both_ ^= sum.both;
  not_finite_ = not_finite_ || sum.not_finite;
}

SumPair MilcSums::total() const { return xor_over_ranks(lattice_.communicator(), both_); }

std::string hexadecimal(std::uint32_t sum) { return join(std::hex, std::setfill('0'), std::setw(8), sum); }

std::string hexadecimal(const SumPair& sums) { return hexadecimal(sums[0]) + ' ' + hexadecimal(sums[1]); }

} // namespace kirac
