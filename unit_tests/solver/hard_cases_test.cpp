// Solves on which other solvers have stalled, or have called a wrong answer converged.

#include "solver/attempt.hpp"
#include "support/actions.hpp"

namespace kirac::test {
namespace {

double residual_of(const reference::Gauge& links, const CloverParameters& p, const SpinorField<Double>& x,
                   const SpinorField<Double>& b) {
  return relative_residual(values(b), reference_matrix(links, p, values(x)));
}

class HardSolve : public testing::Test {
protected:
  SolveReport expect_solved(const CloverParameters& p, const SolveOptions& options = {}) const {
    SolveReport report = solve(Clover(to_field(links), p), x, b, options);
    EXPECT_LE(residual_of(links, p, x, b), options.tolerance);
    return report;
  }

  reference::Gauge links = random_gauge(uneven, 1, 0.4);
  SpinorField<Double> b = point_source(Lattice(uneven), {1, 2, 0, 3}, 1);
  SpinorField<Double> x{b.shape()};
};

// All 16-bit links share a step, so one huge link wipes out the others.
TEST_F(HardSolve, APrecisionThatIsTooLowIsRaised) {
  links.set_link(0, 0, 1e5 * links.link(0, 0));
  const SolveReport report = expect_solved({.mass = 0.1, .csw = 0}, {.tolerance = 1e-9, .inner = Width::half});
  EXPECT_NE(report.inner, Width::half);
}

TEST_F(HardSolve, AMassBeyondTheRangeOfFloatsIsSolvedInDouble) { expect_solved({.mass = 1e50, .csw = 1}); }

TEST_F(HardSolve, BicgstabTakesAPointSourceAndHandsOverPastTheCriticalMass) {
  EXPECT_EQ(expect_solved({.mass = 0.1, .csw = 0}).method, Method::bicgstab);
  EXPECT_EQ(expect_solved({.mass = -2.5, .csw = 0}, {.max_iterations = 6000}).method, Method::cg);
  links = random_gauge(uneven, 1, 0);
  EXPECT_EQ(expect_solved({.mass = 0.01, .csw = 0}).method, Method::bicgstab);
}

// Past the critical mass, BiCGStab's first steps raise the residual.
TEST_F(HardSolve, AFailureWithoutProgressLeavesNothingOfAnEarlierSolution) {
  expect_solved({.mass = 0.1, .csw = 0});
  const Clover dirac(to_field(links), {.mass = -3.5, .csw = 0});
  EXPECT_THAT([&] { solve(dirac, x, b, {.max_iterations = 1}); }, refuses("iteration limit"));
  EXPECT_EQ(norm2(x), 0);
}

TEST_F(HardSolve, LinksOutsideSu3AreTakenAsGiven) {
  const reference::Gauge unitary = links;
  const std::vector<std::function<Matrix(int, const Matrix&)>> changes{
      [&](int k, const Matrix& u) { return 0.9 * u + 0.1 * unitary.link(k / 4, (k + 1) % 4); },
      [](int k, const Matrix& u) { return std::polar(1.0, 0.1 * (k % 4)) * u; },
      [&](int k, const Matrix& u) { return k % 4 == 3 && unitary.position(k / 4)[3] == 7 ? Matrix(3) : u; },
      [](int k, const Matrix& u) { return (1 + 3e-8 * (k % 3)) * u; }};
  for (const auto& change : changes) {
    for (int k = 0; k < 4 * links.volume(); ++k) {
      links.set_link(k / 4, k % 4, change(k, unitary.link(k / 4, k % 4)));
    }
    expect_solved({.mass = 0.1, .csw = 1}, {.tolerance = 1e-13});
  }
}

// openQCD's files have no links across the end of time. The second cF makes the blocks next to the ends negative.
TEST_F(HardSolve, OpenBoundariesConvergeOnARoughFieldAtALargeCsw) {
  links = random_gauge(uneven, 1);
  std::fill_n(links.links.rbegin(), 9 * links.volume() / uneven.t, 0);
  for (const double cf : {1.0, -7.0}) {
    const Clover dirac(to_field(links), {.mass = -0.3, .csw = 2, .open = OpenBoundary{cf}});
    solve(dirac, x, b);
    const SpinorField<Double> product(b.shape());
    dirac.apply(product, x);
    EXPECT_LE(relative_residual(values(b), values(product)), 1e-10);
  }
}

TEST_F(HardSolve, LiveSolversKeepApartAndIgnoreLaterChangesToTheField) {
  const GaugeField gauge = to_field(links);
  const Dirac<Double> clover = make_action("clover", gauge);
  const Dirac<Double> wilson = make_action("wilson", gauge);
  const auto solution = [&](DiracSolver&& solver) {
    solver.solve(x, b);
    return values(x);
  };
  const std::array fresh{solution(DiracSolver(clover)), solution(DiracSolver(wilson))};
  from_host(gauge, random_gauge(uneven, 9).links);
  std::array solvers{DiracSolver(clover), DiracSolver(wilson)};
  for (const int k : {0, 1, 0, 1}) {
    solvers.at(k).solve(x, b);
    EXPECT_EQ(values(x), fresh.at(k));
  }
}

GaugeField thermalised(const Coord& extents = {4, 4, 4, 4}, Heatbath heatbath = {5.7, 1, 1}, int sweeps = 20) {
  GaugeField gauge{Lattice(extents)};
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    heatbath.sweep(gauge);
  }
  return gauge;
}

/// Returns the default solve for a point source at the origin.
Propagator expect_few_more_iterations(const Dirac<Double>& dirac) {
  const auto source = point_source(dirac.lattice(), {}, 1);
  Propagator result = propagator(dirac, source);
  EXPECT_LE(result.report.iterations[0], 1.3 * propagator(dirac, source, {.inner = Width::full}).report.iterations[0]);
  return result;
}

// On this small lattice the first two default to double, and the third to single.
TEST(LightQuarks, OfDomainWallActionsTakeFewMoreIterationsInTheDefaultPrecision) {
  const GaugeField gauge = thermalised();
  for (const Mobius& dirac :
       {Mobius(gauge, {.mass = 0.001, .ls = 24}), Mobius(Shamir(gauge, {.mass = 0.005, .ls = 12})),
        Mobius(gauge, {.mass = 0.01, .ls = 12})}) {
    expect_few_more_iterations(dirac);
  }
}

// With one precision less, these take about 1.4 times the iterations of double.
TEST(LargeSolve, OfLightDomainWallQuarksTakesFewMoreIterationsInTheDefaultPrecision) {
  if (!on_gpu) {
    GTEST_SKIP() << "it takes many minutes on a CPU";
  }
  expect_few_more_iterations(Shamir(thermalised({16, 16, 16, 16}, {6.0, 603}, 100), {.mass = 0.005, .ls = 12}));
  expect_few_more_iterations(Mobius(thermalised({16, 16, 16, 32}, {6.0, 512}, 100), {.mass = 0.001, .ls = 24}));
}

// From kappa = 0.15 on, a solve that stays in single precision takes twice the iterations of double.
TEST(LightQuarks, OfTheCloverActionTakeFewMoreIterationsUpToTheCriticalKappaAndBeyond) {
  const reference::Gauge links{{4, 4, 4, 4}, to_host(thermalised())};
  const auto b = point_source(Lattice({4, 4, 4, 4}), {}, 1);
  for (const double kappa : {0.14, 0.145, 0.15, 0.16, 0.18}) {
    const CloverParameters p{.mass = mass_from_kappa(kappa), .csw = 1.57};
    SCOPED_TRACE(kappa);
    const Propagator result = expect_few_more_iterations(Clover(to_field(links), p));
    EXPECT_LE(residual_of(links, p, result.quark, b), 1e-10);
  }
}

TEST(LightQuarks, GoOnInDoubleOnlyIfThatSavesASearchAndTheCallerLeavesItOpen) {
  const GaugeField gauge = thermalised();
  const Clover dirac(gauge, {.mass = mass_from_kappa(0.15), .csw = 1.57});
  const auto b = point_source(gauge.lattice(), {}, 3);
  const SpinorField<Double> x(b.shape());
  DiracSolver solver(dirac, {}, 3);
  const SolveReport report = solver.solve(x, b);
  EXPECT_EQ(report.method, Method::bicgstab);
  EXPECT_EQ(report.inner, Width::full);
  EXPECT_EQ(solver.solve(x, b).iterations, report.iterations);
  EXPECT_EQ(solve(dirac, x, b, {.inner = Width::single}).inner, Width::single);
  EXPECT_NE(solve(dirac, x, b, {.tolerance = 1e-4}).inner, Width::full);
  EXPECT_NE(solve(dirac, x, b, {.use_guess = true}).inner, Width::full);
  EXPECT_NE(solve(Clover(gauge, {.mass = 0.5, .csw = 1.57}), x, b).inner, Width::full);
}

/// A solve that restarts must differ from one in double only by the iterations before the restart.
void expect_restart_in_double(const GaugeField& gauge, double kappa, double csw = 1.57) {
  const Clover dirac(gauge, {.mass = mass_from_kappa(kappa), .csw = csw});
  const auto b = point_source(gauge.lattice(), {}, 1);
  const Propagator restarted = propagator(dirac, b);
  const Propagator in_double = propagator(dirac, b, {.inner = Width::full});
  EXPECT_EQ(values(restarted.quark), values(in_double.quark));
  EXPECT_GT(restarted.report.iterations[0], in_double.report.iterations[0]);
  EXPECT_LE(restarted.report.iterations[0], 1.3 * in_double.report.iterations[0]);
}

TEST(LightQuarks, RepeatTheSolveInDoubleAfterAPlateau) { expect_restart_in_double(thermalised(), 0.15); }

TEST(LargeSolve, RepeatsTheSolveInDoubleAfterAPlateau) {
  expect_restart_in_double(tile(thermalised(), {8, 8, 8, 20}), 0.145);
}

TEST(LightQuarks, PassFromOnePrecisionToAnotherWithoutLosingTheSearch) {
  constexpr int columns = 3;
  const Clover dirac(thermalised(), {.mass = mass_from_kappa(0.14), .csw = 1.57});
  const auto b = random_field(dirac.shape(columns).on(Parity::odd), 1);
  const auto iterations = [&](int turn, bool hand_over) {
    const SpinorField<Double> x(b.shape());
    SolveOptions options;
    Course course(x, b, options);
    std::optional<Handover> handover;
    for (int k = 0; k < 200 && !course.all_pass(); ++k) {
      Attempt attempt(dirac, {Method::bicgstab, k % 2 == 0 ? Width::full : Width::half}, SchurForm::symmetric,
                      Parity::odd, columns, [](const SpinorField<Double>& residual) { return residual; });
      options.max_iterations = (k + 1) * turn;
      attempt.updates().solve(x, b, course, true, std::nullopt, hand_over ? handover : std::nullopt);
      handover = attempt.updates().suspend(SpinorField<Double>(b.shape()));
    }
    EXPECT_TRUE(course.all_pass());
    return std::ranges::max(course.iterations);
  };
  const int in_double = iterations(1000, false);
  EXPECT_LE(iterations(8, true), 1.3 * in_double);
  EXPECT_GT(iterations(8, false), 1.5 * in_double);
}

// The plateau of this solve is late and low. If it stays in 16 bits, it takes 1.4 times the iterations of double.
TEST(LargeSolve, GoesOnInDoubleFromAPlateauInSixteenBits) {
  if (!on_gpu && lanes < 16) {
    GTEST_SKIP() << "solves start in single precision here";
  }
  const Clover dirac(thermalised({16, 16, 16, 32}, {6.0, 101}, 50), {.mass = mass_from_kappa(0.135), .csw = 1.769});
  const SolveReport report = expect_few_more_iterations(dirac).report;
  EXPECT_EQ(report.method, Method::bicgstab);
  EXPECT_EQ(report.inner, Width::full);
}

// BiCGStab in double barely converges in the first two of these, and would stall if it went on from its 16-bit start.
// In the third it stalls, and CG would need far more iterations in single precision.
TEST(LargeSolve, StallsOnlyWhereASolveInDoubleDoes) {
  if (!on_gpu) {
    GTEST_SKIP() << "it takes many minutes on a CPU";
  }
  for (const auto& [seed, kappa] : {std::pair{302U, 0.136}, {408U, 0.1355}, {410U, 0.1365}}) {
    expect_restart_in_double(thermalised({16, 16, 16, 32}, {6.0, seed}, 100), kappa, 1.769);
  }
}

/// The hopping expansion converges on every site by itself, however small the solution is there.
SpinorField<Double> by_hopping_expansion(const Dirac<Double>& dirac, const SpinorField<Double>& b) {
  const SpinorField<Double> hopped(b.shape());
  SpinorField<Double> x(b.shape());
  for (int order = 0; order < 300; ++order) {
    evaluate(hopped, b - dirac.hop() * x);
    evaluate(x, dirac.parts().inverse * hopped);
  }
  return x;
}

TEST(HeavyQuarks, AreRightOnEveryTimeSlice) {
  const GaugeField unit{Lattice({2, 2, 2, 64})};
  const SpinorField<Double> source({.lattice = unit.lattice(), .columns = 3});
  copy_vectors(point_source(unit.lattice(), {}, 1), 0, source, 0);
  copy_vectors(wall_source(unit.lattice(), 20, 1), 0, source, 2);
  for (const double mass : {0.6, 1.5, 30.0}) {
    const Wilson dirac(unit, {.mass = mass});
    const SpinorField<Double> exact = by_hopping_expansion(dirac, source);
    const auto slices = [&](const SpinorField<Double>& field, int column) {
      const SpinorField<Double> one(dirac.shape().on(field.shape().parity));
      copy_vectors(field, column, one, 0);
      return time_slice_norm2(one);
    };
    const SpinorField<Double> quark = propagator(dirac, source).quark;
    const SpinorField<Double> even(source.shape().on(Parity::even));
    const SpinorField<Double> reduced(even.shape());
    Schur(dirac, SchurForm::symmetric, Parity::even, 3).prepare(reduced, source);
    DiracSolver(dirac, {}, 3, std::nullopt, Parity::even).solve(even, reduced, SchurForm::symmetric);
    for (const int column : {0, 2}) {
      EXPECT_THAT(slices(quark, column), testing::Pointwise(is_within_share(1e-6), slices(exact, column))) << mass;
      EXPECT_THAT(slices(even, column), testing::Pointwise(is_within_share(1e-6), slices(exact[Parity::even], column)));
    }
  }
}

TEST(HeavyQuarks, OfDomainWallActionsAreRightToo) {
  const GaugeField unit{Lattice({2, 2, 2, 96})};
  const Shamir dirac(unit, {.mass = 1.5, .ls = 4});
  const auto pion = [&](const SolveOptions& options) {
    return pion_correlator(propagator(dirac, point_source(unit.lattice(), {}, 1), options));
  };
  const std::vector<double> exact = pion({.tolerance = 1e-13, .slice_tolerance = 1e-11});
  EXPECT_THAT(pion({}), testing::Pointwise(is_within_share(1e-6), exact));
  EXPECT_THAT(pion({.slice_tolerance = 1}), testing::Not(testing::Pointwise(is_within_share(1e-4), exact)));
}

TEST(HeavyQuarks, FailIfTheFarSlicesRunOutOfIterations) {
  const Wilson dirac(GaugeField(Lattice({2, 2, 2, 64})), {.mass = 1.5});
  const auto source = point_source(dirac.lattice(), {}, 1);
  const int for_the_norm = propagator(dirac, source, {.slice_tolerance = 1}).report.iterations[0];
  EXPECT_THAT([&] { propagator(dirac, source, {.max_iterations = for_the_norm + 1}); },
              refuses("on the time slices where the solution is smallest: it reached the iteration limit"));
  EXPECT_THAT([&] { propagator(dirac, source, {.slice_tolerance = 0}); }, refuses("slice tolerance"));
}

} // namespace
} // namespace kirac::test
