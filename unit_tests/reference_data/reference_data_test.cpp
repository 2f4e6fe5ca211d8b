// Checks against results from other programs, in the folder that KIRAC_REFERENCE_DATA names.

#include "support/fixtures.hpp"

#include <nlohmann/json.hpp>

namespace kirac::test {
namespace {

using nlohmann::json;

class ReferenceData : public testing::TestWithParam<const char*> {
protected:
  void SetUp() override {
    const char* const folder = std::getenv("KIRAC_REFERENCE_DATA"); // NOLINT(concurrency-mt-unsafe)
    if (folder == nullptr) {
      GTEST_SKIP() << "KIRAC_REFERENCE_DATA is not set";
    }
    data = folder;
    manifest = json::parse(contents(data / "operators/manifest.json"));
  }

  Dirac<Double> action(const std::string& name) const {
    const GaugeField gauge = read_gauge(data / "operators/gauge_3x3.nersc");
    const json& p = manifest[name];
    if (name == "wilson") {
      return Wilson(gauge, {.mass = p["mass"]});
    }
    if (name == "clover") {
      return Clover(gauge, {.mass = p["mass"], .csw = p["csw"]});
    }
    if (name == "shamir") {
      return Shamir(gauge, {.mass = p["mass"], .m5 = p["M5"], .ls = manifest["Ls"]});
    }
    if (name == "mobius") {
      return Mobius(gauge, {.mass = p["mass"], .m5 = p["M5"], .ls = manifest["Ls"], .b = p["b"], .c = p["c"]});
    }
    Array omega;
    for (std::size_t s = 0; s < p["omega_re"].size(); ++s) {
      omega.emplace_back(p["omega_re"][s].get<double>(), p["omega_im"][s].get<double>());
    }
    return ZMobius(gauge, ZMobiusParameters{.mass = p["mass"], .m5 = p["M5"]}.from_omega(omega, p["b"], p["c"]));
  }

  SpinorField<Double> field(const std::string& name, const Shape& shape) const {
    return read_npy(data / "operators" / (name + ".npy"), shape);
  }

  std::filesystem::path data;
  json manifest;
};

template <Precision P>
void expect_output(const Dirac<Double>& exact, const std::string& op, const SpinorField<Double>& input,
                   const SpinorField<Double>& expected) {
  const Dirac<P> dirac = in_precision<P>(exact);
  const SpinorField<P> in = copy_as<P>(input);
  const SpinorField<P> out(in.shape());
  const std::map<std::string, std::function<void()>> operators{
      {"M", [&] { dirac.apply(out, in); }},
      {"Mdag", [&] { dirac.apply_dagger(out, in); }},
      {"Meooe", [&] { dirac.apply_hop(out, in); }},
      {"Mooee", [&] { evaluate(out, dirac.parts().diagonal * in); }},
      {"MooeeInv", [&] { evaluate(out, dirac.parts().inverse * in); }},
      {"MooeeInvDag", [&] { evaluate(out, dirac.parts().inverse.adjoint() * in); }}};
  operators.at(op)();
  EXPECT_LT(distance(values(out), values(expected)), tolerance<P>) << P::name;
}

TEST_F(ReferenceData, EveryOperatorOutputIsMatched) {
  ASSERT_GE(manifest["operator_outputs"].size(), 20);
  for (const auto& output : manifest["operator_outputs"].items()) {
    const std::string& name = output.key();
    SCOPED_TRACE(name);
    const Dirac<Double> dirac = action(name.substr(0, name.find('_')));
    const std::string op = name.substr(name.find('_') + 1);
    const Shape shape4{.lattice = dirac.lattice()};
    const SpinorField<Double> in = field(output.value(), output.value() == "src4" ? shape4 : dirac.shape());
    const SpinorField<Double> expected = field(name, op == "ExportSolution" ? shape4 : dirac.shape());
    const SpinorField<Double> out(expected.shape());
    if (op == "ImportSource" || op == "ExportSolution") {
      op == "ImportSource" ? import_source(dirac, out, in, 0, SpinorField<Double>(out.shape()))
                           : export_solution(out, 0, in);
      EXPECT_LT(distance(values(out), values(expected)), tolerance<Double>);
    } else {
      expect_output<Double>(dirac, op, in, expected);
      expect_output<Single>(dirac, op, in, expected);
      expect_output<Half>(dirac, op, in, expected);
    }
  }
}

void expect_correlator(const std::vector<double>& actual, const std::vector<double>& expected) {
  ASSERT_EQ(actual.size(), expected.size());
  for (std::size_t t = 0; t < actual.size(); ++t) {
    EXPECT_NEAR(actual[t] / expected[t], 1, 1e-9) << "t = " << t;
  }
}

TEST_P(ReferenceData, CorrelatorsAreMatched) {
  const Dirac<Double> dirac = action(GetParam());
  const Propagator quark = propagator(dirac, point_source(dirac.lattice(), {}), {.tolerance = 1e-12});
  expect_correlator(pion_correlator(quark), manifest[GetParam()]["pion_correlator"]);
  if (dirac.fifth_dimension()) {
    expect_correlator(midpoint_correlator(quark), manifest[GetParam()]["J5q"]);
  }
}

INSTANTIATE_TEST_SUITE_P(Actions, ReferenceData, testing::Values("wilson", "clover", "shamir", "mobius"),
                         [](const auto& name) { return std::string(name.param); });

TEST_F(ReferenceData, BothGaugeFilesAreRead) {
  for (const char* name : {"operators/gauge_3x3.nersc", "operators/gauge_2row.nersc"}) {
    EXPECT_NEAR(read_gauge_file(data / name).plaquette, manifest["gauge"]["plaquette"], 1e-14);
  }
}

} // namespace
} // namespace kirac::test
