#include "action.hpp"

#include <kirac/dirac/actions.hpp>
#include <kirac/io/gauge_file.hpp>

namespace kirac::cli {
namespace {

void check_parameters(const ActionArguments& a) {
  const bool domain_wall = a.action == "shamir" || a.action == "mobius";
  const auto allow = [&](const char* option, bool given, bool used) {
    require(used || !given, "the ", a.action, " action has no use for ", option);
  };
  allow("--csw", a.csw.has_value(), a.action == "clover");
  allow("--m5", a.m5.has_value(), domain_wall);
  allow("--ls", a.ls.has_value(), domain_wall);
  allow("--b", a.b.has_value(), a.action == "mobius" || (a.action == "shamir" && a.b == 1.0));
  allow("--c", a.c.has_value(), a.action == "mobius" || (a.action == "shamir" && a.c == 0.0));
  require(a.mass || a.kappa, "the ", a.action, " action needs --mass or --kappa");
  require(a.kappa.value_or(1) > 0, "--kappa must be positive, but is ", a.kappa.value_or(1));
  require(a.csw || a.action != "clover", "the clover action needs --csw");
  require(a.ls || !domain_wall, "the ", a.action, " action needs --ls");
}

GaugeField load_gauge(const ActionArguments& a) {
  const Ranks ranks = to_ranks(a.ranks);
  if (!a.tile) {
    return read_gauge(a.gauge, ranks);
  }
  // The period need not fit the rank grid, so each rank reads all of it.
  std::optional<GaugeField> period;
  ranks.communicator.together([&] { period = read_gauge(a.gauge, Ranks::self()); });
  return tile(*period, Lattice(to_coord(*a.tile), ranks));
}

} // namespace

Dirac<Double> make_dirac(const ActionArguments& arguments) {
  const ActionArguments& a = arguments;
  check_parameters(a);
  const GaugeField gauge = load_gauge(a);
  const double mass = a.kappa ? mass_from_kappa(*a.kappa) : a.mass.value_or(unset);
  const Boundary boundary{a.boundary[0], a.boundary[1], a.boundary[2], a.boundary[3]};
  if (a.action == "wilson") {
    return Wilson(gauge, {.mass = mass, .boundary = boundary});
  }
  if (a.action == "clover") {
    return Clover(gauge, {.mass = mass, .csw = a.csw.value_or(unset), .boundary = boundary});
  }
  const MobiusParameters defaults;
  const double m5 = a.m5.value_or(defaults.m5);
  if (a.action == "shamir") {
    return Shamir(gauge, {mass, m5, a.ls.value_or(0), boundary});
  }
  return Mobius(gauge, {mass, m5, a.ls.value_or(0), a.b.value_or(defaults.b), a.c.value_or(defaults.c), boundary});
}

void check_output(const std::string& output, std::initializer_list<std::string> inputs) {
  const Communicator ranks;
  require_writable(output, ranks);
  ranks.together([&] {
    for (const std::string& input : inputs) {
      std::error_code missing;
      require(!std::filesystem::equivalent(output, input, missing), "the output ", std::filesystem::path(output),
              " would replace an input");
    }
  });
}

} // namespace kirac::cli
