#include "support/actions.hpp"

namespace kirac::test {
namespace {

constexpr std::array widths{Width::half, Width::single, Width::full};

SolveReport failure_of(const std::function<void()>& solve) {
  try {
    solve();
  } catch (const SolveError& error) {
    return error.report();
  }
  ADD_FAILURE() << "the solve did not fail";
  return {};
}

class Solve : public ActionTest {
protected:
  /// The residual by the reference, which also checks the one reported.
  void expect_solution(const SolveReport& report, double tolerance = 1e-10) const {
    const double residual = relative_residual(values(b), reference_matrix(GetParam(), links, values(x)));
    EXPECT_TRUE(report.converged);
    EXPECT_LE(residual, tolerance);
    EXPECT_NEAR(report.worst_residual(), residual, 1e-14);
  }

  SpinorField<Double> b = random_field(dirac.shape(), 2);
  SpinorField<Double> x = random_field(dirac.shape(), 3);
};

INSTANTIATE_TEST_SUITE_P(Solver, Solve, every_action, action_name);

TEST_P(Solve, ReachesTheFullResidualInEveryFormAndOnEitherParity) {
  for (const SchurForm form : {SchurForm::asymmetric, SchurForm::symmetric, SchurForm::balanced}) {
    for (const Parity parity : {Parity::even, Parity::odd}) {
      expect_solution(DiracSolver(dirac, {}, 1, form, parity).solve(x, b));
      expect_solution(DiracSolver(dirac, {.method = Method::cg}, 1, form, parity).solve(x, b));
    }
  }
}

TEST_P(Solve, TakesTheSchurSystemOfAnyFormWhileIteratingOnAnother) {
  constexpr std::array forms{SchurForm::asymmetric, SchurForm::symmetric, SchurForm::balanced};
  const SpinorField<Double> y = x[Parity::odd];
  const SpinorField<Double> product(y.shape());
  for (const SchurForm iterated : forms) {
    DiracSolver solver(dirac, {}, 1, iterated);
    for (const SchurForm system : forms) {
      solver.solve(y, b[Parity::odd], system);
      Schur(dirac, system).apply(product, y);
      EXPECT_LE(relative_residual(values(b[Parity::odd]), values(product)), 1e-10);
    }
  }
}

TEST_P(Solve, LowPrecisionsReachTheLimitOfDoubleInFewMoreIterations) {
  const int in_double = solve(dirac, x, b, {.tolerance = 1e-13, .inner = Width::full}).iterations[0];
  for (const Width inner : widths) {
    const SolveReport report = solve(dirac, x, b, {.tolerance = 1e-13, .inner = inner});
    expect_solution(report, 1e-13);
    EXPECT_EQ(report.inner, inner);
    EXPECT_EQ(report.method, dirac.fifth_dimension() ? Method::cg : Method::bicgstab);
    EXPECT_LE(report.iterations[0], 1.3 * in_double);
  }
}

TEST_P(Solve, BicgstabConvergesOrHandsOverToCg) { expect_solution(solve(dirac, x, b, {.method = Method::bicgstab})); }

TEST_P(Solve, StartsFromAGuessOnlyIfAsked) {
  const int from_zero = solve(dirac, x, b).iterations[0];
  EXPECT_EQ(solve(dirac, x, b).iterations[0], from_zero);
  EXPECT_EQ(solve(dirac, x, b, {.use_guess = true}).iterations[0], 0);
  solve(dirac, x, b, {.tolerance = 1e-7});
  const SolveReport report = solve(dirac, x, b, {.use_guess = true});
  expect_solution(report);
  EXPECT_LT(report.iterations[0], 0.6 * from_zero);
}

TEST_P(Solve, GivesTheSameBitsAfterOtherSolves) {
  bool interrupt = false;
  DiracSolver solver(dirac, {.progress = [&](const Progress&) { require(!std::exchange(interrupt, false), "stop"); }});
  solver.solve(x, b);
  const Array first = values(x);
  solver.solve(x, random_field(dirac.shape(), 4));
  interrupt = true;
  EXPECT_THAT([&] { solver.solve(x, random_field(dirac.shape(), 5)); }, refuses("stop"));
  solver.solve(x, b);
  EXPECT_EQ(values(x), first);
}

TEST_P(Solve, ScalesWithTheSource) {
  for (const Width inner : widths) {
    DiracSolver solver(dirac, {.inner = inner});
    solver.solve(x, b);
    const Array expected = values(x);
    for (const double factor : {0x1p-100, 0x1p100}) {
      solver.solve(x, to_field(b.shape(), combine(factor, values(b), 0, values(b))));
      scale(1 / factor, x);
      EXPECT_EQ(values(x), expected);
    }
  }
}

TEST_P(Solve, TakesSourcesThatAreZeroOrOnOneParity) {
  for (const Parity parity : {Parity::even, Parity::odd}) {
    fill_with_noise(b, 7);
    b[parity].set_zero();
    expect_solution(solve(dirac, x, b));
  }
  b.set_zero();
  for (const bool use_guess : {true, false}) {
    fill_with_noise(x, 8);
    EXPECT_EQ(solve(dirac, x, b, {.use_guess = use_guess}).iterations[0], 0);
    EXPECT_EQ(norm2(x), 0);
  }
}

TEST_P(Solve, FailsWithAReportAtTheIterationLimit) {
  const SolveReport report = failure_of([&] { solve(dirac, x, b, {.max_iterations = 3}); });
  EXPECT_FALSE(report.converged);
  EXPECT_THAT(report.iterations, testing::ElementsAre(3));
  EXPECT_GT(report.worst_residual(), 1e-4);
}

class CloverSolve : public testing::Test {
protected:
  reference::Gauge links = random_gauge(uneven, 1, 0.4);
  Dirac<Double> dirac = make_action("clover", to_field(links));
  SpinorField<Double> b = random_field(dirac.shape(), 2);
  SpinorField<Double> x{dirac.shape()};
};

TEST_F(CloverSolve, EachColumnOfABatchConvergesByItself) {
  const Shape shape = dirac.shape(5);
  const SpinorField<Double> sources(shape);
  const SpinorField<Double> solutions(shape);
  const std::array factors{1.0, 0.0, 1e-20, 1e20};
  for (int c = 0; c < 4; ++c) {
    const auto column = random_field(dirac.shape(), c);
    scale(factors.at(c), column);
    copy_vectors(column, 0, sources, c);
  }
  copy_vectors(point_source(dirac.lattice(), {1, 2, 0, 3}, 1), 0, sources, 4);
  for (const Method method : {Method::cg, Method::bicgstab}) {
    for (const Width inner : widths) {
      const SolveReport report = solve(dirac, solutions, sources, {.method = method, .inner = inner});
      EXPECT_EQ(report.method, method);
      EXPECT_EQ(report.iterations[1], 0);
      for (const int c : {0, 2, 3, 4}) {
        copy_vectors(solutions, c, x, 0);
        copy_vectors(sources, c, b, 0);
        EXPECT_LE(relative_residual(values(b), reference_matrix("clover", links, values(x))), 1e-10);
      }
      copy_vectors(solutions, 1, x, 0);
      EXPECT_EQ(norm2(x), 0);
    }
  }
}

/// An operator that a user might write: M + shift.
template <Precision P>
struct Shifted {
  Dirac<P> dirac;
  Number shift;

  void apply(const SpinorField<P>& out, const SpinorField<P>& in) const {
    dirac.apply(out, in);
    axpy(shift, in, out);
  }

  void apply_dagger(const SpinorField<P>& out, const SpinorField<P>& in) const {
    dirac.apply_dagger(out, in);
    axpy(std::conj(shift), in, out);
  }
};

TEST_F(CloverSolve, KrylovSolversTakeAnyLinearOperator) {
  const Shifted<Double> outer{dirac, {0.2, 0.3}};
  const Shifted<Half> inner{in_precision<Half>(dirac), outer.shift};
  const auto residual = [&] {
    return relative_residual(values(b),
                             combine(1, reference_matrix("clover", links, values(x)), outer.shift, values(x)));
  };
  for (const Method method : {Method::cg, Method::bicgstab}) {
    krylov_solve(outer, x, b, {.method = method});
    EXPECT_LE(residual(), 1e-10);
    krylov_solve<Half>(outer, inner, x, b, {.tolerance = 1e-12, .method = method});
    EXPECT_LE(residual(), 1e-12);
    EXPECT_EQ(krylov_solve(outer, x, b, {.method = method, .use_guess = true}).iterations[0], 0);
  }
}

TEST_F(CloverSolve, AFaultyInnerOperatorNeverConverges) {
  // The second fault overflows a float.
  for (const Method method : {Method::cg, Method::bicgstab}) {
    for (const Number fault : {Number(-9, 0), Number(1e60, 0)}) {
      const Shifted<Single> faulty{in_precision<Single>(dirac), fault};
      const SolveReport report = failure_of([&] { krylov_solve<Single>(dirac, faulty, x, b, {.method = method}); });
      EXPECT_FALSE(report.worst_residual() <= 1e-3);
      EXPECT_LT(report.iterations.at(0), 5000);
    }
  }
}

TEST(SingularSolve, StagnatesAndSaysSo) {
  const GaugeField unit{Lattice({4, 4, 4, 4})};
  const Wilson massless(unit, {.mass = 0, .boundary = {1, 1, 1, 1}});
  const SpinorField<Double> x(massless.shape());
  EXPECT_THAT([&] { solve(massless, x, point_source(unit.lattice(), {}, 1)); }, refuses("stagnated"));
}

TEST(SingularSolve, OfASchurFormLeavesTheSolutionAsItWas) {
  const Mobius dirac(GaugeField(Lattice({4, 4, 4, 4})), {.mass = 0, .ls = 4, .b = 0, .c = 1});
  const SpinorField<Double> y = random_field(dirac.shape().on(Parity::odd), 1);
  const Array before = values(y);
  DiracSolver solver(dirac);
  EXPECT_THAT([&] { solver.solve(y, random_field(y.shape(), 2), SchurForm::balanced); }, refuses("singular"));
  EXPECT_EQ(values(y), before);
}

TEST_F(CloverSolve, RefusesWhatItCannotSolve) {
  EXPECT_THAT([&] { solve(dirac, x, b, {.tolerance = 1e-17}); }, refuses("but is 1e-17"));
  EXPECT_THAT([&] { solve(dirac, x, b, {.tolerance = unset}); }, refuses("the tolerance"));
  EXPECT_THAT([&] { solve(dirac, x, b, {.max_iterations = 0}); }, refuses("iteration limit"));
  EXPECT_THAT([&] { solve(dirac, b, b); }, refuses("must not share memory"));
  EXPECT_THAT([&] { solve(dirac, x[Parity::odd], b); }, refuses("the solution has the shape"));
  scale(1e-200, b);
  EXPECT_THAT([&] { solve(dirac, x, b); }, refuses("is not zero, but its norm is below"));
  b = to_field(b.shape(), Array(values(b).size(), unset));
  EXPECT_THAT([&] { solve(dirac, b, random_field(b.shape(), 1), {.use_guess = true}); },
              refuses("guess is not finite"));
  EXPECT_THAT([&] { solve(dirac, x, b); }, refuses("the source is not finite"));
}

} // namespace
} // namespace kirac::test
