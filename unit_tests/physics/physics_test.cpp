#include "support/actions.hpp"

#include <numbers>

namespace kirac::test {
namespace {

TEST(Sources, AreUnitVectorsOnAPointOrAWall) {
  const Lattice lattice(uneven);
  const Array point = values(point_source(lattice, {3, 1, 0, 5}));
  const std::size_t site = lattice.order().lexicographic({3, 1, 0, 5});
  for (std::size_t column = 0; column < 12; ++column) {
    EXPECT_EQ(point[(column * lattice.volume() + site) * 12 + column], Number(1));
  }
  EXPECT_EQ(reference::dot(point, point), Number(12));
  EXPECT_THAT(time_slice_norm2(wall_source(lattice, 2, 5)), testing::ElementsAre(0, 0, 5 * 48, 0, 0, 0, 0, 0));
  EXPECT_THAT([&] { point_source(lattice, {0, 0, 2, 0}); }, refuses("(0, 0, 2, 0) is outside the 4x6x2x8 lattice"));
  EXPECT_THAT([&] { wall_source(lattice, 0, 13); }, refuses("not 13"));
}

/// C(t) of free Wilson quarks, from the propagator in momentum space.
std::vector<double> free_pion(const Coord& extents, double mass) {
  const reference::Gauge space{{extents.x, extents.y, extents.z, 1}, {}};
  std::vector<double> correlator(extents.t);
  for (int k = 0; k < space.volume() * extents.t; ++k) {
    const int t = k % extents.t;
    Matrix quark(4);
    for (int n = 0; n < extents.t; ++n) {
      const double energy = (2 * n + 1) * std::numbers::pi / extents.t;
      Matrix symbol(4, mass);
      for (int mu = 0; mu < 4; ++mu) {
        const double p = mu == 3 ? energy : 2 * std::numbers::pi * space.position(k / extents.t)[mu] / extents[mu];
        symbol = symbol + Matrix(4, 1 - std::cos(p)) + Number(0, std::sin(p)) * reference::gamma(mu);
      }
      quark = quark + std::polar(1.0 / extents.t, energy * t) * inverse(symbol);
    }
    correlator[t] += 3 * reference::dot(quark.entries(), quark.entries()).real() / space.volume();
  }
  return correlator;
}

TEST(Propagator, GivesTheFreePion) {
  const GaugeField unit{Lattice(uneven)};
  const Propagator quark = propagator(Wilson(unit, {.mass = 0.2}), point_source(unit.lattice(), {}));
  EXPECT_THAT(pion_correlator(quark), testing::Pointwise(testing::DoubleNear(1e-10), free_pion(uneven, 0.2)));
  EXPECT_EQ(quark.report.iterations.size(), 12);
  EXPECT_THAT([&] { midpoint_correlator(quark); }, refuses("only a domain-wall propagator"));
}

// The axial Ward identity, summed over the lattice, ties the source, the walls and the midpoint together:
// m sum C + sum J5q = Re sum <eta, q>.
TEST(Propagator, DomainWallFieldsObeyTheWardIdentity) {
  const GaugeField gauge = to_field(random_gauge(uneven, 1, 0.4));
  const auto source = random_field({.lattice = gauge.lattice(), .columns = 2}, 2);
  for (const char* action : {"shamir", "mobius"}) {
    const Propagator quark = propagator(make_action(action, gauge), source, {.tolerance = 1e-12});
    const std::vector<double> pion = pion_correlator(quark);
    const std::vector<double> midpoint = midpoint_correlator(quark);
    const double sum = 0.1 * std::reduce(pion.begin(), pion.end()) + std::reduce(midpoint.begin(), midpoint.end());
    EXPECT_NEAR(dot(source, quark.quark).real(), sum, 1e-10 * sum) << action;
    EXPECT_DOUBLE_EQ(residual_mass(quark)[3], midpoint[3] / pion[3]);
  }
}

TEST(Propagator, SolvesManyColumnsInUnequalBatches) {
  const reference::Gauge links = random_gauge({2, 2, 4, 4}, 1, 0.4);
  const Dirac<Double> dirac = make_action("wilson", to_field(links));
  const auto source = random_field(dirac.shape(25), 2);
  const Propagator quark = propagator(dirac, source, {.tolerance = 1e-12});
  EXPECT_EQ(quark.report.residuals.size(), 25);
  EXPECT_LT(distance(reference_matrix("wilson", links, values(quark.quark)), values(source)), 1e-11);
}

TEST(EffectiveMass, IsExactForACosh) {
  std::vector<double> correlator(10);
  for (int t = 0; t < 10; ++t) {
    correlator[t] = std::cosh(0.4 * (t - 5));
  }
  const std::vector<double> mass = effective_mass(correlator);
  EXPECT_TRUE(std::isnan(mass[0]));
  EXPECT_THAT(std::vector(mass.begin() + 1, mass.end()), testing::Each(testing::DoubleNear(0.4, 1e-13)));
}

double mean_plaquette(double beta, int sweeps) {
  const GaugeField gauge{Lattice({6, 6, 6, 8})};
  Heatbath heatbath(beta, 1, 2);
  double sum = 0;
  for (int sweep = -15; sweep < sweeps; ++sweep) {
    heatbath.sweep(gauge);
    sum += sweep >= 0 ? plaquette(gauge) : 0;
  }
  EXPECT_EQ(LinkField<Double>(gauge).format(), LinkFormat::reals12);
  return sum / sweeps;
}

// The bounds are five standard errors, plus the first term of each series that is left out.
TEST(Heatbath, FollowsTheStrongAndWeakCouplingSeries) {
  EXPECT_NEAR(mean_plaquette(0, 20), 0, 0.0027);
  EXPECT_NEAR(mean_plaquette(2, 20), 2.0 / 18 + 4.0 / 216 - 5 * 16.0 / 93312, 0.0029);
  EXPECT_NEAR(mean_plaquette(30, 20), 1 - 2.0 / 30 - 1.2208 / 900, 0.0006);
}

TEST(Heatbath, OverrelaxationMovesTheLinksButKeepsTheAction) {
  const reference::Gauge links = random_gauge(uneven, 1, 0.4);
  const GaugeField gauge = to_field(links);
  overrelax(gauge);
  EXPECT_NEAR(plaquette(gauge), reference::plaquette(links), 1e-14);
  EXPECT_GT(distance(to_host(gauge), links.links), 0.5);
}

// The value pins the random numbers: it must come out on every back end, SIMD width and number of threads.
TEST(Heatbath, ASeedFixesTheField) {
  const auto after_two_sweeps = [](std::uint64_t seed) {
    const GaugeField gauge{Lattice(uneven)};
    Heatbath heatbath(5.9, seed, 1);
    heatbath.sweep(gauge);
    heatbath.sweep(gauge);
    return plaquette(gauge);
  };
  EXPECT_NEAR(after_two_sweeps(7), 0.639792230659602, 1e-11);
  EXPECT_GT(std::abs(after_two_sweeps(7) - after_two_sweeps(7 + (std::uint64_t{1} << 40U))), 1e-6);
  EXPECT_THAT([] { Heatbath(-1, 0); }, refuses("beta"));
}

} // namespace
} // namespace kirac::test
