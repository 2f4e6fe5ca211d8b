#include "support/fixtures.hpp"

namespace kirac::test {
namespace {

template <class Pair>
class Blas : public testing::Test {
protected:
  using X = typename Pair::first_type;
  using Y = typename Pair::second_type;

  /// Rounding y once, and computing in the wider of the two precisions.
  static constexpr double rounding = 8 * Y::epsilon;

  Shape shape{.lattice = Lattice(uneven), .ls = 5};
  SpinorField<X> x = random_field<X>(shape, 1);
  SpinorField<Y> y = random_field<Y>(shape, 2);
  Array old_x = values(x);
  Array old_y = values(y);
};

using Pairs = testing::Types<std::pair<Double, Double>, std::pair<Double, Single>, std::pair<Double, Half>,
                             std::pair<Single, Double>, std::pair<Single, Single>, std::pair<Single, Half>,
                             std::pair<Half, Double>, std::pair<Half, Single>, std::pair<Half, Half>>;
TYPED_TEST_SUITE(Blas, Pairs, );

TYPED_TEST(Blas, Updates) {
  const Number a(0.7, -0.4);
  const Number b(-1.1, 0.2);
  const auto expect = [&](Number of_x, Number of_y) {
    EXPECT_LT(distance(values(this->y), combine(of_x, this->old_x, of_y, this->old_y)), this->rounding);
    this->old_y = values(this->y);
  };
  axpby(a, this->x, b, this->y);
  expect(a, b);
  axpy(a, this->x, this->y);
  expect(a, 1);
  xpay(this->x, b, this->y);
  expect(1, b);
  scale(a, this->y);
  expect(0, a);
  copy(this->x, this->y);
  expect(1, 0);
  EXPECT_EQ(values(this->x), this->old_x);
}

TYPED_TEST(Blas, ReductionsAccumulateInDouble) {
  const double expected = reference::dot(this->old_x, this->old_x).real();
  EXPECT_NEAR(norm2(this->x), expected, 1e-14 * expected);
  EXPECT_LT(std::abs(dot(this->x, this->y) - reference::dot(this->old_x, this->old_y)), 1e-14 * expected);
  EXPECT_NEAR(norm2(this->x[Parity::even]) + norm2(this->x[Parity::odd]), expected, 1e-14 * expected);
  EXPECT_EQ(dot(this->x, this->y), dot(this->x, this->y));
}

TYPED_TEST(Blas, AxpyCgNorm) {
  const Array updated = combine(-0.3, this->old_x, 1, this->old_y);
  const double norm = reference::dot(updated, updated).real();
  const CgNorm sums = axpy_cg_norm(-0.3, this->x, this->y);
  EXPECT_LT(distance(values(this->y), updated), this->rounding);
  EXPECT_NEAR(sums.norm2, norm, 1e-14 * norm);
  EXPECT_NEAR(sums.overlap, reference::dot(updated, combine(1, updated, -1, this->old_y)).real(), 1e-14 * norm);
}

TEST(BlasColumns, HaveNormsOfTheirOwn) {
  for (const int columns : {1, 2, 7, 12, 50}) {
    const auto x = random_field<Single>({.lattice = Lattice(uneven), .columns = columns}, 1);
    const Array all = values(x);
    const std::vector<double> norms = column_norm2(x);
    ASSERT_EQ(std::ssize(norms), columns);
    const std::ptrdiff_t length = std::ssize(all) / columns;
    for (int c = 0; c < columns; ++c) {
      const Array column(all.begin() + c * length, all.begin() + (c + 1) * length);
      EXPECT_NEAR(norms[c], reference::dot(column, column).real(), 1e-14 * norms[c]);
    }
  }
}

TEST(BlasRange, SquaresThatFloatsCannotHoldAreSummed) {
  const auto x = random_field<Single>({.lattice = Lattice(uneven)}, 1);
  const double norm = norm2(x);
  scale(0x1p100, x);
  EXPECT_DOUBLE_EQ(norm2(x), norm * 0x1p200);
}

TEST(BlasShapes, MustMatch) {
  const SpinorField<Double> x({.lattice = Lattice(uneven)});
  EXPECT_THAT([&] { axpy(1, x[Parity::even], x[Parity::odd]); }, refuses("odd sites"));
  EXPECT_THAT([&] { dot(x, SpinorField<Half>({.lattice = x.lattice(), .ls = 4})); }, refuses("Ls 4"));
  EXPECT_THAT([&] { copy(x, SpinorField<Double>({.lattice = Lattice({4, 4, 4, 6})})); }, refuses("4x4x4x6"));
}

TEST(BlasCost, FollowsTheStreams) {
  EXPECT_EQ(cost<Half>(BlasOperation::axpy_cg_norm).bytes, 3 * 52);
  EXPECT_EQ(cost<Double>(BlasOperation::norm2).bytes, 192);
  EXPECT_EQ(cost<Single>(BlasOperation::dot).flops, 96);
}

} // namespace
} // namespace kirac::test
