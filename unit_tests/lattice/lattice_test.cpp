#include "support/fixtures.hpp"

#include <set>

namespace kirac::test {
namespace {

class EveryLattice : public testing::TestWithParam<Coord> {};

INSTANTIATE_TEST_SUITE_P(Lattice, EveryLattice,
                         testing::Values(Coord{2, 2, 2, 2}, Coord{4, 4, 4, 4}, Coord{6, 6, 6, 6}, Coord{6, 4, 4, 10},
                                         Coord{4, 6, 2, 8}, Coord{2, 8, 12, 2}, Coord{8, 4, 4, 6}),
                         [](const auto& lattice) { return join(lattice.param); });

TEST_P(EveryLattice, SitesAndPositionsCorrespond) {
  const SiteOrder order(GetParam());
  std::set<std::int64_t> seen;
  for (const Parity parity : {Parity::even, Parity::odd}) {
    for (int x_cb = 0; x_cb < order.sites_per_parity(); ++x_cb) {
      const Coord at = order.position({parity, x_cb});
      ASSERT_EQ((at.x + at.y + at.z + at.t) % 2, static_cast<int>(parity));
      ASSERT_EQ(order.site(at).x_cb, x_cb);
      ASSERT_EQ(order.site(at).parity, parity);
      seen.insert(order.lexicographic(at));
    }
  }
  EXPECT_EQ(std::ssize(seen), order.box().volume());
  EXPECT_EQ(*seen.rbegin(), order.box().volume() - 1);
  EXPECT_GE(order.pack_size(), std::min(lanes, 8));
}

TEST_P(EveryLattice, HopAndPlaquetteFindTheirNeighbours) {
  const reference::Gauge links = random_gauge(GetParam(), 1);
  const GaugeField gauge = to_field(links);
  const Boundary boundary{2, -3, 0.5, -1};
  const auto in = random_field({.lattice = gauge.lattice()}, 2);
  EXPECT_LT(distance(values(Hop<Double>{LinkField<Double>(gauge), boundary} * in),
                     reference::hop(links, boundary, values(in))),
            tolerance<Double>);
  EXPECT_NEAR(plaquette(gauge), reference::plaquette(links), 1e-14);
}

TEST(Lattice, RefusesExtentsThatAreOddEmptyOrHuge) {
  EXPECT_THAT([] { Lattice({4, 4, 5, 4}); }, refuses("even and positive, but are 4x4x5x4"));
  EXPECT_THAT([] { Lattice({4, 0, 4, 4}); }, refuses("4x0x4x4"));
  EXPECT_THAT([] { Lattice({-4, 4, 4, 4}); }, refuses("-4x4x4x4"));
  EXPECT_THAT([] { Lattice({65536, 65536, 65536, 65536}); }, refuses("too large"));
}

TEST(Lattice, IndexesMoreThanTwoBillionSites) {
  const SiteOrder order({192, 192, 192, 384});
  const Coord last{191, 191, 191, 383};
  EXPECT_EQ(order.lexicographic(last), std::int64_t{192} * 192 * 192 * 384 - 1);
  EXPECT_EQ(order.position(order.site(last)), last);

  const int items = order.packs_per_parity();
  const Words<double, 2> words{nullptr, items, std::int64_t{24} * order.sites_per_parity(), 24};
  EXPECT_EQ(words.index(Parity::odd, items - 1, lanes - 1, 23), 24 * order.box().volume() - 1);
}

} // namespace
} // namespace kirac::test
