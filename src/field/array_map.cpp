#include "field/array_map.hpp"

#include <kirac/core/error.hpp>

#include <bit>
#include <numeric>
#include <utility>

namespace kirac {
namespace {

constexpr int diagonal_reals = 12;

/// Real 36 b + 6 i + j of a clover site is the real part of entry (i, j) of block b for j <= i, and otherwise the
/// imaginary part of entry (j, i).
int clover_place(CloverOrder order, int real) {
  const int block = real / 36;
  const int i = std::max(real / 6 % 6, real % 6);
  const int j = std::min(real / 6 % 6, real % 6);
  const int part = real % 6 > real / 6 % 6 ? 1 : 0;
  if (order == CloverOrder::quda) {
    return 36 * block + (i == j ? i : 6 + j * (11 - j) + 2 * (i - j - 1) + part);
  }
  if (order == CloverOrder::cps) {
    return 36 * block + i * i + 2 * j + part;
  }
  return i == j ? 6 * block + i : diagonal_reals + 30 * block + i * (i - 1) + 2 * j + part;
}

} // namespace

ArrayMap::ArrayMap(FieldKind kind, Shape shape, const Layout& layout, const InputArrays& arrays)
    : kind_(kind), shape_(std::move(shape)), layout_(layout),
      reals_(kind == FieldKind::clover ? clover_reals : (kind == FieldKind::links ? 18 : 24)),
      real_size_(arrays.precision == Width::single ? 4 : 8) {
  require(arrays.precision != Width::half, "arrays are in single or double precision, not half");
  check_layout();
  layout_.parity_counts_s = layout.parity_counts_s && shape_.ls > 1;
  nest_axes(arrays.starts.size());
  check_arrays(arrays);
}

void ArrayMap::check_layout() const {
  const Layout& l = layout_;
  require(std::isnormal(l.factor), "the layout's factor must be finite and not zero, but is ", l.factor);
  require(l.chunk == 0 || ((l.chunk == 2 || l.chunk == 4 || l.chunk == 8) && reals_ % l.chunk == 0),
          "the layout's chunk must be 0, or a 2, 4 or 8 that divides ", reals_, " reals, but is ", l.chunk);
  require(l.alignment >= 0 && l.alignment % real_size_ == 0, "the layout's alignment must be a multiple of ",
          real_size_, " bytes, but is ", l.alignment);
  require(kind_ == FieldKind::spinors || (l.basis == GammaBasis::degrand_rossi && !l.parity_counts_s),
          "only a layout of spinors has a gamma basis or a 5-d parity");
  require(kind_ == FieldKind::clover ? !l.transposed : l.clover == CloverOrder::quda,
          "only a layout of a clover term has a clover order, and it cannot be transposed");
  require(!is_in_pieces() || (l.chunk == 0 && l.alignment == 0 && l.site_stride == 0 && l.parity_stride == 0),
          "MILC's two clover arrays have no chunks and no gaps");
}

void ArrayMap::nest_axes(std::size_t arrays) {
  const bool checkered = layout_.sites != SiteSequence::lexicographic;
  site_ = {site_.name, shape_.lattice.box().volume() / (checkered ? 2 : 1), layout_.site_stride};
  vector_ = {vector_.name, shape_.inner(), layout_.vector_stride};
  chunk_ = {chunk_.name, layout_.chunk > 0 ? reals_ / layout_.chunk : 1, layout_.chunk_stride};
  parity_ = {parity_.name, checkered && (!shape_.parity || layout_.parity_counts_s) ? 2 : 1, layout_.parity_stride};
  if (is_in_pieces()) {
    require(arrays == 2, "MILC's clover term is in 2 arrays, not ", arrays);
    const std::int64_t sites = shape_.lattice.box().volume();
    extents_ = {diagonal_reals * sites, (clover_reals - diagonal_reals) * sites};
    return;
  }

  std::vector<Axis*> axes{&site_, &chunk_, &parity_}; // the fastest first
  axes.insert(axes.end() - static_cast<int>(layout_.vectors), &vector_);
  const std::int64_t shared = axes.back()->count;
  require(arrays == 1 || std::cmp_equal(arrays, shared), "the layout takes one array, or one for each ",
          axes.back()->name, " (", shared, "), but there are ", arrays);
  axes.back()->count = arrays == 1 ? shared : 1;

  std::int64_t extent = layout_.chunk > 0 ? layout_.chunk : reals_;
  std::int64_t padded = extent;
  for (Axis* const axis : axes) {
    const std::int64_t unit = axis == &parity_ ? std::max(1, layout_.alignment / real_size_) : 1;
    axis->stride = axis->stride != 0 ? axis->stride : (padded + unit - 1) / unit * unit;
    require(axis->stride >= extent && axis->stride < (std::int64_t{1} << 56U) / axis->count, "the layout's ",
            axis->name, "_stride is ", axis->stride, ", but must be at least ", extent, " reals and fit in memory");
    extent += (axis->count - 1) * axis->stride;
    padded = axis->count * axis->stride;
  }
  extents_.assign(arrays, extent);
  padding_ = padded - extent;
}

void ArrayMap::check_arrays(const InputArrays& arrays) const {
  for (std::size_t k = 0; k < arrays.starts.size(); ++k) {
    require(arrays.starts[k] != nullptr && std::bit_cast<std::uintptr_t>(arrays.starts[k]) % real_size_ == 0,
            "an array's address is ", arrays.starts[k], ", which is null or not aligned to ", real_size_, " bytes");
    const auto reals = arrays.bytes.empty() ? extents_[k] : static_cast<std::int64_t>(arrays.bytes.at(k) / real_size_);
    require(reals >= extents_[k] && reals <= extents_[k] + padding_, "the field takes ", extents_[k],
            " reals in this layout, but the array has ", reals);
  }
}

bool ArrayMap::has_gaps() const { return std::reduce(extents_.begin(), extents_.end()) > reals_ * shape_.vectors(); }

std::byte* ArrayMap::start(const std::vector<std::byte*>& arrays, int parity, int vector) const {
  const int flips = (layout_.sites == SiteSequence::odd_first ? 1 : 0) + (layout_.parity_counts_s ? vector : 0);
  const int half = layout_.sites == SiteSequence::lexicographic ? 0 : (parity + flips) % 2;
  if (is_in_pieces()) {
    return arrays[vector] + half * bytes(vector) / 2;
  }
  const std::int64_t to_vector = vector * vector_.stride * real_size_;
  const std::int64_t to_parity = parity_.count == 2 ? half * parity_.stride * real_size_ : 0;
  if (arrays.size() == 1) {
    return arrays[0] + to_vector + to_parity;
  }
  return layout_.vectors == VectorPlace::slowest ? arrays[vector] + to_parity : arrays[half] + to_vector;
}

Addresses ArrayMap::addresses(const std::vector<std::byte*>& arrays) const {
  Addresses a{};
  a.parity_bits = layout_.sites == SiteSequence::lexicographic ? 0 : 1;
  a.chunk_bits = std::countr_zero(layout_.chunk > 0 ? static_cast<unsigned>(layout_.chunk) : 128U);
  a.chunk_stride = chunk_.stride;
  a.second_piece = is_in_pieces() ? diagonal_reals : reals_;
  a.site_bytes = {(is_in_pieces() ? diagonal_reals : site_.stride) * real_size_,
                  std::int64_t{clover_reals - diagonal_reals} * real_size_};
  for (int parity = 0; parity < 2; ++parity) {
    for (int vector = 0; vector < (is_in_pieces() ? 2 : shape_.inner()); ++vector) {
      a.starts[parity][vector] = start(arrays, parity, vector);
    }
  }
  for (int k = 0; k < reals_; ++k) {
    const int transposed = 2 * (k / 2 % 3 * (reals_ / 6) + k / 6) + k % 2;
    a.places[k] = kind_ == FieldKind::clover ? clover_place(layout_.clover, k) : (layout_.transposed ? transposed : k);
  }
  return a;
}

} // namespace kirac
