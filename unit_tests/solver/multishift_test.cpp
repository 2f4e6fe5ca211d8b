#include "support/actions.hpp"

namespace kirac::test {
namespace {

class Multishift : public ActionTest {
protected:
  Multishift() {
    std::generate_n(std::back_inserter(x), shifts.size(), [&] { return random_field(b.shape(), 3); });
  }

  Schur<Double> schur{dirac, SchurForm::asymmetric};
  SpinorField<Double> b = random_field(schur.shape(), 2);
  std::vector<double> shifts{0.5, 1e4, 1e-3, 20, 1e-3};
  std::vector<SpinorField<Double>> x;
};

INSTANTIATE_TEST_SUITE_P(Solver, Multishift, testing::Values("clover", "mobius"), action_name);

TEST_P(Multishift, SolvesEveryShiftForThePriceOfTheSmallest) {
  const SolveReport report = multishift_cg(schur, shifts, x, b, {.tolerance = 1e-12});
  const SpinorField<Double> middle(b.shape());
  const SpinorField<Double> result(b.shape());
  for (std::size_t k = 0; k < shifts.size(); ++k) {
    schur.apply(middle, x[k]);
    schur.apply_dagger(result, middle);
    axpy(shifts[k], x[k], result);
    axpy(-1, b, result);
    EXPECT_LE(std::sqrt(norm2(result) / norm2(b)), 1e-12) << shifts[k];
    EXPECT_NEAR(report.residuals[k], std::sqrt(norm2(result) / norm2(b)), 1e-15);
    // Alone, a shift has the same Krylov space.
    EXPECT_NEAR(report.iterations[k],
                multishift_cg(schur, {shifts[k]}, {middle}, b, {.tolerance = 1e-12}).iterations[0], 2);
  }
}

TEST_P(Multishift, FailsClearly) {
  EXPECT_THAT([&] { multishift_cg(schur, shifts, x, b, {.max_iterations = 5}); }, refuses("iteration limit"));
  EXPECT_THAT([&] { multishift_cg(schur, {1, -1}, {x[0], x[1]}, b); }, refuses("but is -1"));
  EXPECT_THAT([&] { multishift_cg(schur, {1, 2}, {x[0], x[0]}, b); }, refuses("share memory"));
  EXPECT_THAT([&] { multishift_cg(schur, {1}, x, b); }, refuses("1 shifts and 5 solutions"));
  b.set_zero();
  EXPECT_TRUE(multishift_cg(schur, shifts, x, b).converged);
  EXPECT_EQ(norm2(x[3]), 0);
}

} // namespace
} // namespace kirac::test
