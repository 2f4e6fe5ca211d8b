#include <kirac/dirac/actions.hpp>

#include <kirac/dirac/clover_term.hpp>

namespace kirac {
namespace {

/// Lets the checks that follow fail on all ranks or on none.
void require_same(const GaugeField& gauge, const Boundary& boundary, const std::string& parameters) {
  gauge.lattice().communicator().require_same(
      "the action", join(parameters, " and the boundary ", boundary[0], boundary[1], boundary[2], boundary[3]));
}

std::string listed(const std::vector<std::complex<double>>& numbers) {
  std::string text;
  for (const std::complex<double> z : numbers) {
    text += join(z);
  }
  return text;
}

Dirac<Double> wilson(const GaugeField& gauge, const WilsonParameters& p) {
  require_same(gauge, p.boundary, join("the mass ", p.mass));
  require_finite("the mass", p.mass);
  const double diagonal = 4 + p.mass;
  require(diagonal != 0, "the diagonal term 4 + mass is singular: the mass is ", p.mass);
  return {{LinkField<Double>(gauge), p.boundary}, {diagonal, 1 / diagonal, 1, 1 / diagonal}};
}

Dirac<Double> clover(const GaugeField& gauge, const CloverParameters& p) {
  require_same(gauge, p.boundary, join("the mass ", p.mass, ", csw ", p.csw, ", rho ", p.rho));
  require_finite("the mass", p.mass);
  Hop<Double> hop{LinkField<Double>(gauge), p.boundary};
  const CloverField<Double> term = clover_term(gauge, 4 + p.mass, p.csw).shifted(p.rho);
  const LocalTerm<Double> inverted = inverse(term);
  return {std::move(hop), {term, inverted, 1, inverted}};
}

Dirac<Double> domain_wall(const GaugeField& gauge, const ZMobiusParameters& p) {
  require_same(gauge, p.boundary, join("the mass ", p.mass, ", M5 ", p.m5, ", b ", listed(p.b), ", c ", listed(p.c)));
  require_finite("M5", p.m5);
  require(p.b.size() == p.c.size(), "there are ", p.b.size(), " values of b, but ", p.c.size(), " of c");
  FifthDimension fifth{{}, {p.b, p.c}, p.mass, p.m5};
  for (std::size_t s = 0; s < p.b.size(); ++s) {
    require_finite("b", p.b[s]);
    require_finite("c", p.c[s]);
    fifth.diagonal.same.push_back((4 - p.m5) * p.b[s] + 1.0);
    fifth.diagonal.shifted.push_back((4 - p.m5) * p.c[s] - 1.0);
  }
  const Bidiagonal one = Bidiagonal::identity(fifth.ls());
  const auto quotient = [&](const Bidiagonal& above, const Bidiagonal& below) -> LocalTerm<Double> {
    return FifthTerm<Double>(above, below, p.mass);
  };
  LocalParts<Double> parts{quotient(fifth.diagonal, one), quotient(one, fifth.diagonal),
                           p.b == one.same && p.c == one.shifted ? LocalTerm<Double>(1) : quotient(fifth.weight, one),
                           quotient(fifth.weight, fifth.diagonal)};
  return {{LinkField<Double>(gauge), p.boundary}, std::move(parts), std::move(fifth)};
}

ZMobiusParameters for_each_slice(const GaugeField& gauge, const MobiusParameters& p) {
  gauge.lattice().communicator().require_same("Ls", join(p.ls));
  require(p.ls >= 2 && p.ls <= max_inner_extent, "Ls must be between 2 and ", max_inner_extent, ", but is ", p.ls);
  using Coefficients = std::vector<std::complex<double>>;
  return {p.mass, p.m5, Coefficients(p.ls, p.b), Coefficients(p.ls, p.c), p.boundary};
}

} // namespace

ZMobiusParameters& ZMobiusParameters::from_omega(const std::vector<std::complex<double>>& omega, double base_b,
                                                 double base_c) {
  b.clear();
  c.clear();
  for (const std::complex<double> w : omega) {
    require(w != 0.0, "omega must not be zero");
    b.push_back(((base_b + base_c) / w + (base_b - base_c)) / 2.0);
    c.push_back(((base_b + base_c) / w - (base_b - base_c)) / 2.0);
  }
  return *this;
}

Wilson::Wilson(const GaugeField& gauge, const WilsonParameters& parameters) : Dirac(wilson(gauge, parameters)) {}

Clover::Clover(const GaugeField& gauge, const CloverParameters& parameters) : Dirac(clover(gauge, parameters)) {}

ZMobius::ZMobius(const GaugeField& gauge, const ZMobiusParameters& parameters)
    : Dirac(domain_wall(gauge, parameters)) {}

Mobius::Mobius(const GaugeField& gauge, const MobiusParameters& parameters)
    : ZMobius(gauge, for_each_slice(gauge, parameters)) {}

Shamir::Shamir(const GaugeField& gauge, const ShamirParameters& parameters)
    : Mobius(gauge, {parameters.mass, parameters.m5, parameters.ls, 1, 0, parameters.boundary}) {}

} // namespace kirac
