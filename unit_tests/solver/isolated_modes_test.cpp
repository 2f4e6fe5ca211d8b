// What keeps a solver from searching twice for a low mode that lies apart from the rest.

#include "solver/coefficients.hpp"
#include "solver/plateau.hpp"
#include "solver/strategy.hpp"
#include "support/fixtures.hpp"

namespace kirac::test {
namespace {

TEST(IsolatedModes, WeightsCancelTheirInversesInFloats) {
  for (int s = 0; s < max_inner_extent; ++s) {
    const double wanted = 1 + std::pow(0.8, s);
    const double weight = invertible_as_float(wanted);
    EXPECT_NEAR(weight, wanted, 0.01);
    EXPECT_NEAR(double{static_cast<float>(weight)} * static_cast<float>(1 / weight), 1, 1e-10) << s;
  }
}

// Each coefficient is off by more than 1e-8 as a float.
TEST(IsolatedModes, ProductsInSinglePrecisionHaveNoBias) {
  const Array numbers = random_array(100'000, 1);
  for (const double a : {0.1, -1.0 / 3, 7.3}) {
    double bias = 0;
    for (const Number z : numbers) {
      const Complex<float> x{static_cast<float>(z.real()), 0};
      bias += unbiased_product<Single>(a, x).re / (a * x.re) - 1;
    }
    EXPECT_NEAR(bias / static_cast<double>(numbers.size()), 0, 1e-9) << a;
  }
}

TEST(IsolatedModes, OfVeryLightDomainWallQuarksGetMoreDigits) {
  const GaugeField unit{Lattice({12, 12, 12, 24})};
  const Shamir light(unit, {.mass = 0.005, .ls = 2});
  const Width usual = on_gpu || lanes == 16 ? Width::half : Width::single;
  EXPECT_EQ(make_plan(light, {}).front().inner, Width::single);
  EXPECT_EQ(make_plan(light, {.inner = Width::half}).front().inner, Width::half);
  EXPECT_EQ(make_plan(light, {.tolerance = 1e-6}).front().inner, usual);
  EXPECT_EQ(make_plan(Shamir(unit, {.mass = 0.01, .ls = 2}), {}).front().inner, usual);
  EXPECT_EQ(make_plan(Shamir(unit, {.mass = 0.001, .ls = 2}), {}).front().inner, Width::full);
  const GaugeField small{Lattice(uneven)};
  EXPECT_EQ(make_plan(Shamir(small, {.mass = 0.005, .ls = 2}), {}).front().inner, Width::full);
  EXPECT_EQ(make_plan(Shamir(small, {.mass = 0.01, .ls = 2}), {}).front().inner, Width::single);
  EXPECT_EQ(make_plan(Shamir(small, {.mass = 0.02, .ls = 2}), {}).front().inner, usual);
}

TEST(IsolatedModes, OfDomainWallQuarksGetMoreDigitsOnMediumLatticesToo) {
  const auto first_inner = [](const GaugeField& gauge, double mass) {
    return make_plan(Shamir(gauge, {.mass = mass, .ls = 2}), {}).front().inner;
  };
  EXPECT_EQ(first_inner(GaugeField(Lattice({16, 16, 16, 16})), 0.005), Width::single);
  const GaugeField unit{Lattice({16, 16, 16, 32})};
  EXPECT_EQ(first_inner(unit, 0.002), Width::full);
  EXPECT_EQ(first_inner(unit, 0.003), Width::single);
  EXPECT_EQ(first_inner(unit, 0.01), on_gpu || lanes == 16 ? Width::half : Width::single);
  EXPECT_EQ(first_inner(GaugeField(Lattice({24, 24, 24, 32})), 0.001), Width::full);
}

TEST(IsolatedModes, KeepBicgstabOutOfSixteenBitsOnSmallLattices) {
  const auto first_inner = [](int t) {
    return make_plan(Wilson(GaugeField(Lattice({16, 16, 16, t})), {.mass = 0.1}), {}).front().inner;
  };
  EXPECT_EQ(first_inner(24), Width::single);
  EXPECT_EQ(first_inner(32), on_gpu || lanes == 16 ? Width::half : Width::single);
}

TEST(IsolatedModes, LeadBicgstabToDoubleAndThenToCgInTheMemoryOfItsStart) {
  const Wilson dirac(GaugeField(Lattice(uneven)), {.mass = 0.1});
  EXPECT_EQ(make_plan(dirac, {}), (Plan{{Method::bicgstab, Width::single},
                                        bicgstab_in_double,
                                        {Method::cg, Width::single},
                                        {Method::cg, Width::full}}));
  for (const Width inner : {Width::half, Width::single}) {
    EXPECT_LT(bicgstab_in_double.bytes(dirac, 1), (Strategy{Method::bicgstab, inner}.bytes(dirac, 1)));
  }
}

TEST(IsolatedModes, ThatStallBicgstabKeepCgInDoubleOnLargerLattices) {
  for (const int t : {4, 32}) {
    const Wilson dirac(GaugeField(Lattice({16, 16, 16, t})), {.mass = 0.1});
    EXPECT_THAT(make_plan(dirac, {}),
                testing::ElementsAre(testing::_, bicgstab_in_double, Strategy{Method::cg, Width::full}));
    EXPECT_THAT(make_plan(dirac, {.inner = Width::half}), testing::Contains(Strategy{Method::cg, Width::half}));
  }
}

/// The iteration at which a solve on length^4 sites is on a plateau, or 0 for never.
int plateau_at(double length, int between_looks, const std::function<double(int)>& digits, double start = 1) {
  Plateau plateau(std::pow(length, 4), start);
  for (int k = between_looks; k < 5000; k += between_looks) {
    if (plateau.reached({0, 1, k, start * std::pow(10, -digits(k))})) {
      return k;
    }
  }
  return 0;
}

TEST(IsolatedModes, ShowAsAnEarlyPlateauOfTheBestResidual) {
  const auto level_from = [](int start) { return [=](int k) { return 0.02 * std::min(k, start); }; };
  for (const int between_looks : {1, 8}) {
    EXPECT_NEAR(plateau_at(20, between_looks, level_from(100)), 155, 8);
    EXPECT_EQ(plateau_at(20, between_looks, level_from(200)), 0);
    // The second of these is high enough to count, but too late.
    EXPECT_NEAR(plateau_at(20, between_looks, [](int k) { return 0.01 * std::min(k, 100); }), 141, 4);
    EXPECT_EQ(plateau_at(20, between_looks, [](int k) { return 0.01 * std::min(k, 210); }), 0);
    EXPECT_EQ(plateau_at(20, between_looks, [](int k) { return 0.02 * k - (k % 32 < 16 ? 3 : 0); }), 0);
  }
}

TEST(IsolatedModes, HoldMoreOfTheFirstResidualThanALowPlateauDoes) {
  for (const double start : {1.0, 1e-4}) {
    EXPECT_GT(plateau_at(20, 1, [](int) { return 3; }, start), 0);
    EXPECT_EQ(plateau_at(20, 1, [](int) { return 4; }, start), 0);
  }
}

TEST(IsolatedModes, CanBeWatchedForAsLongAsTheyWouldComeBack) {
  const auto shows = [](double digits) {
    Plateau plateau(160'000, 1);
    plateau.watch_until(Plateau::matters_above(Width::half, 1e-10));
    bool reached = false;
    for (int k = 8; k < 1000 && !reached; k += 8) {
      reached = plateau.reached({0, 1, k, std::pow(10, -std::min(0.01 * k, digits))});
    }
    return reached;
  };
  EXPECT_TRUE(shows(4.5));
  EXPECT_FALSE(shows(5.5));
}

TEST(IsolatedModes, AllowARestartOnlyWhileItWastesLittle) {
  Plateau plateau(160'000, 1);
  EXPECT_TRUE(plateau.allows_restart(240));
  plateau.watch_until(1e-5);
  EXPECT_TRUE(plateau.allows_restart(150));
  EXPECT_FALSE(plateau.allows_restart(151));
}

TEST(IsolatedModes, AreNotWhatSlowsALightQuarkOnALargeLattice) {
  const auto slow = [](int k) { return 0.001 * k; };
  EXPECT_EQ(plateau_at(64, 2, slow), 0);
  EXPECT_GT(plateau_at(16, 2, slow), 0);
}

} // namespace
} // namespace kirac::test
