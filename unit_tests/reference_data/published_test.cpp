// Other programs' files and published results, in the folder that KIRAC_REFERENCE_DATA names.

#include "support/fixtures.hpp"

#include <nlohmann/json.hpp>

#include <cstring>
#include <iomanip>

namespace kirac::test {
namespace {

using nlohmann::json;

class Published : public testing::Test {
protected:
  void SetUp() override {
    const char* const data = std::getenv("KIRAC_REFERENCE_DATA"); // NOLINT(concurrency-mt-unsafe)
    if (data == nullptr) {
      GTEST_SKIP() << "KIRAC_REFERENCE_DATA is not set";
    }
    folder = std::filesystem::path(data) / "files";
    manifest = json::parse(contents(folder / "manifest.json"));
  }

  /// Selects a result, and reads its gauge field.
  GaugeField open(const std::string& name) {
    for (const json& entry : manifest["published_results"]) {
      result = entry["name"] == name ? entry : result;
    }
    return read_gauge(folder / result.at("file").get<std::string>());
  }

  double parameter(const char* name) const { return result.at("parameters").at(name); }

  static Propagator smeared_propagator(const Dirac<Double>& dirac, const GaugeField& gauge) {
    const auto source = point_source(gauge.lattice(), {});
    gaussian_smear(source, gauge, 2, 5);
    return propagator(dirac, source, {.tolerance = 1e-13});
  }

  void expect_published(const Array& actual) const {
    ASSERT_EQ(actual.size(), result["published"].size());
    double worst = 0;
    for (std::size_t t = 0; t < actual.size(); ++t) {
      const Number expected(result["published"][t],
                            result.contains("published_imag") ? result["published_imag"][t].get<double>() : 0);
      EXPECT_LT(std::abs(actual[t] / expected - 1.0), result["suggested_rel_tol"]) << t;
      worst = std::max(worst, std::abs(actual[t] / expected - 1.0));
    }
    RecordProperty("largest_difference", join(std::setprecision(2), worst));
  }

  void expect_published(const std::vector<double>& actual) const {
    expect_published(Array(actual.begin(), actual.end()));
  }

  std::filesystem::path folder;
  json manifest;
  json result;
};

TEST_F(Published, EveryGaugeFileGivesItsPlaquetteOrIsRefusedByName) {
  const std::map<std::string, std::string> refusals{
      {"cl2qcd_4x4x4x4_wrong_checksum.ildg", "checksum is 0a3b09c8 d7a6d9a1"},
      {"julia_4x4x4x4_bare.ildg", "bare ILDG"},
      {"ddalphaamg_4x4x4x4.ddamg", "DDalphaAMG file"},
      {"openqcd_4x4x4x4_open_src.sfld", "spinor field"},
      {"openqcd_4x4x4x4_open_Dw_src.sfld", "spinor field"}};
  ASSERT_GE(manifest["files"].size(), 25);
  for (const json& entry : manifest["files"]) {
    const std::string name = entry["file"];
    SCOPED_TRACE(name);
    ReadOptions options;
    if (refusals.contains(name)) {
      EXPECT_THAT([&] { read_gauge(folder / name); }, refuses(refusals.at(name)));
      options = {Coord{4, 4, 4, 4}, true};
    }
    if (!refusals.contains(name) || name.ends_with(".ildg")) {
      const GaugeFile file = read_gauge_file(folder / name, {}, options);
      EXPECT_NEAR(file.plaquette, entry["plaquette"], 1e-10);
      EXPECT_NEAR(file.link_trace, entry["link_trace"], 1e-10);
      EXPECT_STRCASEEQ(file.format.c_str(), entry["format"].get<std::string>().c_str());
      EXPECT_EQ(std::ranges::count(file.verified, "checksum") == 1,
                entry["checksum"].is_object() && entry["checksum"]["ok"] == true);
    }
  }
}

TEST_F(Published, ChromasWilsonPion) {
  const GaugeField gauge = open("chroma_wilson_point");
  const Wilson dirac(gauge, {.mass = mass_from_kappa(parameter("kappa"))});
  expect_published(pion_correlator(propagator(dirac, point_source(gauge.lattice(), {}))));
}

TEST_F(Published, ChromasAnisotropicCloverPion) {
  const GaugeField gauge = open("chroma_clover_aniso");
  const Clover dirac(gauge, {.mass = parameter("mass"),
                             .csw = parameter("clovCoeffR"),
                             .csw_t = parameter("clovCoeffT"),
                             .anisotropy = {parameter("xi0"), parameter("nu")}});
  expect_published(pion_correlator(smeared_propagator(dirac, gauge)));
}

TEST_F(Published, ChromasAnisotropicDomainWallPionAndMidpoint) {
  const GaugeField gauge = open("chroma_dwf_aniso");
  const Shamir dirac(
      gauge,
      {.mass = parameter("mf"), .m5 = parameter("M5"), .ls = 4, .anisotropy = {parameter("xi0"), parameter("nu")}});
  const Propagator quark = smeared_propagator(dirac, gauge);
  std::vector<double> both = pion_correlator(quark);
  std::ranges::copy(midpoint_correlator(quark), std::back_inserter(both));
  expect_published(both);
}

TEST_F(Published, LalibesPionOfTwoMasses) {
  const GaugeField gauge = open("lalibe_clover");
  const auto quark = [&](const char* mass) {
    return smeared_propagator(Clover(gauge, {.mass = parameter(mass), .csw = parameter("csw")}), gauge).quark;
  };
  expect_published(meson_correlators(quark("mass_up"), quark("mass_down"))[0][15]);
}

/// An openQCD spinor file of a 4^4 lattice, in Kirac's order and basis.
Array openqcd_spinors(const std::filesystem::path& path) {
  // openQCD has g_k = [0, -i s_k; i s_k, 0] and g_t = [0, -1; -1, 0], with the Pauli matrices s_k. The sum over all 16
  // products of Gamma X Gamma_openQCD^dag maps those to Kirac's, for any X that does not make it zero.
  const Number i(0, 1);
  const std::array<Array, 4> blocks{{{0, -i, -i, 0}, {0, -1, 1, 0}, {-i, 0, 0, i}, {-1, 0, 0, -1}}};
  Matrix change(4, random_array(16, 1).data());
  for (int mu = 0; mu < 4; ++mu) {
    Matrix upper(4);
    for (int k = 0; k < 4; ++k) {
      upper(k / 2, 2 + k % 2) = blocks.at(mu)[k];
    }
    change = change + reference::gamma(mu) * change * (upper + adjoint(upper));
  }
  const std::string bytes = contents(path);
  Array stored(std::size_t{12} * 256);
  std::memcpy(static_cast<void*>(stored.data()), &bytes.at(28), bytes.size() - 28);
  Array spinors(stored.size());
  for (int k = 0; k < 12 * 256; ++k) {
    const auto [x, y, z, t] = reference::Gauge{{4, 4, 4, 4}, {}}.position(k / 12);
    for (int spin = 0; spin < 4; ++spin) {
      spinors[k] += change(k % 12 / 3, spin) * stored[12 * (z + 4 * (y + 4 * (x + 4 * t))) + 3 * spin + k % 3];
    }
  }
  return spinors;
}

TEST_F(Published, OpenQcdsCloverMatrixWithOpenBoundaries) {
  const GaugeField gauge = open("openqcd_apply");
  const Clover dirac(
      gauge,
      {.mass = mass_from_kappa(parameter("kappa")), .csw = parameter("csw"), .open = OpenBoundary{parameter("cF")}});
  const SpinorField<Double> out(dirac.shape());
  dirac.apply(out, to_field(dirac.shape(), openqcd_spinors(folder / "openqcd_4x4x4x4_open_src.sfld")));
  const double difference = distance(values(out), openqcd_spinors(folder / "openqcd_4x4x4x4_open_Dw_src.sfld"));
  EXPECT_LT(difference, 1e-13);
  RecordProperty("largest_difference", join(std::setprecision(2), difference));
}

} // namespace
} // namespace kirac::test
