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

/// The axes t, z, y and x, with this rank's part.
std::vector<SlabAxis> site_axes(const Lattice& lattice);

using UseRecords = std::function<void(const Records&)>;

/// The order of the sites within a time slice. `Records::at` is for x fastest.
enum class Fastest : std::uint8_t { x, z };

/// Collective. Calls `use` for consecutive parts of the records that start at an offset.
void read_records(const InputFile& file, std::uint64_t offset, const Lattice& lattice, int site_size,
                  const UseRecords& use, Fastest fastest = Fastest::x);

/// Collective. Calls `make` and then `made` for consecutive parts of the records, and writes them.
void write_records(const OutputFile& file, std::uint64_t offset, const Lattice& lattice, int site_size,
                   const UseRecords& make, const UseRecords& made);

/// Calls `body(field, position, site)` for the sites of some records, where `field` is an accessor. Sites that share a
/// pack and a time slice, and therefore cache lines, follow one another.
template <class Field, class Body>
void for_each_record(const char* label, const Records& records, const Field& field, const Body& body) {
  const SiteOrder& order = field.order();
  Box part = records.box;
  int together = 1;
  for (int mu = 2; mu >= 0; --mu) {
    if (order.lane_bit_along(mu) == together && order.lane_bit_along(3) != together) {
      part.extents[mu] /= 2;
      together *= 2;
    }
  }
  Kokkos::parallel_for(
      label, WideRange(0, part.volume()), KOKKOS_LAMBDA(std::int64_t i) {
        const Coord at = part.position(i);
        const Site site = field.order().site(at);
        for (int lane = 0; lane < (lanes > 1 ? together : 1); ++lane) {
          body(field, field.order().in_lane(at, lane), Site{site.parity, site.x_cb ^ lane});
        }
      });
}

} // namespace kirac
