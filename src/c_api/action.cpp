#include "c_api/action.hpp"

#include <kirac/dirac/actions.hpp>

#include "c_api/calls.hpp"

namespace kirac::c_api {
namespace {

constexpr kirac_action defaults() {
  kirac_action a{};
  a.mass = a.csw = a.csw_t = unset;
  for (int mu = 0; mu < 4; ++mu) {
    a.boundary[mu][0] = antiperiodic_in_time.at(mu).real();
  }
  a.xi0 = a.nu = a.cf = 1;
  a.m5 = MobiusParameters().m5;
  a.b = MobiusParameters().b;
  a.c = MobiusParameters().c;
  return a;
}

void check_members(const kirac_action& a) {
  const char* const kind = std::array{"Wilson", "clover", "Shamir", "Mobius", "zMobius"}.at(
      choice<int>("the action's kind", a.kind, KIRAC_ZMOBIUS));
  choice<int>("the action's normalisation", a.normalisation, KIRAC_KAPPA_NORMALISATION);
  const auto allow = [&](const char* member, bool changed, bool used) {
    require(used || !changed, "the ", kind, " action", a.clover != nullptr ? " with the host's clover term" : "",
            " has no use for ", member);
  };
  constexpr kirac_action d = defaults();
  const bool four_d = a.kind <= KIRAC_CLOVER;
  allow("twisted_mass", a.twisted_mass != 0, four_d);
  allow("open", a.open != 0, four_d && a.clover == nullptr);
  allow("cf without open", a.cf != d.cf, a.open != 0);
  allow("clover", a.clover != nullptr, a.kind == KIRAC_CLOVER);
  allow("csw or csw_t", !std::isnan(a.csw) || !std::isnan(a.csw_t), a.kind == KIRAC_CLOVER && a.clover == nullptr);
  allow("ls or m5", a.ls > 1 || a.m5 != d.m5, !four_d);
  allow("b or c", a.b != d.b || a.c != d.c, a.kind == KIRAC_MOBIUS || (a.kind == KIRAC_SHAMIR && a.b == 1 && a.c == 0));
  allow("b_s or c_s", a.b_s != nullptr || a.c_s != nullptr, a.kind == KIRAC_ZMOBIUS);
  allow("kappa normalisation", a.normalisation == KIRAC_KAPPA_NORMALISATION, a.kind != KIRAC_ZMOBIUS);
  if (a.kind == KIRAC_ZMOBIUS) {
    require_ls(a.ls);
    given("b_s", a.b_s);
    given("c_s", a.c_s);
  }
}

double divisor_of(const kirac_action& a) {
  if (a.normalisation == KIRAC_MASS_NORMALISATION) {
    return 1;
  }
  const double wilson = Anisotropy{a.xi0, a.nu}.diagonal();
  const double divisor =
      a.kind <= KIRAC_CLOVER ? wilson + a.mass : (a.kind == KIRAC_MOBIUS ? a.b : 1) * (wilson - a.m5) + 1;
  require(std::isnormal(divisor),
          "kappa normalisation needs a constant diagonal that is finite and not zero, but the mass ", a.mass, ", xi0 ",
          a.xi0, " and nu ", a.nu, " give ", divisor);
  return divisor;
}

Dirac<Double> make_dirac(const GaugeField& gauge, const kirac_action& a, double divisor) {
  Boundary boundary;
  for (int mu = 0; mu < 4; ++mu) {
    boundary.at(mu) = {a.boundary[mu][0], a.boundary[mu][1]};
  }
  const Anisotropy anisotropy{a.xi0, a.nu};
  const auto open = a.open != 0 ? std::optional(OpenBoundary{a.cf}) : std::nullopt;
  if (a.clover != nullptr) {
    const auto term = describe(gauge.lattice().communicator(), "clover", a.clover, a.clover_layout, 1 / divisor);
    return Clover(gauge, clover_from_host(gauge.lattice(), term.arrays, term.layout), boundary, anisotropy,
                  a.twisted_mass);
  }
  const auto list = [&](const double* parts) {
    const auto* const numbers = reinterpret_cast<const std::complex<double>*>(parts);
    return std::vector(numbers, numbers + a.ls);
  };
  switch (a.kind) {
  case KIRAC_WILSON:
    return Wilson(gauge, {a.mass, boundary, anisotropy, a.twisted_mass, open});
  case KIRAC_CLOVER:
    return Clover(
        gauge, {a.mass, a.csw, std::isnan(a.csw_t) ? a.csw : a.csw_t, 0, boundary, anisotropy, a.twisted_mass, open});
  case KIRAC_SHAMIR:
    return Shamir(gauge, {a.mass, a.m5, a.ls, boundary, anisotropy});
  case KIRAC_MOBIUS:
    return Mobius(gauge, {a.mass, a.m5, a.ls, a.b, a.c, boundary, anisotropy});
  default:
    return ZMobius(gauge, {a.mass, a.m5, list(a.b_s), list(a.c_s), boundary, anisotropy});
  }
}

} // namespace

Action make_action(const GaugeField& gauge, const kirac_action* action) {
  const Communicator& ranks = gauge.lattice().communicator();
  double divisor = 1;
  ranks.together([&] {
    check_members(given("action", action));
    divisor = divisor_of(*action);
  });
  ranks.require_same("the action", join("kind ", action->kind, " in normalisation ", action->normalisation,
                                        action->clover != nullptr ? " with a clover term" : ""));
  return {make_dirac(gauge, *action, divisor), divisor};
}

} // namespace kirac::c_api

constinit const kirac_action kirac_default_action = kirac::c_api::defaults();
