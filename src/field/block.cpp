#include "field/block.hpp"

#include <algorithm>

namespace kirac {
namespace {

constexpr int warp = 32;

/// Kokkos 4 grants a team 48 KiB on a GPU, and keeps a double for each thread to itself.
constexpr int gpu_scratch = 48 * 1024 - 8 * (max_team_size + 8) - 512;

/// Leaves half of the first-level cache to the fields.
constexpr int cpu_scratch = 16 * 1024;

/// The most traffic in one time slice of a piece of space. Three of them fit the last-level cache with room to spare.
constexpr double piece_bytes = on_gpu ? 8e6 : 4e6;

int ceiling(int a, int b) { return (a + b - 1) / b; }

/// On a GPU, as many packs as fit with the fewest idle threads. On a CPU, enough to hide the cost of starting a team.
int packs_per_block(int inner, const BlockNeeds& needs) {
  if (!on_gpu) {
    return std::max(1, std::min(8 / inner, cpu_scratch / std::max(1, needs.scratch_per_pack)));
  }
  const int limit = std::min({std::max(1, needs.most_threads / inner),
                              (gpu_scratch - needs.scratch_per_block) / std::max(1, needs.scratch_per_pack)});
  const auto busy = [=](int packs) { return static_cast<double>(packs * inner) / ceiling(packs * inner, warp); };
  int best = std::max(1, limit);
  for (int packs = limit - 1; 2 * packs >= limit && packs > 0; --packs) {
    best = busy(packs) > 1.05 * busy(best) ? packs : best;
  }
  return best;
}

} // namespace

BlockPlan::BlockPlan(const Shape& shape, const BlockNeeds& needs, Region region)
    : first_pack_(region == Region::boundary ? shape.lattice.order().interior_packs() : 0),
      end_pack_(region == Region::interior ? shape.lattice.order().interior_packs()
                                           : shape.lattice.order().packs_per_parity()),
      inner_(shape.inner()), block_packs_(packs_per_block(shape.inner(), needs)),
      blocks_(ceiling(end_pack_ - first_pack_, block_packs_.value())),
      threads_(on_gpu ? ceiling(block_packs_.value() * shape.inner(), warp) * warp : 1),
      scratch_(needs.scratch_per_block + needs.scratch_per_pack * block_packs_.value()) {
  if (blocks_ == 0) {
    return;
  }
  const int packs = end_pack_ - first_pack_;
  const int ranges = on_gpu ? 1 : ExecutionSpace().concurrency();
  const int slices =
      region == Region::boundary ? 1 : std::max(1, packs / std::max(1, shape.lattice.order().interior_slice()));
  range_blocks_ = ceiling(blocks_, ranges);
  blocks_per_slice_ = std::min(range_blocks_, ceiling(blocks_, slices));
  slices_ = Divider(ceiling(range_blocks_, blocks_per_slice_));
  const double slice_bytes = static_cast<double>(packs) / std::max(slices, ranges) * needs.traffic_per_pack;
  const int pieces = std::max(1, static_cast<int>(std::ceil(slice_bytes / piece_bytes)));
  piece_ = Divider(ceiling(blocks_per_slice_, pieces));
  const int teams = ceiling(blocks_per_slice_, piece_.value()) * piece_.value() * slices_.value();
  range_teams_ = Divider(ceiling(teams, chunk) * chunk); // Kokkos starts each thread on the same number of chunks
  league_ = range_teams_.value() * ranges;
}

} // namespace kirac
