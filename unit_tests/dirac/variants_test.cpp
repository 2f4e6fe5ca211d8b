// Anisotropy, twisted mass and open boundaries.

#include "support/actions.hpp"

#include <numbers>

namespace kirac::test {
namespace {

struct Variant {
  const char* name;
  CloverParameters parameters;
};

std::ostream& operator<<(std::ostream& out, const Variant& variant) { return out << variant.name; }

class ActionVariant : public testing::TestWithParam<Variant> {
protected:
  Dirac<Double> make_dirac() const {
    const GaugeField gauge = to_field(links);
    return p.csw == 0 ? Dirac<Double>(Wilson(gauge, {p.mass, p.boundary, p.anisotropy, p.twisted_mass, p.open}))
                      : Clover(gauge, p);
  }

  /// How far a site is from the nearest end of time.
  int depth(int site) const { return std::min(links.position(site)[3], uneven.t - 1 - links.position(site)[3]); }

  Matrix diagonal(int site) const {
    const Matrix gamma_5 = reference::gamma(0) * reference::gamma(1) * reference::gamma(2) * reference::gamma(3);
    const double shift = 1 + 3 * spatial + p.mass + (p.open && depth(site) == 1 ? p.open->cf - 1 : 0);
    Matrix a = p.open && depth(site) == 0
                   ? Matrix(12, 1)
                   : reference::clover(links, site, shift, p.csw / p.anisotropy.xi0, p.csw_t.value_or(p.csw));
    for (int k = 0; k < 12; ++k) {
      a(k, k) += Number(0, p.twisted_mass) * gamma_5(k / 3, k / 3);
    }
    return a;
  }

  Array matrix(const Array& in, bool dagger) const {
    reference::Gauge weighted = links;
    for (int k = 0; k < 4 * links.volume(); ++k) {
      const bool cut = p.open && (depth(k / 4) == 0 || depth(links.shifted(k / 4, k % 4, 1)) == 0);
      weighted.set_link(k / 4, k % 4, (cut ? 0 : (k % 4 < 3 ? spatial : 1)) * links.link(k / 4, k % 4));
    }
    const auto term = [&](int site) { return dagger ? adjoint(diagonal(site)) : diagonal(site); };
    return combine(1, reference::multiply_sites(links.volume(), term, in), 1,
                   reference::hop(weighted, p.boundary, in, dagger));
  }

  CloverParameters p = GetParam().parameters;
  double spatial = p.anisotropy.nu / p.anisotropy.xi0;
  reference::Gauge links = random_gauge(uneven, 1, 0.4);
  Dirac<Double> dirac = make_dirac();
};

INSTANTIATE_TEST_SUITE_P(
    Actions, ActionVariant,
    testing::Values(Variant{"anisotropic_wilson", {.mass = 0.1, .csw = 0, .anisotropy = {2.5, 0.9}}},
                    Variant{"anisotropic_clover", {.mass = 0.1, .csw = 0.9, .csw_t = 1.1, .anisotropy = {2.5, 0.9}}},
                    Variant{"twisted_wilson", {.mass = -0.2, .csw = 0, .twisted_mass = 0.3}},
                    Variant{"twisted_clover", {.mass = -0.2, .csw = 1.2, .twisted_mass = -0.3}},
                    Variant{"open_wilson", {.mass = 0.1, .csw = 0, .open = OpenBoundary{1.3}}},
                    Variant{"open_clover", {.mass = 0.1, .csw = 2, .open = OpenBoundary{1.3}}},
                    Variant{"everything",
                            {0.1, 1.2, 1.4, 0, {Number(0.6, 0.8), 1, -1, 1}, {2, 1.1}, 0.2, OpenBoundary{0.9}}}),
    [](const auto& variant) { return std::string(variant.param.name); });

TEST_P(ActionVariant, MatchesItsDefinitionInEveryPrecision) {
  for (const Width width : {Width::full, Width::single, Width::half}) {
    with_precision(width, [&]<Precision P>(P) {
      const Dirac<P> narrow = in_precision<P>(dirac);
      for (const int columns : {1, 5}) {
        SCOPED_TRACE(join(P::name, ", ", columns, " columns"));
        const auto in = random_field<P>(dirac.shape(columns), 2);
        const SpinorField<P> out(in.shape());
        narrow.apply(out, in);
        EXPECT_LT(distance(values(out), matrix(values(in), false)), tolerance<P>);
        narrow.apply_dagger(out, in);
        EXPECT_LT(distance(values(out), matrix(values(in), true)), tolerance<P>);
        const auto inverted = [&](int site) { return inverse(diagonal(site)); };
        EXPECT_LT(distance(values(narrow.parts().inverse * in),
                           reference::multiply_sites(links.volume(), inverted, values(in))),
                  tolerance<P>);
      }
    });
  }
  EXPECT_EQ(dirac.hop().links.format(), LinkFormat::reals12);
}

TEST_P(ActionVariant, IsSolvedInEveryFormAndByBothMethods) {
  const auto b = random_field(dirac.shape(2), 2);
  const SpinorField<Double> x(b.shape());
  for (const SchurForm form : {SchurForm::symmetric, SchurForm::asymmetric}) {
    for (const Method method : {Method::cg, Method::bicgstab}) {
      EXPECT_EQ(DiracSolver(dirac, {.tolerance = 1e-12, .method = method}, 2, form).solve(x, b).method, method);
      EXPECT_LT(distance(matrix(values(x), false), values(b)), 1e-10);
    }
  }
}

/// By expansion along the first row of what is left of a chiral block.
Number determinant(const Matrix& a, int row, unsigned columns) { // NOLINT(misc-no-recursion)
  Number sum = columns == 0 ? 1 : 0;
  double sign = 1;
  for (int j = 0; j < 12; ++j) {
    if ((columns >> j & 1U) != 0) {
      sum += std::exchange(sign, -sign) * a(row, j) * determinant(a, row + 1, columns ^ (1U << j));
    }
  }
  return sum;
}

TEST_P(ActionVariant, HasTheTraceLogOfItsDiagonal) {
  std::array<Number, 2> logs{};
  for (int site = 0; site < links.volume(); ++site) {
    const auto [x, y, z, t] = links.position(site);
    const Matrix a = diagonal(site);
    logs.at((x + y + z + t) % 2) += std::log(determinant(a, 0, 0x3f) * determinant(a, 6, 0xfc0));
  }
  EXPECT_LT(std::abs(std::exp(trace_log(dirac, Parity::odd) - logs[1]) - 1.0), 1e-10);
  EXPECT_LT(std::abs(std::exp(trace_log(dirac) - logs[0] - logs[1]) - 1.0), 1e-10);
}

TEST(TraceLog, HasTheSignOfIndefiniteBlocks) {
  int negative = 0;
  for (unsigned seed = 0; seed < 6; ++seed) {
    const reference::Gauge links = random_gauge({2, 2, 2, 2}, seed);
    Number product = 1;
    for (int site = 0; site < links.volume(); ++site) {
      const Matrix a = reference::clover(links, site, 1, 3);
      product *= determinant(a, 0, 0x3f) * determinant(a, 6, 0xfc0);
    }
    const Number log = trace_log(Clover(to_field(links), {.mass = -3, .csw = 3}));
    EXPECT_NEAR(log.real(), std::log(std::abs(product)), 1e-9);
    EXPECT_EQ(std::abs(log.imag()), product.real() < 0 ? std::numbers::pi : 0);
    negative += product.real() < 0 ? 1 : 0;
  }
  EXPECT_GT(negative, 0);
  EXPECT_THAT([] { trace_log(make_action("shamir", GaugeField(Lattice(uneven)))); }, refuses("domain-wall"));
}

// Scaled spatial links give the same hop, and M5 makes up for the diagonal.
TEST(AnisotropicDomainWall, IsTheIsotropicOneOnScaledLinks) {
  reference::Gauge links = random_gauge(uneven, 1, 0.4);
  const Mobius dirac(to_field(links), {.mass = 0.1, .m5 = 1.2, .ls = 4, .anisotropy = {2.5, 1.25}});
  std::for_each_n(links.links.begin(), 27 * links.volume(), [](Number& z) { z *= 0.5; });
  const Mobius scaled(to_field(links), {.mass = 0.1, .m5 = 2.7, .ls = 4});
  const auto source = point_source(dirac.lattice(), {}, 1);
  EXPECT_LT(distance(values(propagator(dirac, source, {.tolerance = 1e-13}).quark),
                     values(propagator(scaled, source, {.tolerance = 1e-13}).quark)),
            1e-10);
}

TEST(OpenBoundaries, HoldNoSourceAndNoQuark) {
  const Clover dirac(to_field(random_gauge(uneven, 1, 0.4)), {.mass = 0.1, .csw = 1, .open = OpenBoundary{}});
  const std::vector<double> pion = pion_correlator(propagator(dirac, wall_source(dirac.lattice(), 1, 2)));
  EXPECT_EQ(pion.front() + pion.back(), 0);
  EXPECT_GT(pion[6], 0);
  EXPECT_THAT([&] { propagator(dirac, point_source(dirac.lattice(), {})); }, refuses("vanish at t = 0 and t = 7"));
  const GaugeField thin{Lattice({2, 2, 2, 2})};
  EXPECT_THAT([&] { Wilson(thin, {.mass = 0, .open = OpenBoundary{}}); }, refuses("at least 4 time slices"));
  EXPECT_THAT([&] { Wilson(thin, {.mass = 0, .anisotropy = {0, 1}}); }, refuses("xi0 and nu"));
  EXPECT_THAT([&] { Wilson(thin, {.mass = 0, .twisted_mass = unset}); }, refuses("the twisted mass"));
}

} // namespace
} // namespace kirac::test
