#include "action.hpp"

#include <kirac/dirac/actions.hpp>

#include "files.hpp"

#include <numbers>

namespace kirac::cli {
namespace {

double mass_of(const ActionArguments& a) { return a.kappa ? mass_from_kappa(*a.kappa) : a.mass.value_or(unset); }

void check_parameters(const ActionArguments& a) {
  const bool four_d = a.action == "wilson" || a.action == "clover";
  const bool zmobius = a.action == "zmobius";
  const auto allow = [&](const char* option, bool given, bool used) {
    require(used || !given, "the ", a.action, " action has no use for ", option);
  };
  allow("--csw", a.csw.has_value(), a.action == "clover");
  allow("--csw-t", a.csw_t.has_value(), a.action == "clover");
  allow("--mu", a.mu.has_value(), four_d);
  allow("open boundaries", a.open, four_d);
  allow("--m5", a.m5.has_value(), !four_d);
  allow("--ls", a.ls.has_value(), !four_d);
  allow("--b", a.b.has_value(), !four_d && (a.action != "shamir" || a.b == 1.0));
  allow("--c", a.c.has_value(), !four_d && (a.action != "shamir" || a.c == 0.0));
  allow("--omega", !a.omega.empty(), zmobius);
  require(!std::isnan(mass_of(a)), "the ", a.action, " action needs --mass or --kappa");
  require(a.csw || a.action != "clover", "the clover action needs --csw");
  require(a.ls || four_d || zmobius, "the ", a.action, " action needs --ls");
  if (a.ls) {
    require_ls(*a.ls);
  }
  require(!zmobius || !a.omega.empty(), "the zmobius action needs --omega");
  require(!zmobius || !a.ls || a.ls == std::ssize(a.omega), "--omega has ", a.omega.size(), " values, but --ls is ",
          a.ls.value_or(0));
  require(a.open || !a.cf, "--cf needs open boundaries: --boundary 1,1,1,open");
  require(!a.open || a.twist[3] == 0, "an open boundary has no twist");
}

Boundary boundary_of(const ActionArguments& a) {
  Boundary boundary;
  for (int mu = 0; mu < 4; ++mu) {
    // Whole turns stay real, which the kernel has a faster way for.
    const double turn = std::remainder(a.twist.at(mu), 2);
    boundary.at(mu) = a.boundary.at(mu) * (std::abs(turn) == 1 ? -1 : std::polar(1.0, std::numbers::pi * turn));
  }
  return boundary;
}

} // namespace

GaugeField load_gauge(const ActionArguments& arguments) {
  check_parameters(arguments);
  return load_gauge(arguments.gauge);
}

Dirac<Double> make_dirac(const ActionArguments& arguments, const GaugeField& gauge) {
  const ActionArguments& a = arguments;
  const double mass = mass_of(a);
  const Boundary boundary = boundary_of(a);
  const Anisotropy anisotropy{a.xi0, a.nu};
  const auto open = a.open ? std::optional(OpenBoundary{a.cf.value_or(1)}) : std::nullopt;
  if (a.action == "wilson") {
    return Wilson(gauge, {mass, boundary, anisotropy, a.mu.value_or(0), open});
  }
  if (a.action == "clover") {
    return Clover(gauge, {mass, a.csw.value_or(unset), a.csw_t, 0, boundary, anisotropy, a.mu.value_or(0), open});
  }
  const MobiusParameters defaults;
  const double m5 = a.m5.value_or(defaults.m5);
  if (a.action == "zmobius") {
    return ZMobius(gauge, ZMobiusParameters{mass, m5, {}, {}, boundary, anisotropy}.from_omega(a.omega, a.b.value_or(1),
                                                                                               a.c.value_or(0)));
  }
  if (a.action == "shamir") {
    return Shamir(gauge, {mass, m5, a.ls.value_or(0), boundary, anisotropy});
  }
  return Mobius(gauge,
                {mass, m5, a.ls.value_or(0), a.b.value_or(defaults.b), a.c.value_or(defaults.c), boundary, anisotropy});
}

} // namespace kirac::cli
