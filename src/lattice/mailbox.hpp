#pragma once

#include <kirac/lattice/rank_grid.hpp>

namespace kirac {

/// Passes the faces of a box to the neighbouring ranks. Its buffers only grow, so an iteration allocates nothing.
class Mailbox {
public:
  /// The bytes that arrive from the neighbour in each direction. They follow one another in both buffers.
  using Sizes = std::array<std::size_t, directions>;

  explicit Mailbox(RankGrid ranks);

  /// Collective. Prepares an exchange, and returns where kernels put what each neighbour will find in its `incoming`.
  std::byte* outgoing(const Sizes& sizes);

  /// Collective. Waits for the kernels so far, and returns when `incoming` is complete. `meanwhile` queues kernels that
  /// run while the faces travel.
  void exchange(const std::function<void()>& meanwhile);

  const std::byte* incoming() const { return incoming_.data(); }

private:
  using Buffer = Kokkos::View<std::byte*>;
  using Pinned = Kokkos::View<std::byte*, Kokkos::SharedHostPinnedSpace>;

  RankGrid ranks_;
  ExecutionSpace copier_; // on a GPU, a stream beside that of the kernels
  bool staged_;
  Sizes sizes_{};
  Buffer outgoing_;
  Buffer incoming_;
  Pinned staged_outgoing_;
  Pinned staged_incoming_;
};

} // namespace kirac
