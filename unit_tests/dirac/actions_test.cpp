#include "support/actions.hpp"

#include <numbers>

namespace kirac::test {
namespace {

class Action : public ActionTest {};

INSTANTIATE_TEST_SUITE_P(Dirac, Action, every_action, action_name);

constexpr std::array forms{SchurForm::asymmetric, SchurForm::symmetric, SchurForm::balanced};

template <class Op, Precision P>
Array applied(const Op& op, const SpinorField<P>& in, bool dagger = false) {
  const SpinorField<P> out(in.shape());
  dagger ? op.apply_dagger(out, in) : op.apply(out, in);
  return values(out);
}

template <class Op>
void expect_adjoint(const Op& op, const Shape& shape) {
  const auto x = random_field(shape, 2);
  const auto y = random_field(shape, 3);
  const Number forward = reference::dot(values(x), applied(op, y));
  EXPECT_LT(std::abs(forward - reference::dot(applied(op, x, true), values(y))), 1e-14 * norm2(x));
}

TEST_P(Action, MatchesItsDefinitionInEveryPrecision) {
  const auto in = random_field(dirac.shape(), 2);
  const Array expected = reference_matrix(GetParam(), links, values(in));
  EXPECT_LT(distance(applied(dirac, in), expected), tolerance<Double>);
  EXPECT_LT(distance(applied(in_precision<Single>(dirac), copy_as<Single>(in)), expected), tolerance<Single>);
  EXPECT_LT(distance(applied(in_precision<Half>(dirac), copy_as<Half>(in)), expected), tolerance<Half>);
}

// Their halves are odd, or 1, in every pattern, so that a CPU's lanes take each kind of shift.
TEST_P(Action, MatchesItsDefinitionOnAwkwardLattices) {
  for (const Coord& extents : {Coord{2, 2, 2, 2}, Coord{4, 4, 4, 4}, Coord{6, 6, 6, 6}, Coord{6, 4, 4, 10},
                               Coord{2, 8, 4, 2}, Coord{4, 4, 4, 6}}) {
    const reference::Gauge other = random_gauge(extents, 1, 0.4);
    const Dirac<Double> matrix = make_action(GetParam(), to_field(other));
    const auto in = random_field(matrix.shape(), 2);
    const Array expected = reference_matrix(GetParam(), other, values(in));
    SCOPED_TRACE(extents);
    EXPECT_LT(distance(applied(matrix, in), expected), tolerance<Double>);
    EXPECT_LT(distance(applied(in_precision<Single>(matrix), copy_as<Single>(in)), expected), tolerance<Single>);
    EXPECT_LT(distance(applied(in_precision<Half>(matrix), copy_as<Half>(in)), expected), tolerance<Half>);
  }
}

TEST_P(Action, IsItsDiagonalPlusItsHop) {
  const auto in = random_field(dirac.shape(), 2);
  const SpinorField<Double> part(in.shape());
  dirac.apply_hop(part, in);
  EXPECT_LT(distance(values(part + dirac.parts().diagonal * in), applied(dirac, in)), tolerance<Double>);
  dirac.apply_hop_dagger(part, in);
  EXPECT_LT(distance(values(part + dirac.parts().diagonal.adjoint() * in), applied(dirac, in, true)),
            tolerance<Double>);
  evaluate(part, dirac.parts().diagonal * in);
  EXPECT_LT(distance(values(dirac.parts().inverse * part), values(in)), tolerance<Double>);
}

TEST_P(Action, HasTheAdjointInEveryForm) {
  expect_adjoint(dirac, dirac.shape());
  for (const SchurForm form : forms) {
    for (const Parity parity : {Parity::even, Parity::odd}) {
      expect_adjoint(Schur(dirac, form, parity), dirac.shape().on(parity));
    }
  }
}

TEST_P(Action, IsGaugeCovariant) {
  std::mt19937 random(5);
  std::vector<Matrix> rotations;
  std::generate_n(std::back_inserter(rotations), links.volume(), [&] { return random_su3(random); });
  reference::Gauge rotated = links;
  for (int k = 0; k < 4 * links.volume(); ++k) {
    const int site = k / 4;
    rotated.set_link(site, k % 4,
                     rotations[site] * links.link(site, k % 4) * adjoint(rotations[links.shifted(site, k % 4, 1)]));
  }
  const auto rotate = [&](const Array& field) {
    Array result(field.size());
    for (std::size_t k = 0; k < field.size(); ++k) {
      for (int c = 0; c < 3; ++c) {
        result[k] += rotations[k / 12 % rotations.size()](static_cast<int>(k % 3), c) * field[k - k % 3 + c];
      }
    }
    return result;
  };
  const auto in = random_field(dirac.shape(), 2);
  EXPECT_LT(distance(applied(make_action(GetParam(), to_field(rotated)), to_field(in.shape(), rotate(values(in)))),
                     rotate(applied(dirac, in))),
            tolerance<Double>);
}

// If psi solves M psi = b, then y solves N y = f, and gives psi back. So for any y, b - M psi is what the Schur
// residual says.
TEST_P(Action, SchurFormsPrepareAndReconstruct) {
  const auto b = random_field(dirac.shape(), 2);
  for (const SchurForm form : forms) {
    for (const Parity parity : {Parity::even, Parity::odd}) {
      const Schur schur(dirac, form, parity);
      const auto y = random_field(schur.shape(), 3);
      const SpinorField<Double> psi(b.shape());
      const SpinorField<Double> f(schur.shape());
      schur.prepare(f, b);
      schur.reconstruct(psi, y, b);
      const auto residual = to_field(schur.shape(), combine(1, values(f), -1, applied(schur, y)));
      EXPECT_LT(distance(values(schur.full_residual(residual)),
                         combine(1, values(b), -1, reference_matrix(GetParam(), links, values(psi)))),
                tolerance<Double>);

      const Schur half(in_precision<Half>(dirac), form, parity);
      // Up to four kernels round their results.
      EXPECT_LT(distance(applied(half, copy_as<Half>(y), true), applied(schur, y, true)), 2 * tolerance<Half>);
    }
  }
}

TEST_P(Action, KeepsItsOwnCopyOfTheLinks) {
  const GaugeField gauge = to_field(links);
  const Dirac<Double> made = make_action(GetParam(), gauge);
  from_host(gauge, random_gauge(uneven, 9).links);
  const auto in = random_field(dirac.shape(), 2);
  EXPECT_EQ(applied(made, in), applied(dirac, in));
  EXPECT_LT(distance(applied(in_precision<Single>(made), copy_as<Single>(in)), applied(dirac, in)), tolerance<Single>);
}

TEST(FreeField, PlaneWavesAreEigenvectorsForAnyTwist) {
  const std::array<double, 4> twists{0.4, -1.3, 0, std::numbers::pi};
  const reference::Gauge geometry{{4, 6, 2, 8}, {}};
  std::array<double, 4> momentum{};
  Boundary boundary;
  Matrix symbol(4, 0.1);
  for (int mu = 0; mu < 4; ++mu) {
    boundary.at(mu) = std::polar(1.0, twists.at(mu));
    momentum.at(mu) = (2 * std::numbers::pi * (mu + 1) + twists.at(mu)) / uneven[mu];
    symbol =
        symbol + Matrix(4, 1 - std::cos(momentum.at(mu))) + Number(0, std::sin(momentum.at(mu))) * reference::gamma(mu);
  }
  const Array amplitude = random_array(12, 1);
  Array wave;
  Array expected;
  for (int k = 0; k < 12 * geometry.volume(); ++k) {
    const reference::Position at = geometry.position(k / 12);
    const Number phase = std::polar(1.0, std::inner_product(at.begin(), at.end(), momentum.begin(), 0.0));
    wave.push_back(phase * amplitude[k % 12]);
    expected.emplace_back();
    for (int spin = 0; spin < 4; ++spin) {
      expected.back() += phase * symbol(k % 12 / 3, spin) * amplitude[3 * spin + k % 3];
    }
  }
  const GaugeField unit{Lattice(uneven)};
  for (const char* action : {"wilson", "clover"}) {
    const Dirac<Double> dirac = make_action(action, unit, boundary);
    for (const LinkFormat format : {LinkFormat::reals18, LinkFormat::reals12, LinkFormat::reals8}) {
      EXPECT_LT(distance(applied(Dirac<Double>(dirac, format), to_field(dirac.shape(), wave)), expected),
                tolerance<Double>);
    }
  }
}

TEST(Actions, RefuseBadParameters) {
  const GaugeField unit{Lattice(uneven)};
  EXPECT_THAT([&] { Wilson(unit, {}); }, refuses("the mass must be finite"));
  EXPECT_THAT([&] { Wilson(unit, {.mass = -4}); }, refuses("singular"));
  EXPECT_THAT([&] { Wilson(unit, {.mass = 0, .boundary = {1, 1, unset, 1}}); }, refuses("boundary phase"));
  EXPECT_THAT([&] { Clover(unit, {.mass = 0.1}); }, refuses("csw must be finite"));
  EXPECT_THAT([&] { Shamir(unit, {.mass = 0.1}); }, refuses("Ls must be between 2 and 192, but is 0"));
  EXPECT_THAT([&] { Shamir(unit, {.mass = 0, .m5 = 5, .ls = 4}); }, refuses("singular"));
  EXPECT_THAT([&] { Mobius(unit, {.mass = 0.1, .ls = 4, .b = HUGE_VAL}); }, refuses("b must be finite"));
  EXPECT_THAT([&] { ZMobius(unit, {.mass = 0.1, .b = {1, 1}, .c = {0}}); }, refuses("2 values of b, but 1 of c"));

  const Shamir shamir(unit, {.mass = 0.1, .ls = 4});
  const SpinorField<Double> x(shamir.shape());
  EXPECT_THAT([&] { shamir.apply(x, x); }, refuses("must not share memory"));
  EXPECT_THAT([&] { shamir.apply(x, SpinorField<Double>({.lattice = unit.lattice()})); }, refuses("Ls 4"));
}

} // namespace
} // namespace kirac::test
