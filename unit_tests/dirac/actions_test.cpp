#include "support/actions.hpp"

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

TEST_P(Action, MadeAfterAChangeOfTheLinksHasTheNewOnes) {
  const GaugeField gauge = to_field(random_gauge(uneven, 9));
  const Dirac<Single> earlier = in_precision<Single>(make_action(GetParam(), gauge));
  from_host(gauge, links.links);
  const Dirac<Double> later = make_action(GetParam(), gauge);
  const auto in = random_field(dirac.shape(), 2);
  const Array expected = applied(dirac, in);
  EXPECT_EQ(applied(later, in), expected);
  EXPECT_LT(distance(applied(in_precision<Single>(later), copy_as<Single>(in)), expected), tolerance<Single>);
  EXPECT_GT(distance(applied(earlier, copy_as<Single>(in)), expected), 0.1);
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
  EXPECT_THAT([] { mass_from_kappa(-0.1); }, refuses("kappa must be positive and finite, but is -0.1"));
  EXPECT_THAT([&] { Clover(unit, clover_term(GaugeField(Lattice({2, 2, 2, 2})), 4, 1)); },
              refuses("lattice is 2x2x2x2"));
}

TEST(Actions, RefuseBadArguments) {
  const Mobius dirac(GaugeField(Lattice(uneven)), {.mass = 0.1, .ls = 4});
  const Schur schur(dirac, SchurForm::symmetric);
  const SpinorField<Double> x(dirac.shape());
  const SpinorField<Double> y(dirac.shape());
  EXPECT_THAT([&] { dirac.apply(x, y, y[Parity::odd]); }, refuses("the scratch field"));
  EXPECT_THAT([&] { schur.apply(x[Parity::odd], y[Parity::even]); }, refuses("the input has the shape"));
  EXPECT_THAT([&] { schur.reconstruct(x, x[Parity::even].relabelled(Parity::odd), y); }, refuses("share memory"));
  EXPECT_THAT([&] { evaluate(x, unset * y); }, refuses("a factor of a stencil must be finite, but is nan"));
  EXPECT_THAT([&] { evaluate(x, Hop<Double>{dirac.hop().links, {1, HUGE_VAL, 1, 1}} * y); }, refuses("boundary phase"));
  EXPECT_THAT([&] { axpy(unset, x, y); }, refuses("the coefficient of x must be finite"));
  EXPECT_THAT([&] { export_solution(x, 0, y); }, refuses("Ls is 4 and 4"));
}

} // namespace
} // namespace kirac::test
