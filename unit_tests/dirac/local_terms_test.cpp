#include "support/fixtures.hpp"

namespace kirac::test {
namespace {

using Apply = std::function<Array(const Array&, bool dagger)>;

/// Checks a term alone, with xpay, after a hop and beside a hop, with and without the dagger.
template <Precision P>
void expect_every_form(const LocalTerm<P>& term, const Apply& apply, const reference::Gauge& links, int ls,
                       int columns) {
  const Hop<P> hop{LinkField<P>(to_field(links))};
  const Shape shape{hop.links.lattice(), ls, columns};
  const auto x = random_field<P>(shape, 2);
  const auto y = random_field<P>(shape, 3);
  for (const bool dagger : {false, true}) {
    SCOPED_TRACE(dagger ? "dagger" : "plain");
    const LocalTerm<P> t = dagger ? term.adjoint() : term;
    const Hop<P> h = dagger ? hop.adjoint() : hop;
    const Array hopped = reference::hop(links, hop.boundary, values(y), dagger);
    const Array t_x = apply(values(x), dagger);
    const Array t_hopped = apply(hopped, dagger);
    EXPECT_LT(distance(values(t * x), t_x), tolerance<P>);
    EXPECT_LT(distance(values(y + 0.4 * (t * x)), combine(1, values(y), 0.4, t_x)), tolerance<P>);
    EXPECT_LT(distance(values(t * (h * y)), t_hopped), tolerance<P>);
    EXPECT_LT(distance(values(x - t * (h * y)), combine(1, values(x), -1, t_hopped)), tolerance<P>);
    EXPECT_LT(distance(values(t * x - h * y), combine(1, t_x, -1, hopped)), tolerance<P>);
    EXPECT_LT(distance(values(t * x + t * (h * y)), combine(1, t_x, 1, t_hopped)), tolerance<P>);
  }
}

template <class P>
class FifthDimensionKernel : public testing::Test {
protected:
  void expect_quotient(const Bidiagonal& above, const Bidiagonal& below, double mass) const {
    const auto numerator = reference::bidiagonal(above.same, above.shifted, mass);
    const auto denominator = reference::bidiagonal(below.same, below.shifted, mass);
    const reference::SliceMatrices dense{numerator[0] * inverse(denominator[0]),
                                         numerator[1] * inverse(denominator[1])};
    expect_every_form<P>(
        FifthTerm<P>(above, below, mass),
        [&](const Array& in, bool dagger) { return reference::multiply_slices(dense, in, dagger); }, links_,
        dense[0].size(), 1);
  }

private:
  reference::Gauge links_ = random_gauge({2, 4, 2, 6}, 1);
};

TYPED_TEST_SUITE(FifthDimensionKernel, Precisions, );

Bidiagonal constant(int ls, double same, double shifted) { return {Array(ls, same), Array(ls, shifted)}; }

/// Coefficients near those given that differ from slice to slice.
Bidiagonal varying(int ls, double same, double shifted, bool complex) {
  Bidiagonal matrix = constant(ls, same, shifted);
  const Array noise = random_array(std::size_t{2} * ls, ls);
  for (int s = 0; s < ls; ++s) {
    matrix.same[s] += 0.3 * (complex ? noise[s] : noise[s].real());
    matrix.shifted[s] += 0.3 * (complex ? noise[ls + s] : noise[ls + s].real());
  }
  return matrix;
}

TYPED_TEST(FifthDimensionKernel, ShamirAndMobiusTermsAndTheirInverses) {
  const Bidiagonal one = Bidiagonal::identity(6);
  for (const Bidiagonal& diagonal : {constant(6, 3.2, -1), constant(6, 4.3, 0.1)}) {
    for (const double mass : {0.0, 0.04, 1.0}) {
      this->expect_quotient(diagonal, one, mass);
      this->expect_quotient(one, diagonal, mass);
    }
  }
}

TYPED_TEST(FifthDimensionKernel, TakesAnyLsWithRealOrComplexCoefficients) {
  for (const int ls : {2, 3, 6, 10, 12, 20, 24, 32, 48, 96, max_inner_extent}) {
    for (const bool complex : {false, true}) {
      SCOPED_TRACE(join("Ls ", ls, complex ? ", complex" : ", real"));
      this->expect_quotient(varying(ls, 1.5, 0.5, complex), varying(ls, 3.2, -1, complex), 0.03);
    }
  }
}

TYPED_TEST(FifthDimensionKernel, IsStableWhereTheSweepWouldGrow) {
  for (const int ls : {6, 48}) {
    this->expect_quotient(constant(ls, 1.5, 0.5), varying(ls, 0.5, -1.4, true), 0.8);
    this->expect_quotient(Bidiagonal::identity(ls), constant(ls, 0, -1), 1);
  }
}

TEST(FifthDimensionTerm, RefusesWhatItCannotApply) {
  const Bidiagonal one = Bidiagonal::identity(4);
  EXPECT_THAT([&] { FifthTerm<Double>(one, constant(4, 1, -1), -1); }, refuses("singular"));
  EXPECT_THAT([&] { FifthTerm<Double>(one, constant(4, 0, -1), 0); }, refuses("singular"));
  EXPECT_THAT([&] { FifthTerm<Double>(one, constant(4, HUGE_VAL, 1), 0); }, refuses("must be finite"));
  EXPECT_THAT([&] { FifthTerm<Double>(one, constant(5, 2, 1), 0); }, refuses("needs 4 coefficients, but has 5"));
  const SpinorField<Double> x({.lattice = Lattice(uneven), .ls = 6});
  EXPECT_THAT([&] { values(FifthTerm<Double>(one, one, 0) * x); }, refuses("has Ls 4, but the field has 6"));
}

template <class P>
class CloverKernel : public testing::Test {
protected:
  void expect_matrix(const CloverField<Double>& field, const std::function<Matrix(int)>& matrix) const {
    const auto apply = [&](const Array& in, bool) { return reference::multiply_sites(links.volume(), matrix, in); };
    for (const int columns : {1, 5}) {
      expect_every_form(LocalTerm<P>(LocalTerm<Double>(field)), apply, links, 1, columns);
    }
  }

  reference::Gauge links = random_gauge({4, 2, 2, 6}, 1);
};

TYPED_TEST_SUITE(CloverKernel, Precisions, );

TYPED_TEST(CloverKernel, MatchesTheReferenceInBothFormatsAndWithAShift) {
  for (const CloverFormat format : {CloverFormat::reals36, CloverFormat::reals28}) {
    const CloverField<Double> term = clover_term(to_field(this->links), 3.9, 1.7, format);
    this->expect_matrix(term, [&](int site) { return reference::clover(this->links, site, 3.9, 1.7); });
    this->expect_matrix(term.shifted(0.6), [&](int site) { return reference::clover(this->links, site, 4.5, 1.7); });
  }
}

TYPED_TEST(CloverKernel, InverseIncludesTheShift) {
  this->expect_matrix(inverse(clover_term(to_field(this->links), 3.9, 1.7).shifted(0.6)),
                      [&](int site) { return inverse(reference::clover(this->links, site, 4.5, 1.7)); });
}

TEST(CloverTerm, InvertsIndefiniteBlocksAndZeroPivots) {
  const reference::Gauge links = random_gauge(uneven, 1);
  const auto x = random_field({.lattice = Lattice(uneven)}, 2);
  for (const double diagonal : {0.0, 0.3, -4.0}) {
    const auto pivoted = [&](int site) { return inverse(reference::clover(links, site, diagonal, 2)); };
    // The worst of these blocks has a condition number of some thousands, and dominates the result.
    EXPECT_LT(distance(values(inverse(clover_term(to_field(links), diagonal, 2)) * x),
                       reference::multiply_sites(links.volume(), pivoted, values(x))),
              1e-10)
        << diagonal;
  }
}

TEST(CloverTerm, NamesASingularSite) {
  reference::Gauge links = random_gauge(uneven, 1);
  const int site = 1 + 4 * (2 + 6 * (1 + 2 * 5));
  for (int mu = 0; mu < 4; ++mu) {
    links.set_link(site, mu, Matrix(3));
    links.set_link(links.shifted(site, mu, -1), mu, Matrix(3));
  }
  EXPECT_THAT([&] { inverse(clover_term(to_field(links), 0, 1)); },
              refuses("singular or not finite at the site (1, 2, 1, 5)"));
}

TEST(CloverTerm, ConvertsBetweenLowPrecisionsWithAStepForEachChirality) {
  const CloverField<Double> term = clover_term(to_field(random_gauge(uneven, 1)), 3.9, 1.7).shifted(0.25);
  const auto x = random_field({.lattice = term.lattice()}, 2);
  const CloverField<Half> half{CloverField<Single>(term)};
  EXPECT_EQ(half.steps().words().per_site, 2);
  EXPECT_EQ(half.rho(), 0.25);
  EXPECT_LT(distance(values(CloverField<Double>(half) * x), values(term * x)), tolerance<Half>);
  EXPECT_LT(distance(values(CloverField<Double>(CloverField<Single>(half)) * x), values(term * x)), tolerance<Half>);
}

} // namespace
} // namespace kirac::test
