#pragma once

// Fields in files: one record for each site, with t slowest and x fastest. They pass through a buffer of a few time
// slices, in which kernels convert and check them.

#include <kirac/core/complex.hpp>
#include <kirac/lattice/lattice.hpp>

#include "io/files.hpp"
#include "lattice/site_loops.hpp"

namespace kirac {

/// How a file stores a real number.
struct RealFormat {
  int size = 8; ///< bytes
  bool big_endian = true;

  KIRAC_INLINE std::uint32_t in_order(std::uint32_t word) const {
    return big_endian ? Kokkos::Experimental::byteswap_builtin(word) : word;
  }

  KIRAC_INLINE Complex<double> decode_complex(const std::uint32_t* words, int number) const {
    return {decode(words, 2 * number), decode(words, 2 * number + 1)};
  }

  KIRAC_INLINE void encode_complex(std::uint32_t* words, int number, const Complex<double>& z) const {
    encode(words, 2 * number, z.re);
    encode(words, 2 * number + 1, z.im);
  }

  KIRAC_INLINE double decode(const std::uint32_t* words, int real) const {
    if (size == 4) {
      return Kokkos::bit_cast<float>(in_order(words[real]));
    }
    const auto bits = reinterpret_cast<const std::uint64_t*>(words)[real];
    return Kokkos::bit_cast<double>(big_endian ? Kokkos::Experimental::byteswap_builtin(bits) : bits);
  }

  KIRAC_INLINE void encode(std::uint32_t* words, int real, double value) const {
    if (size == 4) {
      words[real] = in_order(Kokkos::bit_cast<std::uint32_t>(static_cast<float>(value)));
    } else {
      const auto bits = Kokkos::bit_cast<std::uint64_t>(value);
      reinterpret_cast<std::uint64_t*>(words)[real] = big_endian ? Kokkos::Experimental::byteswap_builtin(bits) : bits;
    }
  }
};

/// The records of some time slices of this rank's box.
struct Records {
  Box box;
  int site_words;
  std::uint32_t* words;      ///< where kernels run
  const std::uint32_t* host; ///< the same on the host, except while they are being made

  KIRAC_INLINE std::uint32_t* at(const Coord& position) const { return words + box.index(position) * site_words; }
};

using UseRecords = std::function<void(const Records&)>;

/// The order of the sites within a time slice. `Records::at` is for x fastest.
enum class Fastest : std::uint8_t { x, z };

/// Collective. Calls `use` for consecutive parts of the records that start at an offset.
void read_records(const InputFile& file, std::uint64_t offset, const Lattice& lattice, int site_size,
                  const UseRecords& use, Fastest fastest = Fastest::x);

/// Collective. Calls `make` and then `made` for consecutive parts of the records, and writes them.
void write_records(const OutputFile& file, std::uint64_t offset, const Lattice& lattice, int site_size,
                   const UseRecords& make, const UseRecords& made);

/// Calls `body(position)` for the sites of some records. With several lanes, those that share a cache line of a field
/// follow one another.
template <class Body>
void for_each_record(const char* label, const Records& records, const Body& body) {
  constexpr int halving = lanes > 1 ? 1 : 0;
  const Coord whole = records.box.extents;
  const Box part{records.box.origin, {whole.x >> halving, whole.y >> halving, whole.z >> halving, whole.t}};
  Kokkos::parallel_for(
      label, WideRange(0, part.volume()), KOKKOS_LAMBDA(std::int64_t i) {
        const Coord first = part.position(i);
        for (int k = 0; k < (lanes > 1 ? 8 : 1); ++k) {
          body(first + Coord{(k >> 2) * part.extents.x, (k >> 1 & 1) * part.extents.y, (k & 1) * part.extents.z, 0});
        }
      });
}

} // namespace kirac
