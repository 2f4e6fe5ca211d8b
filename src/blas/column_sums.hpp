#pragma once

// Sums for each column that stay on the device, in a fixed order. A team kernel leaves one partial sum for each block
// and column. A second kernel adds them up and hands them to a functor, which is where solvers compute their scalars.

#include <kirac/core/memory.hpp>

#include "core/sums.hpp"
#include "field/block.hpp"

namespace kirac {

/// Where the blocks of one launch leave their sums.
template <int K>
struct Partials {
  Sums<K>* data = nullptr;
  int columns = 1;
  int per_column = 0;

  /// For a launch that follows one of `blocks` blocks.
  Partials after(int blocks) const { return {K > 0 ? data + blocks : data, columns, per_column}; }
};

/// Adds up one block's items.
template <int K>
class Tally {
public:
  static int scratch_per_pack(int inner) { return K * inner * static_cast<int>(sizeof(double)); }

  KIRAC_INLINE explicit Tally(Block& block)
      : terms_(block.take<double>(K * block.inner() * block.capacity())), stride_(block.capacity() * block.inner()) {}

  KIRAC_INLINE void add(const Item& item, const Sums<K>& sums) const {
    if constexpr (K > 0) {
      KIRAC_UNROLL
      for (int k = 0; k < K; ++k) {
        terms_[k * stride_ + item.local] = sums[k];
      }
    }
  }

  /// One task for each sum and column adds up its items. With one column, items are first added up in a few groups.
  KIRAC_INLINE void finish(const Block& block, const Partials<K>& partials) const {
    if constexpr (K > 0) {
      constexpr int groups = on_gpu ? 16 : 1;
      int items = block.packs() * block.inner();
      block.barrier();
      if (groups > 1 && partials.columns == 1 && items > groups) {
        block.for_each(K * groups, [&](int task) {
          terms_[task / groups * stride_ + task % groups] = sum(task / groups, task % groups, groups, items);
        });
        block.barrier();
        items = groups;
      }
      block.for_each(K * partials.columns, [&](int task) {
        const int k = task / partials.columns;
        const int column = task - k * partials.columns;
        partials.data[std::int64_t{column} * partials.per_column + block.number()][k] =
            sum(k, column, partials.columns, items);
      });
    }
  }

private:
  KIRAC_INLINE double sum(int k, int first, int step, int end) const {
    double total = 0;
    KIRAC_UNROLL_BY_4
    for (int local = first; local < end; local += step) {
      total += terms_[k * stride_ + local];
    }
    return total;
  }

  double* terms_;
  int stride_;
};

template <int K, class Step>
struct FinishSums {
  Partials<K> partials;
  Step step;

  KIRAC_INLINE void operator()(const Team& team) const {
    const Sums<K>* const mine = partials.data + std::int64_t{team.league_rank()} * partials.per_column;
    Sums<K> total;
    Kokkos::parallel_reduce(
        Kokkos::TeamThreadRange(team, partials.per_column), [&](int block, Sums<K>& sums) { sums += mine[block]; },
        SumsReducer<K>(total));
    Kokkos::single(Kokkos::PerTeam(team), [&] { step(team.league_rank(), total); });
  }
};

template <int K>
struct KeepSums {
  Sums<K>* totals;

  KIRAC_INLINE void operator()(int column, const Sums<K>& sums) const { totals[column] = sums; }
};

/// Owns the partial sums, which only grow, so that an iteration allocates nothing.
class ColumnSums {
public:
  /// Calls `launch(parity, partials)` for each parity of the shape. Then `step(column, sums)` runs on the device. With
  /// several ranks the host waits for this rank's sums, and adds those of the others.
  template <int K, class Launch, class Step>
  void reduce(const Shape& shape, int blocks, const Launch& launch, const Step& step) {
    const Communicator& ranks = shape.lattice.communicator();
    const int per_column = shape.parity ? blocks : 2 * blocks;
    if (const auto size = std::size_t{K} * per_column * shape.columns; buffer_.size() < size) {
      buffer_ = detail::allocate<Kokkos::View<double*>>(ranks, "kirac::partial_sums", size);
    }
    Partials<K> all{reinterpret_cast<Sums<K>*>(buffer_.data()), shape.columns, per_column};
    Partials<K> next = all;
    for (const Parity parity : shape.parities()) {
      launch(parity, next);
      next = next.after(blocks);
    }
    if (ranks.size() > 1) {
      const std::span<double> totals = host_totals(ranks, K * shape.columns);
      const KeepSums<K> keep{reinterpret_cast<Sums<K>*>(totals.data())};
      finish(all, keep);
      ExecutionSpace().fence("kirac::column_sums");
      ranks.combine(Combine::sum, totals);
      all = {keep.totals, shape.columns, 1};
    }
    finish(all, step);
  }

private:
  template <int K, class Step>
  static void finish(const Partials<K>& partials, const Step& step) {
    constexpr int most_threads = 1024;
    const int threads = on_gpu ? (partials.per_column > 4096 ? most_threads : 256) : 1;
    Kokkos::parallel_for("kirac::finish_sums",
                         Kokkos::TeamPolicy<Kokkos::LaunchBounds<most_threads, 1>>(partials.columns, threads),
                         FinishSums<K, Step>{partials, step});
  }

  std::span<double> host_totals(const Communicator& ranks, std::size_t size) {
    if (totals_.size() < size) {
      totals_ = detail::allocate<decltype(totals_)>(ranks, "kirac::totals", size);
    }
    return {totals_.data(), size};
  }

  Kokkos::View<double*> buffer_;
  Kokkos::View<double*, Kokkos::SharedHostPinnedSpace> totals_;
};

/// Asks a kernel for sums by column, and says what to do with them.
template <class Step>
struct Reduction {
  ColumnSums& sums;
  Step step;
};

template <class Step>
Reduction(ColumnSums&, Step) -> Reduction<Step>;

} // namespace kirac
