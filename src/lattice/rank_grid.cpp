#include <kirac/lattice/rank_grid.hpp>

#include <kirac/core/error.hpp>

#include <algorithm>

namespace kirac {
namespace {

Coord divided(const Coord& extents, const Coord& grid) {
  return {extents.x / grid.x, extents.y / grid.y, extents.z / grid.z, extents.t / grid.t};
}

/// Full SIMD packs count most, then a small surface. Ties go to the slow axes, whose faces are contiguous.
auto cost(const Coord& extents, const Coord& grid) {
  const Box box{{}, divided(extents, grid)};
  std::int64_t surface = 0;
  for (int mu = 0; mu < 4; ++mu) {
    surface += grid[mu] > 1 ? box.layer(mu, 0).volume() : 0;
  }
  return std::tuple(-SiteOrder(box.extents).pack_size(), surface, grid.x, grid.y, grid.z);
}

std::string alternatives(const Coord& extents, int ranks) {
  int fitting = ranks;
  while (fitting_grids(extents, fitting).empty()) {
    --fitting;
  }
  const std::vector<Coord> grids = fitting_grids(extents, fitting);
  constexpr std::size_t most = 12;
  std::string list =
      (fitting < ranks ? join("no grid of ", ranks, " ranks fits. With ", fitting, ", ") : "") + "these grids fit:";
  for (std::size_t k = 0; k < std::min(most, grids.size()); ++k) {
    list += join(k == 0 ? " " : ", ", grids[k]);
  }
  return grids.size() > most ? join(list, " and ", grids.size() - most, " more") : list;
}

Coord choose_grid(const Coord& extents, const Ranks& ranks) {
  const int size = ranks.communicator.size();
  const std::vector<Coord> grids = fitting_grids(extents, size);
  require(ranks.grid || !ranks.place, "a map from ranks to places needs a rank grid");
  if (ranks.grid ? std::ranges::count(grids, *ranks.grid) == 0 : grids.empty()) {
    fail("cannot split the ", extents, " lattice among ", size, size == 1 ? " rank" : " ranks",
         ranks.grid ? join(" on the grid ", *ranks.grid) : "", ", with even extents for each; ",
         alternatives(extents, size));
  }
  return ranks.grid ? *ranks.grid : grids.front();
}

std::vector<Coord> place_ranks(const Box& grid, const Ranks& ranks) {
  std::vector<Coord> places;
  std::vector<bool> taken(grid.volume());
  for (int rank = 0; rank < grid.volume(); ++rank) {
    const Coord at = ranks.place ? ranks.place(rank) : grid.position(rank);
    require(grid.holds(at) && !taken[grid.index(at)], "the place (", at.x, ", ", at.y, ", ", at.z, ", ", at.t,
            ") of rank ", rank, " is ", grid.holds(at) ? "taken" : "outside", " on the grid ", grid.extents);
    taken[grid.index(at)] = true;
    places.push_back(at);
  }
  return places;
}

} // namespace

std::vector<Coord> fitting_grids(const Coord& extents, int ranks) {
  check_extents(extents);
  require(ranks >= 1, "the number of ranks must be positive, but is ", ranks);
  std::vector<Coord> grids{{1, 1, 1, ranks}};
  for (int mu = 0; mu < 3; ++mu) {
    std::vector<Coord> finer;
    for (const Coord& grid : grids) {
      for (int count = 1; count <= std::min(grid.t, extents[mu] / 2); ++count) {
        if (grid.t % count == 0 && extents[mu] / 2 % count == 0) {
          finer.push_back(grid);
          finer.back()[mu] = count;
          finer.back().t /= count;
        }
      }
    }
    grids = finer;
  }
  std::erase_if(grids, [&](const Coord& grid) { return extents.t / 2 % grid.t != 0; });
  std::ranges::sort(grids, {}, [&](const Coord& grid) { return cost(extents, grid); });
  return grids;
}

RankGrid::RankGrid(const Coord& extents, const Ranks& ranks) : communicator_(ranks.communicator) {
  communicator_.require_same("the lattice", join(extents));
  communicator_.together([&] {
    grid_ = choose_grid(extents, ranks);
    places_ = place_ranks({{}, grid_}, ranks);
  });
  box_extents_ = divided(extents, grid_);
  std::string layout = join(grid_, " with halos along");
  for (int mu = 0; mu < 4; ++mu) {
    halos_.at(mu) = grid_[mu] > 1 || ranks.forced_halos.at(mu);
    layout += halos_.at(mu) ? join(' ', "xyzt"[mu]) : "";
  }
  communicator_.require_same("the rank grid", layout);
  std::vector<Coord> first_places = places_;
  communicator_.broadcast(std::as_writable_bytes(std::span(first_places)));
  communicator_.together([&] { require(places_ == first_places, "the places of the ranks must be the same on all"); });

  for (int direction = 0; direction < directions; ++direction) {
    const int mu = direction / 2;
    Coord next = places_[communicator_.rank()];
    next[mu] = (next[mu] + (direction % 2 == 0 ? 1 : grid_[mu] - 1)) % grid_[mu];
    neighbours_.at(direction) = static_cast<int>(std::ranges::find(places_, next) - places_.begin());
  }
}

const Coord& RankGrid::place(int rank) const {
  require(rank >= 0 && rank < communicator_.size(), "there is no rank ", rank, " among ", communicator_.size());
  return places_[rank];
}

Box RankGrid::box(int rank) const {
  Box result{place(rank), box_extents_};
  for (int mu = 0; mu < 4; ++mu) {
    result.origin[mu] *= box_extents_[mu];
  }
  return result;
}

bool RankGrid::at_edge(int direction) const {
  const int mu = direction / 2;
  return places_[communicator_.rank()][mu] == (direction % 2 == 0 ? grid_[mu] - 1 : 0);
}

} // namespace kirac
