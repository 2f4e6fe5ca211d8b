#pragma once

#include <kirac/lattice/rank_grid.hpp>

#include "core/side_stream.hpp"

namespace kirac {

/// Passes the faces of a box to the neighbouring ranks. Its buffers only grow, so an iteration allocates nothing.
class Mailbox {
public:
  /// The bytes that arrive from the neighbour in each direction. They follow one another in both buffers.
  using Sizes = std::array<std::size_t, directions>;

  explicit Mailbox(RankGrid ranks);

  /// Collective. Prepares an exchange, and returns where kernels put what each neighbour will find in its `incoming`.
  std::byte* outgoing(const Sizes& sizes);

  /// Where those kernels run. They see all that was queued before `outgoing`.
  const ExecutionSpace& packer() const { return side_.space(); }

  /// Collective. Returns when `incoming` is complete. `meanwhile` queues kernels that
  /// run while the faces travel.
  void exchange(const std::function<void()>& meanwhile);

  const std::byte* incoming() const { return incoming_.data(); }

private:
  using Buffer = Kokkos::View<std::byte*>;
  using Pinned = Kokkos::View<std::byte*, Kokkos::SharedHostPinnedSpace>;

  RankGrid ranks_;
  SideStream side_;
  bool staged_;
  Sizes sizes_{};
  Buffer outgoing_;
  Buffer incoming_;
  Pinned staged_outgoing_;
  Pinned staged_incoming_;
};

} // namespace kirac
