#pragma once

// How a host application lays out a field in its arrays. docs/layouts.md has the formulas and the presets' sources.

#include <cstdint>

namespace kirac {

/// Sites run with x fastest and t slowest through this rank's box, all together or one parity after the other.
enum class SiteSequence : std::uint8_t { lexicographic, even_first, odd_first };

/// Where the index of a site's vectors runs: the slices or columns of a spinor field, or the directions of the links.
/// The other axes are, from the slowest: parity, chunk, site.
enum class VectorPlace : std::uint8_t { slowest, within_parity, within_chunk, fastest };

/// `milc` has the negatives of the DeGrand-Rossi matrices, as MILC's Wilson matrix takes them.
enum class GammaBasis : std::uint8_t { degrand_rossi, ukqcd, chiral, milc };

/// The 72 reals of a clover term's site: the lower triangles of two chiral blocks, in the DeGrand-Rossi basis.
enum class CloverOrder : std::uint8_t {
  quda,   ///< for each block, the diagonal and then the rest by columns
  chroma, ///< both diagonals, and then the rest of each block by rows
  milc,   ///< the same, with the diagonals in one array and the rest in a second
  cps     ///< each block by rows, of which each ends with its real diagonal entry
};

/// The default is C order, with the axes (vector, t, z, y, x, spin or row, colour or column, real or imaginary).
struct Layout {
  SiteSequence sites = SiteSequence::lexicographic;
  VectorPlace vectors = VectorPlace::slowest;
  bool parity_counts_s = false; ///< a 5-d site is even if x + y + z + t + s is
  bool transposed = false;      ///< spin runs faster than colour, or a link's row faster than its column
  GammaBasis basis = GammaBasis::degrand_rossi; ///< of spinors
  CloverOrder clover = CloverOrder::quda;
  double factor = 1; ///< the array holds the field times this
  int chunk = 0;     ///< 2, 4 or 8 cut a vector into chunks of as many reals (FLOATN); 0 leaves it whole
  int alignment = 0; ///< the default `parity_stride` is rounded up to a multiple of this many bytes

  // In reals. 0 leaves no gap after the faster axes.
  std::int64_t site_stride = 0;
  std::int64_t vector_stride = 0;
  std::int64_t chunk_stride = 0;
  std::int64_t parity_stride = 0;
};

/// The layouts of one program.
struct Layouts {
  Layout spinors;
  Layout links;
  Layout clover;
};

namespace layouts {

/// Chroma and QDP++, with an array for each direction of the links and for each slice of a 5-d field.
inline constexpr Layouts qdp{{.sites = SiteSequence::even_first},
                             {.sites = SiteSequence::even_first},
                             {.sites = SiteSequence::even_first, .clover = CloverOrder::chroma}};

/// MILC's field-major arrays. For a member of its `site` structure, set `site_stride`.
inline constexpr Layouts milc{{.sites = SiteSequence::even_first, .basis = GammaBasis::milc},
                              {.sites = SiteSequence::even_first, .vectors = VectorPlace::fastest},
                              {.sites = SiteSequence::even_first, .clover = CloverOrder::milc}};

/// CPS's WILSON order. Its DWF_4D_EOPREC is the same without `parity_counts_s`.
inline constexpr Layouts cps{
    {.sites = SiteSequence::odd_first, .vectors = VectorPlace::within_parity, .parity_counts_s = true},
    {.sites = SiteSequence::even_first, .vectors = VectorPlace::fastest, .transposed = true},
    {.sites = SiteSequence::even_first, .vectors = VectorPlace::within_parity, .clover = CloverOrder::cps}};

/// CPS's CANONICAL order, which has no clover term of its own.
inline constexpr Layouts cps_canonical{{}, {.vectors = VectorPlace::fastest}, cps.clover};

/// QUDA's uncompressed fields on the device: FLOAT2 for double, and FLOAT4 for single.
constexpr Layouts quda_native(int n) {
  const Layout base{
      .sites = SiteSequence::even_first, .vectors = VectorPlace::within_parity, .chunk = n, .alignment = 128};
  Layouts all{base, base, base};
  all.spinors.vectors = VectorPlace::within_chunk;
  all.spinors.basis = GammaBasis::ukqcd;
  all.links.chunk = 2;
  all.clover.factor = 0.5;
  return all;
}

} // namespace layouts
} // namespace kirac
