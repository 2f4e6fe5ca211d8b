#include "ranks/split.hpp"

namespace kirac::test {
namespace {

TEST(RankGrids, HaveEvenBoxesAndTheLeastSurfaceFirst) {
  EXPECT_THAT(fitting_grids({8, 8, 8, 16}, 2),
              testing::ElementsAre(Coord{1, 1, 1, 2}, Coord{1, 1, 2, 1}, Coord{1, 2, 1, 1}, Coord{2, 1, 1, 1}));
  EXPECT_THAT(fitting_grids({4, 6, 2, 10}, 3), testing::ElementsAre(Coord{1, 3, 1, 1}));
  EXPECT_THAT(fitting_grids({6, 6, 6, 6}, 2), testing::IsEmpty());
  EXPECT_EQ(fitting_grids({64, 8, 8, 8}, 4).front(), (Coord{4, 1, 1, 1}));
  EXPECT_EQ(fitting_grids({48, 48, 48, 96}, 512).front(), (Coord{4, 4, 4, 8}));
}

TEST(SplitLattice, PutsEverySiteOnOneRankAndTheInteriorFirst) {
  for (const Coord& box : {Coord{2, 2, 2, 2}, Coord{12, 8, 8, 8}, Coord{10, 6, 8, 10}}) {
    for (const Lattice& lattice : split_lattices(box)) {
      SCOPED_TRACE(describe(lattice));
      const SiteOrder& order = lattice.order();
      std::int64_t index_sum = 0;
      int wrong = 0;
      for (int k = 0; k < box.x * box.y * box.z * box.t; ++k) {
        const Coord at = lattice.box().position(k);
        const Site site = order.site(at);
        index_sum += order.lexicographic(at);
        wrong += order.position(site) == at && site.x_cb < order.sites_per_parity() ? 0 : 1;
        for (int mu = 0; mu < 4; ++mu) {
          const bool on_face = at[mu] % box[mu] == 0 || at[mu] % box[mu] == box[mu] - 1;
          wrong += lattice.ranks().halos().at(mu) && on_face && order.pack(site.x_cb) < order.interior_packs() ? 1 : 0;
        }
      }
      EXPECT_EQ(wrong, 0);
      EXPECT_EQ(lattice.communicator().combine(Combine::sum, static_cast<double>(index_sum)),
                lattice.volume() * (lattice.volume() - 1) / 2);
      EXPECT_TRUE(box.x != 12 || order.interior_packs() > 0);
    }
  }
}

TEST(SplitLattice, RefusesAGridThatDoesNotFitAndListsThoseThatDo) {
  const int size = Communicator().size();
  const std::string fitting = join("these grids fit: 1x", size, "x1x1");
  EXPECT_THAT([&] { Lattice({2, 2 * size, 2, 2}, {.grid = Coord{1, 1, 1, size + 1}}); }, refuses(fitting));
  EXPECT_THAT([&] { Lattice({2, 2 * size, 2, 2}, {.grid = Coord{0, -1, 1, 1}}); }, refuses(fitting));
  if (size > 1) {
    EXPECT_THAT([&] { Lattice({2, 2 * size, 2, 10}, {.grid = Coord{1, 1, 1, size}}); }, refuses(fitting));
    EXPECT_THAT([] { Lattice({2, 2, 2, 10}); }, refuses(join("no grid of ", size, " ranks fits. With 1, these")));
    EXPECT_THAT([] { Lattice({24, 2, 2, is_last_rank() ? 2 : 4}); }, refuses("must be the same on all ranks"));
  }
}

TEST(SplitLattice, FollowsTheCallersPlaces) {
  const int size = Communicator().size();
  const Coord extents{2, 4, 2 * size, 2};
  const Coord grid{1, 1, size, 1};
  const Lattice lattice(extents, {.grid = grid, .place = [=](int rank) { return Coord{0, 0, size - 1 - rank, 0}; }});
  EXPECT_EQ(lattice.box().origin.z, 2 * (size - 1 - lattice.communicator().rank()));
  const auto hopped = [](const Lattice& on) {
    return values(Hop<Double>{LinkField<Double>(smooth_gauge(on)), {1, 1, -1, 1}} * noise({on}));
  };
  EXPECT_LT(distance(hopped(lattice), own_part(hopped(whole(lattice)), lattice)), tolerance<Double>);

  EXPECT_THAT([&] { Lattice(extents, {.grid = grid, .place = [](int) { return Coord{1}; }}); }, refuses("is outside"));
  EXPECT_THAT([&] { Lattice(extents, {.place = [](int) { return Coord{}; }}); }, refuses("needs a rank grid"));
  if (size > 1) {
    EXPECT_THAT([&] { Lattice(extents, {.grid = grid, .place = [](int) { return Coord{}; }}); }, refuses("is taken"));
    EXPECT_THAT([&] { copy(noise({lattice}), noise({Lattice(extents)})); }, refuses("has the shape"));
  }
}

TEST(SplitRuntime, LeavesRunningWhatItDidNotStart) {
  const int size = Communicator().size();
  {
    const Runtime inner;
  }
  EXPECT_TRUE(Kokkos::is_initialized());
  EXPECT_EQ(Communicator().combine(Combine::sum, 1), size);
}

#ifdef KIRAC_USE_MPI
TEST(SplitLattice, UsesTheCallersCommunicator) {
  const Communicator world;
  if (world.size() == 1) {
    EXPECT_THAT([] { Communicator{MPI_COMM_NULL}; }, testing::Throws<Error>());
    return;
  }
  // Two groups work on fields of their own at the same time.
  const int group = world.rank() % 2;
  MPI_Comm part = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, group, -world.rank(), &part);
  const Communicator ranks(part);
  MPI_Comm_free(&part);
  EXPECT_EQ(ranks.size(), (world.size() + 1 - group) / 2);
  const Lattice lattice({2, 2, 4, 4 + 4 * group}, {ranks});
  EXPECT_NEAR(plaquette(smooth_gauge(lattice)), plaquette(smooth_gauge(whole(lattice))), 1e-14);
}
#endif

} // namespace
} // namespace kirac::test
