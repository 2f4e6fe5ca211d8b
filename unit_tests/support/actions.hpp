#pragma once

#include "support/fixtures.hpp"

namespace kirac::test {

inline const auto every_action = testing::Values("wilson", "clover", "shamir", "mobius", "zmobius");

inline ZMobiusParameters zmobius_parameters(const Boundary& boundary = antiperiodic_in_time) {
  return ZMobiusParameters{.mass = 0.1, .m5 = 1.6, .boundary = boundary}.from_omega(
      {1.2, 0.8, {0.5, 0.1}, {0.5, -0.1}});
}

inline Dirac<Double> make_action(const std::string& name, const GaugeField& gauge,
                                 const Boundary& boundary = antiperiodic_in_time) {
  if (name == "wilson") {
    return Wilson(gauge, {.mass = 0.1, .boundary = boundary});
  }
  if (name == "clover") {
    return Clover(gauge, {.mass = 0.1, .csw = 1.2, .boundary = boundary});
  }
  if (name == "shamir") {
    return Shamir(gauge, {.mass = 0.1, .m5 = 1.6, .ls = 4, .boundary = boundary});
  }
  if (name == "mobius") {
    return Mobius(gauge, {.mass = 0.1, .m5 = 1.6, .ls = 4, .b = 1.5, .c = 0.5, .boundary = boundary});
  }
  return ZMobius(gauge, zmobius_parameters(boundary));
}

/// The matrix that `make_action` makes, from the definitions.
inline Array reference_matrix(const std::string& name, const reference::Gauge& links, const Array& in) {
  const auto wilson = [&](double mass, const Array& x) {
    return combine(4 + mass, x, 1, reference::hop(links, antiperiodic_in_time, x));
  };
  if (name == "wilson") {
    return wilson(0.1, in);
  }
  if (name == "clover") {
    const auto term = [&](int site) { return reference::clover(links, site, 0, 1.2); };
    return combine(1, wilson(0.1, in), 1, reference::multiply_sites(links.volume(), term, in));
  }
  const Array b = name == "zmobius" ? zmobius_parameters().b : Array(4, name == "mobius" ? 1.5 : 1);
  const Array c = name == "zmobius" ? zmobius_parameters().c : Array(4, name == "mobius" ? 0.5 : 0);
  return combine(1, wilson(-1.6, reference::multiply_slices(reference::bidiagonal(b, c, 0.1), in)), 1,
                 reference::multiply_slices(reference::bidiagonal(Array(4, 1), Array(4, -1), 0.1), in));
}

/// A test for each action, on a smooth random field.
class ActionTest : public testing::TestWithParam<const char*> {
protected:
  reference::Gauge links = random_gauge(uneven, 1, 0.4);
  Dirac<Double> dirac = make_action(GetParam(), to_field(links));
};

inline std::string action_name(const testing::TestParamInfo<const char*>& info) { return info.param; }

} // namespace kirac::test
