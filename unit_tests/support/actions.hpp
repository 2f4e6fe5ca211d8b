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

/// From the definitions, for the mass, csw and boundary alone.
inline Array reference_matrix(const reference::Gauge& links, const CloverParameters& p, const Array& in) {
  const auto term = [&](int site) { return reference::clover(links, site, 4 + p.mass, p.csw); };
  const Array diagonal =
      p.csw == 0 ? combine(4 + p.mass, in, 0, in) : reference::multiply_sites(links.volume(), term, in);
  return combine(1, diagonal, 1, reference::hop(links, p.boundary, in));
}

inline Array reference_matrix(const reference::Gauge& links, const ZMobiusParameters& p, const Array& in) {
  const auto times = [&](const Array& same, const Array& shifted) {
    return reference::multiply_slices(reference::bidiagonal(same, shifted, p.mass), in);
  };
  const CloverParameters kernel{.mass = -p.m5, .csw = 0, .boundary = p.boundary};
  return combine(1, reference_matrix(links, kernel, times(p.b, p.c)), 1,
                 times(Array(p.b.size(), 1), Array(p.b.size(), -1)));
}

/// The matrix that `make_action` makes.
inline Array reference_matrix(const std::string& name, const reference::Gauge& links, const Array& in) {
  if (name == "wilson" || name == "clover") {
    return reference_matrix(links, CloverParameters{.mass = 0.1, .csw = name == "clover" ? 1.2 : 0}, in);
  }
  ZMobiusParameters p = zmobius_parameters();
  if (name != "zmobius") {
    p.b = Array(4, name == "mobius" ? 1.5 : 1);
    p.c = Array(4, name == "mobius" ? 0.5 : 0);
  }
  return reference_matrix(links, p, in);
}

/// A test for each action, on a smooth random field.
class ActionTest : public testing::TestWithParam<const char*> {
protected:
  reference::Gauge links = random_gauge(uneven, 1, 0.4);
  Dirac<Double> dirac = make_action(GetParam(), to_field(links));
};

inline std::string action_name(const testing::TestParamInfo<const char*>& info) { return info.param; }

} // namespace kirac::test
