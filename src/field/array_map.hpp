#pragma once

// Where a layout puts the reals of a field.

#include <kirac/field/arrays.hpp>
#include <kirac/field/layout.hpp>
#include <kirac/field/shape.hpp>

namespace kirac {

enum class FieldKind : std::uint8_t { spinors, links, clover };

inline constexpr int clover_reals = 72;

/// Finds reals in kernels. An item is one vector of one site. The items of a clover term may lie in two pieces, which
/// take the place of two vectors here.
struct Addresses {
  Kokkos::Array<Kokkos::Array<std::byte*, max_inner_extent>, 2> starts; ///< by parity and vector
  Kokkos::Array<std::int64_t, 2> site_bytes;                            ///< by piece
  std::int64_t chunk_stride;
  int chunk_bits;
  int parity_bits;  ///< 1 if the parities lie apart
  int second_piece; ///< its first real

  /// Real k of a field's item is real `places[k]` of the array's.
  Kokkos::Array<std::uint8_t, clover_reals> places;

  /// `site` counts through the box, x fastest.
  KIRAC_INLINE std::byte* item(Parity parity, std::int64_t site, int vector, int piece) const {
    return starts[static_cast<int>(parity)][vector + piece] + (site >> parity_bits) * site_bytes[piece];
  }

  /// From the start of the item, or of its piece.
  KIRAC_INLINE std::int64_t offset(int real) const {
    return (real >> chunk_bits) * chunk_stride + (real & ((1 << chunk_bits) - 1));
  }
};

/// A layout, applied to a field and to some arrays.
class ArrayMap {
public:
  /// The shape has an Ls of 4 for links. Throws unless everything fits together.
  ArrayMap(FieldKind kind, Shape shape, const Layout& layout, const InputArrays& arrays);

  /// From an array's start to the end of its last real.
  std::size_t bytes(int array) const { return extents_.at(array) * real_size_; }

  /// Whether those bytes hold more than the field.
  bool has_gaps() const;

  /// For arrays at these places.
  Addresses addresses(const std::vector<std::byte*>& arrays) const;

private:
  struct Axis {
    const char* name;
    std::int64_t count;
    std::int64_t stride;
  };

  void check_layout() const;
  void nest_axes(std::size_t arrays);
  void check_arrays(const InputArrays& arrays) const;

  std::byte* start(const std::vector<std::byte*>& arrays, int parity, int vector) const;

  bool is_in_pieces() const { return layout_.clover == CloverOrder::milc; }

  FieldKind kind_;
  Shape shape_;
  Layout layout_;
  int reals_;
  int real_size_;
  Axis site_{"site", 1, 0};
  Axis vector_{"vector", 1, 0};
  Axis chunk_{"chunk", 1, 0};
  Axis parity_{"parity", 1, 0};
  std::vector<std::int64_t> extents_; // of each array, in reals
  std::int64_t padding_ = 0;          // that may follow them
};

} // namespace kirac
