#pragma once

#include <kirac/core/communicator.hpp>
#include <kirac/lattice/site_order.hpp>

#include <optional>
#include <vector>

namespace kirac {

/// Hops are numbered 2 mu for one step forward along mu, and 2 mu + 1 for one step back.
inline constexpr int directions = 8;

/// How to split a lattice. By default all ranks of `MPI_COMM_WORLD` share it, on the grid with the least surface.
struct Ranks {
  Communicator communicator = {}; // NOLINT(readability-redundant-member-init): lets callers leave it out
  /// The number of ranks along x, y, z and t.
  std::optional<Coord> grid = std::nullopt;
  /// The place of each rank on `grid`. If empty, x runs fastest.
  std::function<Coord(int rank)> place = nullptr;
  /// Axes that get halos even if they have one rank, which then sends to itself. For tests and timings.
  Axes forced_halos = {};

  /// This process holds the whole lattice.
  static Ranks self() { return {Communicator::self()}; }
};

/// The grids of `ranks` ranks that give each a box with even extents, the best first.
std::vector<Coord> fitting_grids(const Coord& extents, int ranks);

/// A lattice cut into equal boxes, one for each rank.
class RankGrid {
public:
  /// Collective. Throws, with a list of grids that fit, if the one asked for does not.
  RankGrid(const Coord& extents, const Ranks& ranks);

  const Communicator& communicator() const { return communicator_; }

  /// The number of ranks along x, y, z and t.
  const Coord& grid() const { return grid_; }

  /// The axes along which hops leave the box through a halo.
  const Axes& halos() const { return halos_; }

  bool has_halos() const { return halos_ != Axes{}; }

  /// Where a rank lies on the grid.
  const Coord& place(int rank) const;

  Box box(int rank) const;

  /// The rank whose box is next to this one's in a direction.
  int neighbour(int direction) const { return neighbours_.at(direction); }

  /// Whether a hop in a direction out of this rank's box crosses the edge of the lattice.
  bool at_edge(int direction) const;

  friend bool operator==(const RankGrid&, const RankGrid&) = default;

private:
  Communicator communicator_;
  Coord grid_;
  Coord box_extents_;
  Axes halos_{};
  std::vector<Coord> places_;
  std::array<int, directions> neighbours_{};
};

} // namespace kirac
