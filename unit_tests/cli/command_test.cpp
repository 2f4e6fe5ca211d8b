#include "support/actions.hpp"

#ifdef KIRAC_USE_MPI
#include "launch.hpp"
#endif

#include <nlohmann/json.hpp>
#include <sys/wait.h>

namespace kirac::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

struct Result {
  int status;
  std::string out;
  std::string err;
};

class Command : public testing::Test {
protected:
  Command() { write_nersc(folder / "gauge", to_field(links)); }

  /// Runs the `kirac` that lies beside this program, in the test's folder.
  Result kirac(const std::string& arguments, const std::string& launcher = "") const {
    const auto program = std::filesystem::read_symlink("/proc/self/exe").parent_path() / "kirac";
    // The same bits take the same number of threads, and a child of a bound thread would start with one.
    const std::string line =
        join("cd ", folder / "", " && OMP_NUM_THREADS=", on_gpu ? 1 : ExecutionSpace().concurrency(), ' ', launcher,
             ' ', program, ' ', arguments, " >", streams / "out", " 2>", streams / "err");
    const int status =
        std::system(line.c_str()); // NOLINT(bugprone-command-processor,cert-env33-c,concurrency-mt-unsafe)
    return {WEXITSTATUS(status), contents(streams / "out"), contents(streams / "err")};
  }

  void expect_bad_input(const std::string& arguments, const std::string& cause) const {
    const Result result = kirac(arguments);
    EXPECT_EQ(result.status, 2) << arguments;
    EXPECT_THAT(result.err, HasSubstr(cause)) << arguments;
    EXPECT_EQ(result.out, "") << arguments;
  }

  Folder folder;
  Folder streams;
  reference::Gauge links = random_gauge(uneven, 1, 0.4);
};

TEST_F(Command, GeneratesAFieldThatInfoReads) {
  ASSERT_EQ(kirac("generate --lattice 4x2x4x6 --beta 5.9 --sweeps 3 --seed 010 --output made").status, 0);
  const GaugeField expected{Lattice({4, 2, 4, 6})};
  Heatbath heatbath(5.9, 10);
  for (int sweep = 0; sweep < 3; ++sweep) {
    heatbath.sweep(expected);
  }
  const json info = json::parse(kirac("info made --json").out);
  EXPECT_EQ(info["format"], "nersc");
  EXPECT_EQ(info["lattice"], json({4, 2, 4, 6}));
  EXPECT_EQ(info["plaquette"], plaquette(expected));
  EXPECT_EQ(info["link_trace"], link_trace(expected));
  EXPECT_THAT(kirac("info made").out, HasSubstr("4x2x4x6"));
}

TEST_F(Command, AppliesOperators) {
  const Shape shape{.lattice = Lattice(uneven), .ls = 4};
  const auto in = random_field(shape, 2);
  scale(1e60, in);
  write_npy(folder / "in.npy", in);
  const auto apply = [&](const std::string& more) {
    const std::string action = "--action mobius --mass 0.1 --m5 1.6 --ls 4 --b 1.5 --c 0.5 ";
    EXPECT_EQ(kirac("apply --gauge gauge --input in.npy --output out.npy " + action + more).err, "");
    return values(read_npy(folder / "out.npy", shape));
  };
  const Array expected = reference_matrix("mobius", links, values(in));
  EXPECT_LT(distance(apply("--op matrix"), expected), tolerance<Double>);
  EXPECT_THAT(distance(apply("--op matrix --precision half"), expected),
              testing::AllOf(testing::Lt(tolerance<Half>), testing::Gt(tolerance<Single>)));
  EXPECT_LT(distance(combine(1, apply("--op hop --dagger"), 1, apply("--op diagonal --dagger")),
                     apply("--op matrix --dagger")),
            tolerance<Double>);
}

TEST_F(Command, SolvesAsTheLibraryDoes) {
  const Result result =
      kirac("solve --gauge gauge --action shamir --mass 0.1 --m5 1.6 --ls 4 --columns 2 --output q.npy --json");
  ASSERT_EQ(result.status, 0) << result.err;
  const Dirac<Double> dirac = make_action("shamir", to_field(links));
  const Propagator expected = propagator(dirac, point_source(dirac.lattice(), {}, 2));
  const json printed = json::parse(result.out);
  EXPECT_EQ(printed["converged"], true);
  EXPECT_EQ(printed["true_residual"], expected.report.worst_residual());
  EXPECT_EQ(printed["iterations"], json(expected.report.iterations));
  EXPECT_GT(printed["solve_seconds"], 0);
  EXPECT_EQ(printed["pion"], json(pion_correlator(expected)));
  EXPECT_EQ(printed["midpoint"], json(midpoint_correlator(expected)));
  EXPECT_EQ(values(read_npy(folder / "q.npy", expected.quark.shape())), values(expected.quark));
}

TEST_F(Command, SolvesForASourceFromAFileWithKappaAndPrintsATable) {
  const auto source = random_field({.lattice = Lattice(uneven)}, 2);
  write_npy(folder / "source.npy", source);
  const Result result = kirac(join("solve --gauge gauge --action clover --csw 1.2 --kappa ", 0.5 / 4.1,
                                   " --source source.npy --output q.npy --solver cg --inner single"));
  EXPECT_THAT(result.out, HasSubstr("effective mass"));
  EXPECT_THAT(result.out, HasSubstr("cg, inner precision single"));
  EXPECT_LT(
      distance(reference_matrix("clover", links, values(read_npy(folder / "q.npy", source.shape()))), values(source)),
      1e-9);
}

TEST_F(Command, ConvertsBetweenFormats) {
  for (const std::string format : {"ildg", "milc", "nersc"}) {
    ASSERT_EQ(kirac("convert gauge out --stout 0.1,2 --format " + format).status, 0);
    const json info = json::parse(kirac("info out --json").out);
    EXPECT_EQ(info["format"], format);
    EXPECT_EQ(info["verified"][0], "checksum");
    EXPECT_NEAR(info["plaquette"], plaquette(stout_smeared(to_field(links), 0.1, 2)), format == "milc" ? 1e-8 : 1e-15);
  }
  std::string damaged = contents(folder / "gauge");
  damaged.back() ^= 1;
  save(folder / "damaged", damaged);
  expect_bad_input("convert damaged out --format ildg", "checksum");
  EXPECT_EQ(kirac("convert damaged out --format ildg --ignore-checksum --lattice 4x6x2x8").status, 0);
}

TEST_F(Command, PassesEveryVariantSourceAndMeasurementToTheLibrary) {
  const Result result = kirac(
      "solve --gauge gauge --ape 0.2,1 --action clover --mass 0.1 --csw 1.2 --csw-t 1.4 --mu -0.2 --xi0 2 --nu 1.1 "
      "--boundary 1,-1,1,open --twist 0.5,0,1,0 --cf 0.9 --source z2 --seed 4 --origin 1,2,0,3 --gaussian 1.5,3 "
      "--source-stout 0.1,2 --mesons --momentum -1,0,0 --momentum 0,2,1 --output q.lime --json");
  ASSERT_EQ(result.status, 0) << result.err;
  const GaugeField gauge = ape_smeared(to_field(links), 0.2, 1);
  const Boundary boundary{Number(0, 1), -1, -1, 1};
  const auto source = z2_source(gauge.lattice(), 3, 4);
  gaussian_smear(source, stout_smeared(gauge, 0.1, 2, Smear::spatial), 1.5, 3, boundary);
  const auto quark =
      propagator(Clover(gauge, {0.1, 1.2, 1.4, 0, boundary, {2, 1.1}, -0.2, OpenBoundary{0.9}}), source).quark;
  EXPECT_LT(distance(values(read_propagator(folder / "q.lime", gauge.lattice())), values(quark)), 1e-8);
  EXPECT_THAT(contents(folder / "q.lime"), HasSubstr("usqcdPropFile"));
  const json meson = json::parse(result.out)["mesons"][16 + 9];
  EXPECT_EQ(meson["gamma"], "gxgt");
  EXPECT_EQ(meson["momentum"], json({0, 2, 1}));
  EXPECT_NEAR(meson["im"][4], meson_correlators(quark, quark, {{0, 2, 1}}, {1, 2, 0, 3})[0][9][4].imag(), 1e-8);
}

TEST_F(Command, SolvesZMobius) {
  const Result result = kirac("solve --gauge gauge --action zmobius --mass 0.1 --m5 1.6 --columns 1 --json --omega "
                              "1.2,8e-1,0.5+1e-1i,0.5-0.1j");
  ASSERT_EQ(result.status, 0) << result.err;
  const Dirac<Double> dirac = make_action("zmobius", to_field(links));
  EXPECT_EQ(json::parse(result.out)["residual_mass"],
            json(residual_mass(propagator(dirac, point_source(dirac.lattice(), {}, 1)))));
}

TEST_F(Command, ExitsWithOneAndWritesNothingIfASolveFails) {
  const Result result =
      kirac("solve --gauge gauge --action wilson --mass 0.1 --max-iterations 3 --output q.npy --json");
  EXPECT_EQ(result.status, 1);
  EXPECT_EQ(json::parse(result.out)["converged"], false);
  EXPECT_THAT(result.err, HasSubstr("iteration limit"));
  EXPECT_THAT(folder.names(), testing::ElementsAre("gauge"));
}

TEST_F(Command, ExitsWithTwoAndNamesTheCauseOfBadInput) {
  const std::string wilson = "solve --gauge gauge --action wilson --mass 0.1 ";
  expect_bad_input("", "solve");
  expect_bad_input("slove", "slove");
  expect_bad_input("info absent", "\"absent\": No such file");
  expect_bad_input("generate --lattice 4x4x4 --beta 6 --output made", "'4x4x4' does not have the form");
  expect_bad_input("generate --lattice 4x4x4x5 --beta 6 --output made", "even and positive");
  expect_bad_input("generate --lattice 4x4x4x4 --beta 6 --seed -1 --output made", "--seed");
  expect_bad_input("solve --gauge gauge --action clover --mass 0.1", "needs --csw");
  expect_bad_input("solve --gauge gauge --action mobius --ls 4", "needs --mass or --kappa");
  expect_bad_input("solve --gauge gauge --action wilson --mass 0,1", "'0,1' is not a finite number");
  expect_bad_input(wilson + "--kappa 0.1", "--kappa");
  expect_bad_input(wilson + "--csw 1", "no use for --csw");
  expect_bad_input(wilson + "--tile 6x6x2x8", "cannot tile");
  expect_bad_input(wilson + "--columns 13", "not 13");
  expect_bad_input(wilson + "--columns 3 --mesons", "all 12 columns");
  expect_bad_input(wilson + "--cf 1.1", "needs open boundaries");
  expect_bad_input(wilson + "--boundary 1,1,1,open", "must vanish at t = 0");
  expect_bad_input(wilson + "--origin 0,0,2,0 --source wall", "outside");
  expect_bad_input(wilson + "--gaussian 2", "WIDTH,STEPS");
  expect_bad_input("solve --gauge gauge --action zmobius --mass 0.1 --omega 1,1+i", "--omega");
  expect_bad_input(wilson + "--tolerance 0", "the tolerance");
  expect_bad_input(wilson + "--tolerance 1e-17", "but is 1e-17");
  expect_bad_input(wilson + "--slice-tolerance 2", "the slice tolerance");
  expect_bad_input("solve --gauge missing --action wilson --kappa 0", "kappa must be positive and finite, but is 0");
  expect_bad_input("solve --gauge missing --action shamir --mass 0.1 --ls 500", "500");
  expect_bad_input("solve --gauge gauge --action shamir --mass 0 --m5 5 --ls 4", "singular");
  expect_bad_input(wilson + "--tile 240x240x240x240", "MB are free");
  expect_bad_input(wilson + "--output ./gauge", "would replace an input");
  EXPECT_THAT(folder.names(), testing::ElementsAre("gauge"));
  EXPECT_EQ(kirac("solve --help").status, 0);
}

// The far slices of the free pion fall as exp(-2 E t), with E = ln(1 + m) at rest.
TEST_F(Command, PrintsAHeavyPionThatIsRightOnItsLastSlices) {
  write_nersc(folder / "free", GaugeField(Lattice({2, 2, 2, 64})));
  const std::vector<double> pion =
      json::parse(kirac("solve --gauge free --action wilson --mass 1.5 --json").out)["pion"];
  for (int t = 24; t <= 32; ++t) {
    const double expected = 6.0 / 8 * (std::pow(2.5, -2 * (t + 1)) + std::pow(2.5, -2 * (65 - t)));
    EXPECT_NEAR(pion[t] / expected, 1, 1e-6) << t;
  }
}

#ifdef KIRAC_USE_MPI
TEST_F(Command, RunsOnSeveralRanksAndSpeaksOnce) {
  const std::string generate = "generate --lattice 4x6x2x4 --beta 6 --sweeps 2 --output ";
  ASSERT_EQ(kirac(generate + "one").status, 0);
  ASSERT_EQ(kirac(generate + "three", KIRAC_LAUNCH "3").status, 0);
  EXPECT_EQ(to_host(read_gauge(folder / "three")), to_host(read_gauge(folder / "one")));

  const std::string solve =
      "solve --gauge one --tile 8x6x2x4 --action clover --mass 0.1 --csw 1 --tolerance 1e-12 --json ";
  const Result four = kirac(solve + "--ranks 4x1x1x1", KIRAC_LAUNCH "4");
  ASSERT_EQ(four.status, 0) << four.err;
  const std::vector<double> single = json::parse(kirac(solve).out)["pion"];
  const std::vector<double> split = json::parse(four.out)["pion"];
  EXPECT_THAT(split, testing::Pointwise(testing::DoubleNear(1e-11), single));

  EXPECT_EQ(kirac(solve + "--max-iterations 2", KIRAC_LAUNCH "2").status, 1);
  const Result refused = kirac(solve + "--ranks 1x2x1x1", KIRAC_LAUNCH "2");
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("these grids fit: 2x1x1x1, 1x1x1x2"));
  EXPECT_EQ(refused.err.find("kirac: "), refused.err.rfind("kirac: "));
}
#endif

} // namespace
} // namespace kirac::test
