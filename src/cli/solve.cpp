#include <kirac/io/npy.hpp>
#include <kirac/io/propagator_file.hpp>
#include <kirac/physics/sources.hpp>

#include "action.hpp"
#include "files.hpp"
#include "progress_bar.hpp"
#include "results.hpp"

#include <iomanip>
#include <iostream>

namespace kirac::cli {
namespace {

SpinorField<Double> plain_source(const SourceArguments& a, const Lattice& lattice) {
  const Coord origin = to_coord(a.origin);
  const int columns = a.columns.value_or(12);
  require(Box{{}, lattice.extents()}.holds(origin), "--origin ", listed(a.origin), " is outside the ",
          lattice.extents(), " lattice");
  if (a.kind == "point") {
    return point_source(lattice, origin, columns);
  }
  if (a.kind == "wall") {
    return wall_source(lattice, origin.t, columns);
  }
  if (a.kind == "z2") {
    return z2_source(lattice, origin.t, a.seed.value_or(1), columns);
  }
  require(a.columns.value_or(1) == 1, "a source from a file is one column, but --columns is ", columns);
  return read_npy(a.kind, {.lattice = lattice});
}

/// The gauge field is let go before the solve.
std::pair<Dirac<Double>, SpinorField<Double>> make_system(const Solve& arguments) {
  const SourceArguments& a = arguments.source;
  require(!a.seed || a.kind == "z2", "only a z2 source has a use for --seed");
  require(a.gaussian || (!a.smearing.stout && !a.smearing.ape), "smeared links for the source need --gaussian");
  const GaugeField gauge = load_gauge(arguments.action);
  const SpinorField<Double> source = plain_source(a, gauge.lattice());
  require(!arguments.mesons || source.shape().columns == 12, "--mesons needs all 12 columns");
  const Dirac<Double> dirac = make_dirac(arguments.action, gauge);
  if (a.gaussian) {
    gaussian_smear(source, smeared(gauge, a.smearing, Smear::spatial), a.gaussian->size, a.gaussian->steps,
                   dirac.hop().boundary);
  }
  return {dirac, source};
}

Propagator solve_with_progress(const Dirac<Double>& dirac, const SpinorField<Double>& source, SolveOptions options) {
  ProgressBar bar;
  const int columns = source.shape().columns;
  options.progress = [&, tolerance = options.tolerance](const Progress& at) {
    const double batch = std::clamp(std::log(at.residual) / std::log(tolerance), 0.0, 1.0) * at.columns;
    bar.show((at.first_column + batch) / columns,
             join("iteration ", at.iterations, ", residual ", std::scientific, std::setprecision(1), at.residual));
  };
  return propagator(dirac, source, options);
}

bool wants_scidac(const Solve& arguments) {
  const std::filesystem::path extension = std::filesystem::path(arguments.output).extension();
  return arguments.output_format ? arguments.output_format == "scidac"
                                 : extension == ".scidac" || extension == ".lime" || extension == ".qio";
}

} // namespace

int run(const Solve& arguments) {
  if (!arguments.output.empty()) {
    check_output(arguments.output, {arguments.action.gauge.file, arguments.source.kind});
  }
  const auto [dirac, source] = make_system(arguments);
  try {
    const Propagator result = solve_with_progress(dirac, source, arguments.options);
    Mesons mesons;
    if (arguments.mesons) {
      mesons.momenta = arguments.momenta.empty() ? std::vector<Momentum>(1) : arguments.momenta;
      mesons.correlators =
          meson_correlators(result.quark, result.quark, mesons.momenta, to_coord(arguments.source.origin));
    }
    arguments.json ? print_json(result, mesons) : print_table(result, mesons);
    if (!arguments.output.empty()) {
      wants_scidac(arguments) ? write_usqcd(arguments.output, source, result.quark)
                              : write_npy(arguments.output, result.quark);
    }
  } catch (const SolveError& error) {
    if (arguments.json) {
      print_json(error.report());
    }
    std::cerr << "kirac: " << error.what() << '\n';
    return not_converged;
  }
  return 0;
}

} // namespace kirac::cli
