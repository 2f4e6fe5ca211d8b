// What keeps CG from searching twice for a low mode that lies apart from the rest.

#include "solver/coefficients.hpp"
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

TEST(IsolatedModes, OfVeryLightDomainWallQuarksGetSinglePrecision) {
  const GaugeField unit{Lattice({12, 12, 12, 24})};
  const Shamir light(unit, {.mass = 0.001, .ls = 2});
  const Width usual = on_gpu || lanes == 16 ? Width::half : Width::single;
  EXPECT_EQ(Strategy::first(light, {}).inner, Width::single);
  EXPECT_EQ(Strategy::first(light, {.inner = Width::half}).inner, Width::half);
  EXPECT_EQ(Strategy::first(light, {.tolerance = 1e-6}).inner, usual);
  EXPECT_EQ(Strategy::first(Shamir(unit, {.mass = 0.01, .ls = 2}), {}).inner, usual);
  EXPECT_EQ(Strategy::first(Shamir(GaugeField(Lattice(uneven)), {.mass = 0.001, .ls = 2}), {}).inner, usual);
}

} // namespace
} // namespace kirac::test
