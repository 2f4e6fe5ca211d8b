#pragma once

// How team kernels divide a field: each team takes a block of consecutive packs of sites, with all their slices or
// columns. On a GPU a team has a thread for each item. On a CPU it is one thread, which loops over them.

#include <kirac/field/shape.hpp>

#include "core/divider.hpp"
#include "core/lookahead.hpp"

namespace kirac {

using Team = Kokkos::TeamPolicy<>::member_type;

inline constexpr int max_team_size = max_inner_extent;

/// Has a GPU kernel passed as an argument, which unlike constant memory needs no wait for the previous kernel.
template <class Policy>
auto by_argument(const Policy& policy) {
  return Kokkos::Experimental::require(policy, Kokkos::Experimental::WorkItemProperty::HintLightWeight);
}

/// One pack of sites and one slice or column.
struct Item {
  int index;    ///< in the field
  int pack;     ///< in the lattice
  int inner;    ///< slice or column
  int local;    ///< in the block
  int site = 0; ///< the pack's number in the block
};

/// What a kernel needs from its launch shape.
struct BlockNeeds {
  int scratch_per_pack = 0; ///< bytes
  int scratch_per_block = 0;
  int traffic_per_pack = 0; ///< bytes of a kernel that reads neighbours, and 0 of one that does not
  int most_threads = max_team_size;
};

/// The packs that a kernel works on.
enum class Region : std::uint8_t { all, interior, boundary };

/// The launch shape of a team kernel, from a rule.
class BlockPlan {
public:
  BlockPlan(const Shape& shape, const BlockNeeds& needs, Region region = Region::all);

  KIRAC_INLINE int blocks() const { return blocks_; }

  /// `Registers` is the most that a GPU thread may use: 80, 96, 128 or 168.
  template <int Registers, class Kernel>
  void launch(const std::string& label, const Kernel& kernel) const {
    if (blocks_ == 0) {
      return;
    }
    // The compiler takes the cap as a number of threads to make room for, in a multiprocessor's 65536 registers.
    constexpr int resident = 65536 / Registers / 128 * 128;
    using Schedule = Kokkos::Schedule<std::conditional_t<on_gpu, Kokkos::Static, Kokkos::Dynamic>>;
    Kokkos::TeamPolicy<Kokkos::LaunchBounds<resident, 1>, Schedule> teams(league_, threads_);
    teams.set_scratch_size(scratch_level, Kokkos::PerTeam(scratch_ + scratch_alignment));
    if constexpr (!on_gpu) {
      teams.set_chunk_size(chunk);
    }
    Kokkos::parallel_for(label, by_argument(teams), kernel);
  }

private:
  friend class Block;
  static constexpr int scratch_level = on_gpu ? 0 : 1; // level 0 is too small on a CPU, and no faster
  static constexpr int scratch_alignment = on_gpu ? 16 : 64;

  /// A CPU thread that has finished its own range takes this many teams at a time from the end of another's. Sums are
  /// kept by block, so no result depends on which thread ran it.
  static constexpr int chunk = on_gpu ? 1 : 8;

  /// Teams run through all time slices of one piece of space before the next, so that neighbours in time are still in
  /// cache. Each CPU thread does so within its own range of blocks, whose memory it touched first. The result is
  /// negative for surplus teams.
  KIRAC_INLINE int block_of(int league_rank) const {
    const int range = on_gpu ? 0 : range_teams_.quotient(league_rank);
    const int team = league_rank - range * range_teams_.value();
    const int row = piece_.quotient(team);
    const int piece = slices_.quotient(row);
    const int in_slice = team + (piece - row) * piece_.value();
    const int in_range = (row - piece * slices_.value()) * blocks_per_slice_ + in_slice;
    const int block = range * range_blocks_ + in_range;
    return in_slice < blocks_per_slice_ && (on_gpu || in_range < range_blocks_) && block < blocks_ ? block : -1;
  }

  int first_pack_;
  int end_pack_;
  Divider inner_;
  Divider block_packs_;
  int blocks_;
  int blocks_per_slice_ = 0;
  int range_blocks_ = 0;
  Divider range_teams_;
  Divider slices_; // of a range
  Divider piece_;  // blocks
  int league_ = 0;
  int threads_;
  int scratch_;
};

/// One team's share of the work, and its scratch memory.
class Block {
public:
  KIRAC_INLINE Block(const Team& team, const BlockPlan& plan)
      : team_(team), plan_(plan), number_(plan.block_of(team.league_rank())),
        first_pack_(plan.first_pack_ + number_ * capacity()),
        packs_(Kokkos::min(capacity(), plan.end_pack_ - first_pack_)),
        scratch_(static_cast<char*>(team.team_scratch(int{BlockPlan::scratch_level})
                                        .get_shmem_aligned(plan.scratch_, int{BlockPlan::scratch_alignment}))) {
#ifdef __CUDA_ARCH__
    __builtin_assume(__isShared(scratch_));
#endif
  }

  KIRAC_INLINE bool empty() const { return number_ < 0; }

  KIRAC_INLINE int number() const { return number_; }

  KIRAC_INLINE int first_pack() const { return first_pack_; }

  KIRAC_INLINE int packs() const { return packs_; }

  /// The packs in a full block; the last may have fewer.
  KIRAC_INLINE int capacity() const { return plan_.block_packs_.value(); }

  KIRAC_INLINE int inner() const { return plan_.inner_.value(); }

  /// The item that a CPU prefetches while it computes this one: the same slice or column, at least a block later.
  KIRAC_INLINE Item later(const Item& item) const {
    const int packs = Kokkos::max(capacity(), inner() == 1 ? int{Lookahead::items} : 1);
    return {item.index + packs * inner(), item.pack + packs, item.inner, item.local, item.site};
  }

  /// Scratch for `count` objects. Take the types with the strictest alignment first.
  template <class T>
  KIRAC_INLINE T* take(int count) {
    T* const objects = reinterpret_cast<T*>(scratch_);
    scratch_ += static_cast<int>(sizeof(T)) * count;
    return objects;
  }

  /// Calls `body(item)`. A thread gets the same items in every call.
  template <class Body>
  KIRAC_INLINE void for_each_item(const Body& body) const {
    const auto visit = [&](int local) {
      const int site = plan_.inner_.quotient(local);
      body(Item{first_pack_ * inner() + local, first_pack_ + site, local - site * inner(), local, site});
    };
    if constexpr (on_gpu) {
      if (team_.team_rank() < packs_ * inner()) {
        visit(team_.team_rank());
      }
    } else {
      for (int local = 0; local < packs_ * inner(); ++local) {
        visit(local);
      }
    }
  }

  /// Shares out the calls `body(k)` for k below `count`.
  template <class Body>
  KIRAC_INLINE void for_each(int count, const Body& body) const {
    for (int k = on_gpu ? team_.team_rank() : 0; k < count; k += on_gpu ? team_.team_size() : 1) {
      body(k);
    }
  }

  /// Calls `body(site, task)` for each pack of the block and each task below `tasks`, in the order of memory: sites run
  /// fastest on a GPU, and tasks on a CPU.
  template <class Body>
  KIRAC_INLINE void for_each_task(int tasks, const Body& body) const {
    if constexpr (on_gpu) {
      for_each(tasks * capacity(), [&](int k) {
        const int task = plan_.block_packs_.quotient(k);
        if (const int site = k - task * capacity(); site < packs_) {
          body(site, task);
        }
      });
    } else {
      for (int site = 0; site < packs_; ++site) {
        for_each(tasks, [&](int task) { body(site, task); });
      }
    }
  }

  /// Where scratch holds what a task made, in that same order.
  KIRAC_INLINE int slot(int site, int task, int tasks) const {
    return on_gpu ? task * capacity() + site : site * tasks + task;
  }

  KIRAC_INLINE void barrier() const {
    if constexpr (on_gpu) {
      team_.team_barrier();
    }
  }

private:
  const Team& team_;
  const BlockPlan& plan_;
  int number_;
  int first_pack_;
  int packs_;
  char* scratch_;
};

} // namespace kirac
