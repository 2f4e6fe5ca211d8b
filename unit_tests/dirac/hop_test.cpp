#include "support/fixtures.hpp"

namespace kirac::test {
namespace {

template <class P>
class HopKernel : public testing::Test {
protected:
  reference::Gauge links = random_gauge(uneven, 1);
  GaugeField gauge = to_field(links);
  Hop<P> hop{LinkField<P>(gauge)};
};

TYPED_TEST_SUITE(HopKernel, Precisions, );

TYPED_TEST(HopKernel, MatchesTheReferenceInEveryLinkFormatAndWithTwists) {
  const Boundary twisted{std::polar(1.0, 0.3), std::polar(1.0, -1.1), -1, std::polar(1.0, 2.0)};
  for (const LinkFormat format : {LinkFormat::reals18, LinkFormat::reals12, LinkFormat::reals8}) {
    for (const Boundary& boundary : {antiperiodic_in_time, twisted}) {
      const Hop<TypeParam> h{LinkField<TypeParam>(this->gauge, format), boundary};
      for (const int ls : {1, 4}) {
        const auto in = random_field<TypeParam>({.lattice = this->gauge.lattice(), .ls = ls}, 2);
        SCOPED_TRACE(join(static_cast<int>(format), " reals, Ls ", ls));
        EXPECT_LT(distance(values(h * in), reference::hop(this->links, boundary, values(in))), tolerance<TypeParam>);
        EXPECT_LT(distance(values(h.adjoint() * in), reference::hop(this->links, boundary, values(in), true)),
                  tolerance<TypeParam>);
      }
    }
  }
}

TYPED_TEST(HopKernel, TakesAnyNumberOfColumnsWithXpay) {
  for (const int columns : {1, 2, 3, 5, 12, 17, 33}) {
    const Shape shape{.lattice = this->gauge.lattice(), .columns = columns};
    const auto in = random_field<TypeParam>(shape, 2);
    const auto x = random_field<TypeParam>(shape, 3);
    const Array expected = combine(1, values(x), -0.3, reference::hop(this->links, antiperiodic_in_time, values(in)));
    evaluate(x, x - 0.3 * (this->hop * in));
    EXPECT_LT(distance(values(x), expected), tolerance<TypeParam>) << columns;
  }
}

TYPED_TEST(HopKernel, LeadsFromOneParityToTheOther) {
  const auto in = random_field<TypeParam>({.lattice = this->gauge.lattice()}, 2);
  const Array to_odd = values(this->hop * in[Parity::even]);
  EXPECT_EQ(combine(1, to_odd, 1, values(this->hop * in[Parity::odd])), values(this->hop * in));
  evaluate(in[Parity::odd], this->hop * in[Parity::even]);
  EXPECT_EQ(values(in[Parity::odd]), to_odd);
}

TYPED_TEST(HopKernel, RefusesFieldsThatDoNotFit) {
  const SpinorField<TypeParam> x({.lattice = this->gauge.lattice()});
  const SpinorField<TypeParam> y(x.shape());
  const SpinorField<TypeParam> other({.lattice = Lattice({4, 4, 4, 4})});
  EXPECT_THAT([&] { evaluate(x, this->hop * x); }, refuses("must not share memory"));
  EXPECT_THAT([&] { evaluate(x[Parity::odd], this->hop * y[Parity::odd]); }, refuses("needs (4x6x2x8, even sites)"));
  EXPECT_THAT([&] { evaluate(x, other + this->hop * y); }, refuses("4x4x4x4"));
  EXPECT_THAT([&] { values(this->hop * other); }, refuses("the links' lattice is 4x6x2x8"));
  EXPECT_THAT([&] { evaluate(x, this->hop * y + this->hop * y); }, refuses("hops once"));
}

// Large enough for teams to run through the lattice piece by piece, and for a CPU to store past its cache.
TEST(HopKernelAtScale, AgreesWithTheFieldThatItTiles) {
  const reference::Gauge links = random_gauge({2, 4, 2, 2}, 1);
  const Coord extents{22, 20, 26, 4};
  const Shape shape{.lattice = Lattice(extents), .ls = 14};
  const Array cell = random_array(std::size_t{12} * 14 * links.volume(), 2);
  const auto repeated = [&](const Array& small) {
    const reference::Gauge large{{22, 20, 26, 4}, {}};
    Array result;
    for (int k = 0; k < 14 * large.volume(); ++k) {
      const auto [x, y, z, t] = large.position(k % large.volume());
      const int site = k / large.volume() * links.volume() + x % 2 + 2 * (y % 4 + 4 * (z % 2 + 2 * (t % 2)));
      result.insert(result.end(), &small[std::size_t{12} * site], &small[std::size_t{12} * site] + 12);
    }
    return result;
  };
  const Boundary periodic{1, 1, 1, 1};
  const Hop<Double> hop{LinkField<Double>(tile(to_field(links), extents)), periodic};
  EXPECT_LT(distance(values(hop * to_field(shape, repeated(cell))), repeated(reference::hop(links, periodic, cell))),
            tolerance<Double>);
}

} // namespace
} // namespace kirac::test
