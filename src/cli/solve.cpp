#include <kirac/io/npy.hpp>
#include <kirac/physics/correlators.hpp>
#include <kirac/physics/sources.hpp>

#include "action.hpp"
#include "json.hpp"
#include "progress_bar.hpp"

#include <iostream>

namespace kirac::cli {
namespace {

std::string scientific(double value, int decimals) { return join(std::scientific, std::setprecision(decimals), value); }

std::string fixed(double value, int decimals) { return join(std::fixed, std::setprecision(decimals), value); }

SpinorField<Double> make_source(const Solve& arguments, const Lattice& lattice) {
  if (arguments.source == "point") {
    return point_source(lattice, {0, 0, 0, 0}, arguments.columns.value_or(12));
  }
  if (arguments.source == "wall") {
    return wall_source(lattice, 0, arguments.columns.value_or(12));
  }
  require(arguments.columns.value_or(1) == 1, "a source from a file is one column, but --columns is ",
          arguments.columns.value_or(1));
  return read_npy(arguments.source, {.lattice = lattice});
}

Propagator solve_with_progress(const Dirac<Double>& dirac, const SpinorField<Double>& source, SolveOptions options) {
  ProgressBar bar;
  const int columns = source.shape().columns;
  options.progress = [&, tolerance = options.tolerance](const Progress& at) {
    const double batch = std::clamp(std::log(at.residual) / std::log(tolerance), 0.0, 1.0) * at.columns;
    bar.show((at.first_column + batch) / columns,
             join("iteration ", at.iterations, ", residual ", scientific(at.residual, 1)));
  };
  return propagator(dirac, source, options);
}

JsonObject to_json(const SolveReport& report) {
  return JsonObject()
      .add("converged", report.converged)
      .add("true_residual", report.worst_residual())
      .add("iterations", report.iterations)
      .add("solve_seconds", report.seconds)
      .add("solver", name(report.method))
      .add("inner", name(report.inner));
}

void print_json(const Propagator& result) {
  JsonObject json = to_json(result.report);
  json.add("pion", pion_correlator(result));
  if (result.midpoint) {
    json.add("midpoint", midpoint_correlator(result));
  }
  json.print();
}

void print_summary(const SolveReport& report) {
  std::cout << "solver         " << name(report.method) << ", inner precision " << name(report.inner)
            << "\niterations    ";
  for (const int iterations : report.iterations) {
    std::cout << ' ' << iterations;
  }
  std::cout << "\ntrue residual  " << scientific(report.worst_residual(), 2) << "\nsolve time     "
            << fixed(report.seconds, 3) << " s\n\n";
}

void print_table(const Propagator& result) {
  print_summary(result.report);
  const std::vector<double> pion = pion_correlator(result);
  const std::vector<double> mass = effective_mass(pion);
  const std::vector<double> midpoint = result.midpoint ? midpoint_correlator(result) : std::vector<double>();
  const auto columns = [](const std::string& first, const std::string& second) {
    return join(std::setw(18), first, std::setw(16), second);
  };
  std::cout << "   t" << columns("pion", "effective mass") << (result.midpoint ? columns("J5q", "residual mass") : "")
            << '\n';
  for (std::size_t t = 0; t < pion.size(); ++t) {
    std::cout << std::setw(4) << t << columns(scientific(pion[t], 9), std::isfinite(mass[t]) ? fixed(mass[t], 6) : "-")
              << (result.midpoint ? columns(scientific(midpoint[t], 9), scientific(midpoint[t] / pion[t], 6)) : "")
              << '\n';
  }
}

} // namespace

int run(const Solve& arguments) {
  if (!arguments.output.empty()) {
    check_output(arguments.output, {arguments.action.gauge, arguments.source});
  }
  const Dirac<Double> dirac = make_dirac(arguments.action);
  try {
    const Propagator result = solve_with_progress(dirac, make_source(arguments, dirac.lattice()), arguments.options);
    arguments.json ? print_json(result) : print_table(result);
    if (!arguments.output.empty()) {
      write_npy(arguments.output, result.quark);
    }
  } catch (const SolveError& error) {
    if (arguments.json) {
      to_json(error.report()).print();
    }
    std::cerr << "kirac: " << error.what() << '\n';
    return not_converged;
  }
  return 0;
}

} // namespace kirac::cli
