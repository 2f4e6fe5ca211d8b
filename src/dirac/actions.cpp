#include <kirac/dirac/actions.hpp>

#include <kirac/dirac/clover_term.hpp>

#include "dirac/open_boundary.hpp"

namespace kirac {
namespace {

/// Checks what all actions have. All later checks fail on all ranks or on none.
template <class Parameters>
void check_common(const GaugeField& gauge, const Parameters& p, const std::string& other_parameters) {
  const auto [xi0, nu] = p.anisotropy;
  gauge.lattice().communicator().require_same("the action",
                                              join("the mass ", p.mass, ", ", other_parameters, ", xi0 ", xi0, ", nu ",
                                                   nu, " and the boundary ", listed(p.boundary)));
  require_finite("the mass", p.mass);
  require(xi0 > 0 && nu > 0 && std::isnormal(p.anisotropy.spatial_weight()),
          "xi0 and nu must be positive and finite, but are ", xi0, " and ", nu);
}

template <class Parameters>
Hop<Double> make_hop(const GaugeField& gauge, const Parameters& p) {
  const double spatial = p.anisotropy.spatial_weight();
  return {LinkField<Double>(gauge), p.boundary, false, {spatial, spatial, spatial, 1}};
}

/// The terms of a 4-d matrix whose diagonal is a number.
std::pair<LocalTerm<Double>, LocalTerm<Double>> with_inverse(double diagonal, double twist) {
  if (twist == 0) {
    return {diagonal, 1 / diagonal};
  }
  const LocalTerm<Double> unit = TwistedTerm<Double>{std::nullopt, twist / diagonal};
  return {unit.scaled(diagonal), unit.adjoint().scaled(diagonal / (diagonal * diagonal + twist * twist))};
}

std::pair<LocalTerm<Double>, LocalTerm<Double>> with_inverse(const CloverField<Double>& term, double twist) {
  if (twist == 0) {
    return {term, inverse(term)};
  }
  return {TwistedTerm<Double>{term, twist}, TwistedTerm<Double>{term, -twist, inverse_square(term, twist)}};
}

/// Without a clover field if `plain`.
Dirac<Double> four_dimensional(const GaugeField& gauge, const CloverParameters& p, bool plain) {
  const double csw_t = p.csw_t.value_or(p.csw);
  const std::optional<double> cf = p.open ? std::optional(p.open->cf) : std::nullopt;
  check_common(
      gauge, p,
      join("csw ", p.csw, ", csw_t ", csw_t, ", rho ", p.rho, ", mu ", p.twisted_mass, cf ? join(", cF ", *cf) : ""));
  require_finite("the twisted mass", p.twisted_mass);
  const double diagonal = p.anisotropy.diagonal() + p.mass;
  require(!plain || diagonal != 0, "the diagonal term 4 + mass is singular: the mass is ", p.mass);
  Hop<Double> hop = make_hop(p.open ? without_boundary_links(gauge) : gauge, p);
  const auto [term, inverted] =
      plain ? with_inverse(diagonal, p.twisted_mass)
            : with_inverse(clover_term(gauge, {diagonal, p.csw / p.anisotropy.xi0, csw_t, cf}).shifted(p.rho),
                           p.twisted_mass);
  return {std::move(hop), {term, inverted, 1, inverted}, std::nullopt, p.open.has_value()};
}

Dirac<Double> with_term(const GaugeField& gauge, const CloverField<Double>& term, const WilsonParameters& p) {
  check_common(gauge, p, join("mu ", p.twisted_mass));
  require_finite("the twisted mass", p.twisted_mass);
  require(term.lattice() == gauge.lattice(), "the clover term's lattice is ", term.lattice(), ", but the links' is ",
          gauge.lattice());
  const auto [diagonal, inverted] = with_inverse(term, p.twisted_mass);
  return {make_hop(gauge, p), {diagonal, inverted, 1, inverted}};
}

Dirac<Double> wilson(const GaugeField& gauge, const WilsonParameters& p) {
  return four_dimensional(gauge, {p.mass, 0, 0, 0, p.boundary, p.anisotropy, p.twisted_mass, p.open}, !p.open);
}

Dirac<Double> domain_wall(const GaugeField& gauge, const ZMobiusParameters& p) {
  check_common(gauge, p, join("M5 ", p.m5, ", b ", listed(p.b), ", c ", listed(p.c)));
  require_finite("M5", p.m5);
  require(p.b.size() == p.c.size(), "there are ", p.b.size(), " values of b, but ", p.c.size(), " of c");
  FifthDimension fifth{{}, {p.b, p.c}, p.mass, p.anisotropy.diagonal() - p.m5};
  for (std::size_t s = 0; s < p.b.size(); ++s) {
    require_finite("b", p.b[s]);
    require_finite("c", p.c[s]);
    fifth.diagonal.same.push_back(fifth.kernel_diagonal * p.b[s] + 1.0);
    fifth.diagonal.shifted.push_back(fifth.kernel_diagonal * p.c[s] - 1.0);
  }
  const Bidiagonal one = Bidiagonal::identity(fifth.ls());
  const auto quotient = [&](const Bidiagonal& above, const Bidiagonal& below) -> LocalTerm<Double> {
    return FifthTerm<Double>(above, below, p.mass, gauge.lattice().communicator());
  };
  LocalParts<Double> parts{quotient(fifth.diagonal, one), quotient(one, fifth.diagonal),
                           p.b == one.same && p.c == one.shifted ? LocalTerm<Double>(1) : quotient(fifth.weight, one),
                           quotient(fifth.weight, fifth.diagonal)};
  return {make_hop(gauge, p), std::move(parts), std::move(fifth)};
}

ZMobiusParameters for_each_slice(const GaugeField& gauge, const MobiusParameters& p) {
  gauge.lattice().communicator().require_same("Ls", join(p.ls));
  require_ls(p.ls);
  using Coefficients = std::vector<std::complex<double>>;
  return {p.mass, p.m5, Coefficients(p.ls, p.b), Coefficients(p.ls, p.c), p.boundary, p.anisotropy};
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

Clover::Clover(const GaugeField& gauge, const CloverParameters& parameters)
    : Dirac(four_dimensional(gauge, parameters, false)) {}

Clover::Clover(const GaugeField& gauge, const CloverField<Double>& term, const Boundary& boundary,
               const Anisotropy& anisotropy, double twisted_mass)
    : Dirac(with_term(gauge, term, {0, boundary, anisotropy, twisted_mass})) {}

ZMobius::ZMobius(const GaugeField& gauge, const ZMobiusParameters& parameters)
    : Dirac(domain_wall(gauge, parameters)) {}

Mobius::Mobius(const GaugeField& gauge, const MobiusParameters& parameters)
    : ZMobius(gauge, for_each_slice(gauge, parameters)) {}

Shamir::Shamir(const GaugeField& gauge, const ShamirParameters& parameters)
    : Mobius(gauge, {parameters.mass, parameters.m5, parameters.ls, 1, 0, parameters.boundary, parameters.anisotropy}) {
}

} // namespace kirac
