#include "support/fixtures.hpp"

#include <numbers>

namespace kirac::test {
namespace {

Matrix gamma_of(int channel) {
  Matrix product(4, 1);
  for (int mu = 0; mu < 4; ++mu) {
    product = (channel >> mu & 1) != 0 ? product * reference::gamma(mu) : product;
  }
  return product;
}

TEST(Mesons, MatchTheirDefinitionInEveryChannel) {
  const Shape shape{.lattice = Lattice({4, 6, 2, 4}), .columns = 12};
  const reference::Gauge geometry{{4, 6, 2, 4}, {}};
  const std::array fields{random_array(12 * shape.vectors(), 1), random_array(12 * shape.vectors(), 2)};
  const auto spin_matrix = [&](int field, int site, int colours) {
    Matrix s(4);
    for (int k = 0; k < 16; ++k) {
      const int column = 3 * (k % 4) + colours % 3;
      s(k / 4, k % 4) = fields.at(field)[12 * (column * geometry.volume() + site) + 3 * (k / 4) + colours / 3];
    }
    return s;
  };
  const std::vector<Momentum> momenta{{0, 0, 0}, {1, -2, 3}};
  const auto result = meson_correlators(to_field(shape, fields[0]), to_field(shape, fields[1]), momenta, {1, 2, 0, 3});
  for (int k = 0; k < 2 * meson_channels; ++k) {
    const Momentum p = momenta[k % 2];
    const Matrix gamma = gamma_of(k / 2);
    Array expected(4);
    for (int term = 0; term < 9 * geometry.volume(); ++term) {
      const auto [x, y, z, t] = geometry.position(term / 9);
      const Matrix left = gamma_of(15) * gamma * spin_matrix(0, term / 9, term % 9) * adjoint(gamma) * gamma_of(15);
      const double angle = 2 * std::numbers::pi * (p[0] * (x - 1) / 4.0 + p[1] * (y - 2) / 6.0 + p[2] * z / 2.0);
      expected[t] +=
          std::polar(1.0, -angle) * reference::dot(spin_matrix(1, term / 9, term % 9).entries(), left.entries());
    }
    EXPECT_LT(distance(result[k % 2].at(k / 2), expected), 1e-13) << channel_name(k / 2);
  }
  const auto one = point_source(shape.lattice, {}, 1);
  EXPECT_THAT([&] { meson_correlators(one, one); }, refuses("12 columns"));
}

TEST(Z2Source, IsAWallOfFourEquallyLikelyValues) {
  const Lattice lattice({12, 12, 12, 2});
  const Array noise = values(z2_source(lattice, 1, 5, 2));
  const Array wall = values(wall_source(lattice, 1, 2));
  std::map<std::pair<bool, bool>, int> counts;
  for (std::size_t k = 0; k < noise.size() / 2; ++k) {
    ASSERT_NEAR(std::abs(noise[k].real()), wall[k].real() / std::numbers::sqrt2, 1e-15);
    ASSERT_EQ(std::abs(noise[k].imag()), std::abs(noise[k].real()));
    if (wall[k] != 0.0) {
      ASSERT_EQ(noise[k], noise[k + 1 + noise.size() / 2]);
      ++counts[{noise[k].real() > 0, noise[k].imag() > 0}];
    }
  }
  EXPECT_THAT(counts,
              testing::AllOf(testing::SizeIs(4), testing::Each(testing::Pair(testing::_, testing::Gt(432 - 5 * 18)))));
  EXPECT_NE(values(z2_source(lattice, 1, 6, 2)), noise);
}

} // namespace
} // namespace kirac::test
