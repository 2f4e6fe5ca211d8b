// What comes before and after a solve: files, smearing, sources, set-up and measurements. Each row is one call.

#include "harness.hpp"

#include <random>

namespace kirac::bench {
namespace {

/// A file name in the temporary folder, whose file goes with the last copy.
std::shared_ptr<const std::filesystem::path> temporary_file() {
  const std::string name = Communicator().broadcast(join("kirac-bench-", std::random_device()()));
  return {new std::filesystem::path(std::filesystem::temp_directory_path() / name),
          [](const std::filesystem::path* path) {
            std::error_code ignored;
            std::filesystem::remove(*path, ignored);
            delete path;
          }};
}

GaugeField smooth_gauge(const Options& options) {
  GaugeField gauge(make_lattice(options));
  Heatbath(6, 1, 0).sweep(gauge);
  return gauge;
}

/// `bytes` are those of one site.
Kernel call(const Lattice& lattice, double bytes, std::function<void()> run) {
  return {std::move(run), 0, bytes * static_cast<double>(lattice.box().volume()), 1, 1};
}

constexpr double gauge_bytes = GaugeField::bytes_per_site;
constexpr double propagator_bytes = 2304;

template <class Write>
void add_gauge_format(const Options& options, const std::string& name, Write write, double bytes) {
  for (const bool reads : {false, true}) {
    add_kernel(join(reads ? "read_" : "write_", name, '/', extents(options)), [=] {
      const GaugeField gauge = smooth_gauge(options);
      const Ranks ranks{.grid = gauge.lattice().ranks().grid()};
      const auto path = temporary_file();
      write(*path, gauge);
      require(std::abs(read_gauge_file(*path, ranks).plaquette - plaquette(gauge)) < 1e-7, "wrong result: the file");
      return call(gauge.lattice(), bytes, [=] { reads ? void(read_gauge(*path, ranks)) : write(*path, gauge); });
    });
  }
}

Kernel propagator_file(const Options& options, bool usqcd, bool reads) {
  const auto quark = noise<Double>({.lattice = make_lattice(options), .columns = 12}, 1);
  const auto path = temporary_file();
  const auto write = [=] { usqcd ? write_usqcd(*path, quark, quark) : write_npy(*path, quark); };
  write();
  require_close("the file", read_propagator(*path, quark.lattice()), quark);
  return call(quark.lattice(), (usqcd ? 2 : 1) * propagator_bytes,
              [=] { reads ? void(read_propagator(*path, quark.lattice())) : write(); });
}

template <class Smearing>
Kernel link_smearing(const Options& options, Smearing smeared, double weight) {
  const GaugeField gauge = smooth_gauge(options);
  require(plaquette(smeared(gauge, weight, 1, Smear::all)) > plaquette(gauge),
          "wrong result: the links are no smoother");
  return call(gauge.lattice(), 10 * 2 * gauge_bytes, [=] { smeared(gauge, weight, 10, Smear::all); });
}

Kernel gaussian(const Options& options) {
  const GaugeField gauge = smooth_gauge(options);
  const auto source = point_source(gauge.lattice(), {});
  gaussian_smear(source, gauge, 0.6, 1);
  require(std::abs(norm2(source) / 12 - 0.46 * 0.46 - 6 * 0.09 * 0.09) < 1e-12, "wrong result: the smeared source");
  return call(gauge.lattice(), 10 * 2 * propagator_bytes, [=] { gaussian_smear(source, gauge, 2, 10); });
}

Kernel z2(const Options& options) {
  const Lattice lattice = make_lattice(options);
  const double sites = static_cast<double>(lattice.volume()) / lattice.extents().t;
  require(std::abs(norm2(z2_source(lattice, 0, 1)) / (12 * sites) - 1) < 1e-12, "wrong result: the noise");
  return call(lattice, propagator_bytes, [=] { z2_source(lattice, 0, 1); });
}

Kernel mesons(const Options& options, int count) {
  const auto quark = noise<Double>({.lattice = make_lattice(options), .columns = 12}, 1);
  std::vector<Momentum> momenta(count);
  for (int k = 0; k < count; ++k) {
    momenta[k] = {k % 3, k / 3 % 3, k / 9};
  }
  require(std::abs(meson_correlators(quark, quark)[0][15][1] / time_slice_norm2(quark)[1] - 1.0) < 1e-12,
          "wrong result: the pion");
  return call(quark.lattice(), propagator_bytes, [=] { meson_correlators(quark, quark, momenta); });
}

Kernel clover_trace_log(const Options& options) {
  const Clover dirac(smooth_gauge(options), {.mass = 0, .csw = 1});
  const double free = 12 * std::log(4) * static_cast<double>(dirac.lattice().volume());
  require(std::abs(trace_log(dirac).real() / free - 0.995) < 0.005, "wrong result: the trace-log");
  return call(dirac.lattice(), 448, [=] { trace_log(dirac); });
}

/// It checks its own residuals.
Kernel multishift(const Options& options, int count) {
  const Schur schur(Clover(smooth_gauge(options), {.mass = 0.1, .csw = 1}), SchurForm::symmetric);
  const auto b = noise<Double>(schur.shape(), 1);
  std::vector<double> shifts;
  std::vector<SpinorField<Double>> x;
  for (int k = 0; k < count; ++k) {
    shifts.push_back(1e-4 * std::pow(3, k));
    x.emplace_back(b.shape());
  }
  return call(b.lattice(), 0, [=] { multishift_cg(schur, shifts, x, b); });
}

} // namespace

void add_rows(const Options& options) {
  const auto add = [&](const std::string& name, std::function<Kernel()> prepare) {
    add_kernel(join(name, '/', extents(options)), std::move(prepare));
  };
  add_gauge_format(options, "nersc", write_nersc, gauge_bytes);
  add_gauge_format(options, "ildg", write_ildg, gauge_bytes);
  add_gauge_format(options, "milc", write_milc, gauge_bytes / 2);
  for (const bool usqcd : {true, false}) {
    for (const bool reads : {false, true}) {
      add(join(reads ? "read_" : "write_", usqcd ? "usqcd" : "npy"),
          [=] { return propagator_file(options, usqcd, reads); });
    }
  }
  add("stout/steps:10", [=] { return link_smearing(options, stout_smeared, 0.1); });
  add("ape/steps:10", [=] { return link_smearing(options, ape_smeared, 0.5); });
  add("gaussian/steps:10", [=] { return gaussian(options); });
  add("z2_source", [=] { return z2(options); });
  add("mesons/momenta:1", [=] { return mesons(options, 1); });
  add("mesons/momenta:27", [=] { return mesons(options, 27); });
  add("trace_log", [=] { return clover_trace_log(options); });
  add("multishift/shifts:1", [=] { return multishift(options, 1); });
  add("multishift/shifts:12", [=] { return multishift(options, 12); });
}

} // namespace kirac::bench
