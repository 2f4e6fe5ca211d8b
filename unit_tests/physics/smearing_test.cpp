#include "support/fixtures.hpp"

namespace kirac::test {
namespace {

Number trace(const Matrix& m) { return m(0, 0) + m(1, 1) + m(2, 2); }

/// The paths of three steps from x to x + mu.
Matrix staples(const reference::Gauge& links, int site, int mu, int axes) {
  Matrix sum(3);
  for (int nu = 0; nu < axes; ++nu) {
    for (const int side : {1, -1}) {
      sum = nu == mu ? sum : sum + links.path(site, {{nu, side}, {mu, 1}, {nu, -side}});
    }
  }
  return sum;
}

reference::Gauge stout_step(const reference::Gauge& links, double rho, int axes) {
  reference::Gauge result = links;
  for (int k = 0; k < axes * links.volume(); ++k) {
    const Matrix u = links.link(k / axes, k % axes);
    const Matrix omega = rho * (staples(links, k / axes, k % axes, axes) * adjoint(u));
    Matrix x = 0.5 * (omega + -1.0 * adjoint(omega));
    x = x + Matrix(3, -trace(x) / 3.0);
    Matrix exponential(3, 1);
    for (int n = 50; n > 0; --n) {
      exponential = Matrix(3, 1) + (1.0 / n) * (x * exponential);
    }
    result.set_link(k / axes, k % axes, exponential * u);
  }
  return result;
}

TEST(StoutSmearing, MatchesItsDefinition) {
  for (const auto& [spread, rho] : {std::pair{0.4, 0.12}, {1e3, 1}, {0, 0.1}}) {
    const reference::Gauge links = random_gauge(uneven, 1, spread);
    const GaugeField gauge = to_field(links);
    EXPECT_LT(distance(to_host(stout_smeared(gauge, rho, 2)), stout_step(stout_step(links, rho, 4), rho, 4).links),
              1e-13);
    EXPECT_LT(distance(to_host(stout_smeared(gauge, rho, 1, Smear::spatial)), stout_step(links, rho, 3).links), 1e-13);
    EXPECT_EQ(to_host(gauge), links.links);
  }
  EXPECT_THAT([] { stout_smeared(GaugeField(Lattice(uneven)), -0.1, 1); }, refuses("rho must be between 0 and 1"));
}

// V is the projection of W if it is in SU(3), and V^dag W is a phase times a positive matrix.
TEST(ApeSmearing, ProjectsTheSumOfLinkAndStaples) {
  for (const auto& [spread, axes] : {std::pair{0.4, 3}, {1e3, 4}}) {
    const reference::Gauge links = random_gauge(uneven, 1, spread);
    const GaugeField result = ape_smeared(to_field(links), 0.7, 1, axes == 3 ? Smear::spatial : Smear::all);
    EXPECT_EQ(LinkField<Double>(result).format(), LinkFormat::reals12);
    const reference::Gauge smeared{links.extents, to_host(result)};
    for (int k = 0; k < 4 * links.volume(); ++k) {
      const Matrix u = links.link(k / 4, k % 4);
      const Matrix w = k % 4 < axes ? 0.3 * u + (0.35 / (axes - 1)) * staples(links, k / 4, k % 4, axes) : u;
      Matrix h = adjoint(smeared.link(k / 4, k % 4)) * w;
      ASSERT_LE(std::abs(std::arg(trace(h))), 1.05);
      h = (std::abs(trace(h)) / trace(h)) * h;
      ASSERT_LT(distance(h.entries(), adjoint(h).entries()), 1e-12);
      ASSERT_GT(std::min({h(0, 0).real(), (h(0, 0) * h(1, 1) - h(0, 1) * h(1, 0)).real(), inverse(h)(2, 2).real()}), 0);
    }
  }
}

TEST(LinkSmearing, LeavesTheZeroLinksOfOpenBoundaries) {
  reference::Gauge links = random_gauge(uneven, 1, 0.4);
  const std::ptrdiff_t last_slice = 9 * links.volume() / uneven.t;
  std::fill_n(links.links.rbegin(), last_slice, 0);
  for (const GaugeField& smeared : {stout_smeared(to_field(links), 0.1, 3), ape_smeared(to_field(links), 0.5, 3)}) {
    const Array entries = to_host(smeared);
    EXPECT_THAT(Array(entries.end() - last_slice, entries.end()), testing::Each(Number(0)));
    EXPECT_GT(plaquette(smeared), reference::plaquette(links));
  }
}

TEST(GaussianSmearing, MatchesItsDefinition) {
  const reference::Gauge links = random_gauge(uneven, 1);
  const GaugeField gauge = to_field(links);
  const auto field = random_field({.lattice = gauge.lattice()}, 2);
  Array expected = values(field);
  for (int step = 0; step < 3; ++step) {
    const Array before = expected;
    for (int k = 0; k < 12 * links.volume(); ++k) {
      expected[k] *= 1 - 6 * 0.12;
      for (int side = 0; side < 6; ++side) {
        const Matrix u = links.path(k / 12, {{side / 2, 1 - side % 2 * 2}});
        const int first = 12 * links.shifted(k / 12, side / 2, 1 - side % 2 * 2) + k % 12 / 3 * 3;
        expected[k] +=
            0.12 * (u(k % 3, 0) * before[first] + u(k % 3, 1) * before[first + 1] + u(k % 3, 2) * before[first + 2]);
      }
    }
  }
  gaussian_smear(field, gauge, 1.2, 3);
  EXPECT_LT(distance(values(field), expected), 1e-13);
  EXPECT_THAT([&] { gaussian_smear(field, gauge, 1, 0); }, refuses("at least one step"));
}

} // namespace
} // namespace kirac::test
