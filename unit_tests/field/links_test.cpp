#include "support/fixtures.hpp"

#include <numbers>

namespace kirac::test {
namespace {

template <class P>
class Links : public testing::Test {};

TYPED_TEST_SUITE(Links, Precisions, );

/// Links at which a compression could divide by zero or pick the wrong branch.
std::vector<Matrix> special_links() {
  std::mt19937 random(1);
  const Number centre = std::polar(1.0, 2 * std::numbers::pi / 3);
  const Number i(0, 1);
  std::vector<Matrix> links{Matrix(3, 1), Matrix(3, centre), Matrix(3, std::conj(centre))};
  for (const Array& entries :
       {Array{-1, 0, 0, 0, -1, 0, 0, 0, 1}, Array{i, 0, 0, 0, i, 0, 0, 0, -1}, Array{1, 0, 0, 0, -1, 0, 0, 0, -1},
        Array{0, 1, 0, 0, 0, 1, 1, 0, 0}, Array{0, 0, 1, 1, 0, 0, 0, 1, 0}, Array{0, -1, 0, -1, 0, 0, 0, 0, -1}}) {
    links.emplace_back(3, entries.data());
  }
  for (std::size_t k = 0, exact = links.size(); k < exact; ++k) {
    for (const double spread : {1e-12, 1e-7, 1e-3}) {
      links.push_back(links[k] * random_su3(random, spread));
    }
  }
  return links;
}

TYPED_TEST(Links, EveryFormatGivesBackRandomAndSpecialLinks) {
  reference::Gauge links = random_gauge(uneven, 1);
  int site = 0;
  for (const Matrix& u : special_links()) {
    links.set_link(site++, 2, u);
  }
  for (const LinkFormat format : {LinkFormat::reals18, LinkFormat::reals12, LinkFormat::reals8}) {
    const LinkField<TypeParam> field(to_field(links), format);
    EXPECT_EQ(field.format(), format);
    EXPECT_LT(distance(to_host(field.expanded()), links.links), tolerance<TypeParam>) << static_cast<int>(format);
  }
}

TYPED_TEST(Links, AreCompressedOnlyIfThatChangesNothing) {
  reference::Gauge links = random_gauge(uneven, 1);
  EXPECT_EQ(LinkField<TypeParam>(to_field(links)).format(), LinkFormat::reals12);
  for (const Number factor : {Number(0), Number(1.7), std::polar(1.0, 0.01), Number(1 + 1000 * TypeParam::epsilon)}) {
    reference::Gauge changed = links;
    changed.set_link(77, 3, factor * links.link(77, 3));
    const GaugeField gauge = to_field(changed);
    EXPECT_LT(distance(to_host(LinkField<TypeParam>(gauge).expanded()), changed.links), tolerance<TypeParam>);
    EXPECT_THAT([&] { LinkField<TypeParam>(gauge, LinkFormat::reals8); }, refuses("not in SU(3)"));
  }
  links.links[100] = std::nan("");
  EXPECT_THAT([&] { LinkField<TypeParam>{to_field(links)}; }, refuses("not finite"));
}

TEST(Gauge, StartsAsTheUnitFieldAndKeepsWhatItIsGiven) {
  const GaugeField gauge{Lattice(uneven)};
  EXPECT_EQ(plaquette(gauge), 1);
  EXPECT_EQ(link_trace(gauge), 1);
  const reference::Gauge links = random_gauge(uneven, 1);
  from_host(gauge, links.links);
  EXPECT_EQ(to_host(gauge), links.links);
}

TEST(Gauge, TilesPeriodically) {
  const reference::Gauge small = random_gauge({2, 4, 2, 2}, 1);
  const reference::Gauge large{{6, 4, 4, 2}, to_host(tile(to_field(small), {6, 4, 4, 2}))};
  for (int site = 0; site < large.volume(); ++site) {
    const auto [x, y, z, t] = large.position(site);
    ASSERT_EQ(large.link(site, site % 4).entries(),
              small.link(x % 2 + 2 * (y + 4 * (z % 2 + 2 * t)), site % 4).entries());
  }
  EXPECT_THAT([&] { tile(to_field(small), {2, 6, 2, 2}); }, refuses("cannot tile a 2x4x2x2 field to 2x6x2x2"));
}

} // namespace
} // namespace kirac::test
