#pragma once

// Moves the items of a field from or to arrays. Both parities of a place go together, since they may share cache lines.

#include "core/pack.hpp"
#include "field/array_map.hpp"
#include "field/block.hpp"
#include "lattice/site_loops.hpp"

namespace kirac {

/// `Real` is the type in the arrays, and const if they are read.
template <class Items, class Real>
class ArrayKernel {
public:
  ArrayKernel(const Items& items, const Shape& shape, const Addresses& addresses, double factor)
      : items_(items), addresses_(addresses), order_(shape.lattice.order()),
        plan_(shape, {.scratch_per_pack = shape.inner() * (row + pieces) * 8, .most_threads = 128}),
        inner_(shape.inner()), first_parity_(shape.parity == Parity::odd ? 1 : 0),
        last_parity_(shape.parity == Parity::even ? 0 : 1), factor_(imports ? 1 / factor : factor) {}

  void launch() const {
    const char* const label = imports ? "kirac::from_host" : "kirac::to_host";
    if constexpr (lanes == 1) {
      plan_.launch<128>(label, *this);
    } else {
      Kokkos::parallel_for(label, order_.packs_per_parity(), *this);
    }
  }

  /// With one lane, a team turns its items in scratch, so that neighbouring threads touch neighbouring reals both in
  /// the field and in the arrays.
  KIRAC_FLATTEN void operator()(const Team& team) const
    requires(lanes == 1)
  {
    Block block(team, plan_);
    if (block.empty()) {
      return;
    }
    auto* const values = block.take<double>(block.capacity() * inner_ * row);
    auto* const starts = block.take<Real*>(block.capacity() * inner_ * pieces);
    for (int p = first_parity_; p <= last_parity_; ++p) {
      const auto parity = static_cast<Parity>(p);
      block.for_each_item([&](const Item& item) {
        const std::int64_t site = sites_of_pack(order_, parity, item.pack)[0];
        for (int piece = 0; piece < pieces; ++piece) {
          starts[item.local * pieces + piece] = start(parity, site, item.inner, piece);
        }
        if constexpr (!imports) {
          items_.load(parity, item.pack, item.inner,
                      [&](int k, double value) { values[item.local * row + addresses_.places[k]] = value; });
        }
      });
      block.barrier();
      move_block(block, values, starts);
      block.barrier();
      if constexpr (imports) {
        block.for_each_item([&](const Item& item) {
          items_.store(parity, item.pack, item.inner,
                       [&](int k) { return factor_ * values[item.local * row + addresses_.places[k]]; });
        });
      }
    }
  }

  /// With several lanes, a thread turns one item after another.
  KIRAC_FLATTEN void operator()(int pack) const
    requires(lanes > 1)
  {
    for (int p = first_parity_; p <= last_parity_; ++p) {
      const auto parity = static_cast<Parity>(p);
      const auto sites = sites_of_pack(order_, parity, pack);
      for (int vector = 0; vector < inner_; ++vector) {
        Kokkos::Array<Pack<double>, reals> values;
        if constexpr (imports) {
          move_lanes(parity, sites, vector, reinterpret_cast<double*>(values.data()));
          // Sums run over all lanes of a spinor, so idle ones must be zero.
          const auto factor =
              select_lanes(Items::kind == FieldKind::spinors ? (1U << order_.pack_size()) - 1 : ~0U, factor_, 0.0);
          items_.store(parity, pack, vector, [&](int k) { return factor * values[addresses_.places[k]]; });
        } else {
          items_.load(parity, pack, vector, [&](int k, const Pack<double>& value) {
            values[addresses_.places[k]] = Pack<double>(factor_) * value;
          });
          move_lanes(parity, sites, vector, reinterpret_cast<double*>(values.data()));
        }
      }
    }
  }

private:
  static constexpr bool imports = std::is_const_v<Real>;
  static constexpr int reals = Items::reals;
  static constexpr int pieces = Items::kind == FieldKind::clover ? 2 : 1;
  static constexpr int row = reals + 1; // odd, which keeps threads in different banks of scratch

  KIRAC_INLINE Real* start(Parity parity, std::int64_t site, int vector, int piece) const {
    const bool exists = piece == 0 || addresses_.second_piece < reals;
    return exists ? reinterpret_cast<Real*>(addresses_.item(parity, site, vector, piece)) : nullptr;
  }

  /// Real k of the item whose pieces start at `starts`.
  KIRAC_INLINE Real& at(Real* const* starts, int k) const {
    const bool second = pieces > 1 && k >= addresses_.second_piece;
    return starts[second ? 1 : 0][addresses_.offset(second ? k - addresses_.second_piece : k)];
  }

  /// Threads take a few reals at a time, so that their loads overlap. Chunks lie next to those of the next item.
  // NOLINTNEXTLINE(readability-non-const-parameter): an import writes the values
  KIRAC_INLINE void move_block(const Block& block, double* values, Real* const* starts) const {
    constexpr int depth = Items::kind == FieldKind::clover ? 18 : 6;
    constexpr int width = reals / depth;
    const int count = block.packs() * inner_;
    const int bits = addresses_.chunk_bits;
    const bool chunked = (reals >> bits) > 0;
    block.for_each(count * width, [&](int task) {
      Kokkos::Array<double, depth> loaded;
      Kokkos::Array<int, depth> slots;
      KIRAC_UNROLL
      for (int step = 0; step < depth; ++step) {
        const int n = task + step * count * width;
        const int chunk = chunked ? (n >> bits) / count : 0;
        const int item = chunked ? (n >> bits) - chunk * count : n / reals;
        const int k = chunked ? (chunk << bits) + (n & ((1 << bits) - 1)) : n - item * reals;
        slots[step] = item * row + k;
        if constexpr (imports) {
          loaded[step] = at(starts + item * pieces, k);
        } else {
          at(starts + item * pieces, k) = static_cast<Real>(factor_ * values[slots[step]]);
        }
      }
      if constexpr (imports) {
        KIRAC_UNROLL
        for (int step = 0; step < depth; ++step) {
          values[slots[step]] = loaded[step];
        }
      }
    });
  }

  /// Idle lanes repeat the others.
  KIRAC_INLINE void move_lanes(Parity parity, const Kokkos::Array<std::int64_t, lanes>& sites, int vector,
                               double* values) const {
    const bool plain = addresses_.second_piece == reals && (reals >> addresses_.chunk_bits) == 0;
    for (int lane = 0; lane < (imports ? lanes : order_.pack_size()); ++lane) {
      const std::int64_t site = sites[order_.lane(lane)];
      const Kokkos::Array<Real*, 2> starts{start(parity, site, vector, 0), start(parity, site, vector, pieces - 1)};
      const auto move = [&](const auto& place) {
        KIRAC_UNROLL
        for (int k = 0; k < reals; ++k) {
          if constexpr (imports) {
            values[k * lanes + lane] = place(k);
          } else {
            place(k) = static_cast<Real>(values[k * lanes + lane]);
          }
        }
      };
      if (plain) {
        // The processor cannot follow so many streams by itself.
        Lookahead::prefetch<reals * sizeof(Real), !imports>(start(parity, site + 2 * Lookahead::items, vector, 0));
        move([&](int k) -> Real& { return starts[0][k]; });
      } else {
        move([&](int k) -> Real& { return at(starts.data(), k); });
      }
    }
  }

  Items items_;
  Addresses addresses_;
  SiteOrder order_;
  BlockPlan plan_;
  int inner_;
  int first_parity_;
  int last_parity_;
  double factor_;
};

} // namespace kirac
