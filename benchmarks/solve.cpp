// Point-source propagators. The time is that of `SolveReport`: from the source on the device to the verified solution.

#include "harness.hpp"

#include <numeric>

namespace kirac::bench {
namespace {

Dirac<Double> make_dirac(const Options& options, int ls) {
  const GaugeField gauge = thermalised_gauge(options);
  const Boundary boundary{std::polar(1.0, options.twist), 1, 1, -1};
  const Anisotropy anisotropy{.xi0 = options.xi0};
  const auto open = options.open ? std::optional(OpenBoundary{}) : std::nullopt;
  if (options.action == "wilson") {
    return Wilson(gauge, {options.mass.value_or(mass_from_kappa(0.155)), boundary, anisotropy, options.mu, open});
  }
  if (options.action == "clover") {
    return Clover(gauge, {.mass = options.mass.value_or(mass_from_kappa(0.1342)),
                          .csw = 1.769,
                          .boundary = boundary,
                          .anisotropy = anisotropy,
                          .twisted_mass = options.mu,
                          .open = open});
  }
  require(options.mu == 0 && !open, "--mu and --open are for Wilson and clover");
  const double mass = options.mass.value_or(0.01);
  if (options.action == "shamir") {
    return Shamir(gauge, {.mass = mass, .ls = ls, .boundary = boundary, .anisotropy = anisotropy});
  }
  if (options.action == "mobius") {
    return Mobius(gauge, {.mass = mass, .ls = ls, .boundary = boundary, .anisotropy = anisotropy});
  }
  // A profile of the usual shape: large at the walls, and a small complex pair in the middle.
  std::vector<std::complex<double>> omega;
  for (int s = 0; s < ls; ++s) {
    const double depth = std::min(s, ls - 1 - s) / std::max(1.0, ls / 2.0 - 1);
    omega.emplace_back(1.2 * std::pow(0.1, depth), depth < 1 ? 0 : (2 * s < ls ? 0.06 : -0.06));
  }
  return ZMobius(gauge,
                 ZMobiusParameters{.mass = mass, .boundary = boundary, .anisotropy = anisotropy}.from_omega(omega));
}

/// Each further twelve columns come from the next time slice.
SpinorField<Double> make_source(const Dirac<Double>& dirac, int columns) {
  const Lattice& lattice = dirac.lattice();
  const int t = dirac.is_open() ? lattice.extents().t / 2 : 0;
  const SpinorField<Double> source({.lattice = lattice, .columns = columns});
  for (int first = 0; first < columns; first += 12) {
    const int count = std::min(12, columns - first);
    copy_vectors(point_source(lattice, {0, 0, 0, t + first / 12}, count), 0, source, first, count);
  }
  return source;
}

/// `iterations` is the sum over the columns.
void report_work(benchmark::State& state, const Dirac<Double>& dirac, const SolveReport& report, double iterations) {
  const double local_flops = dirac.fifth_dimension()              ? sweep_flops
                             : dirac.parts().diagonal.is_number() ? 0
                                                                  : clover_flops;
  const double vectors = iterations * static_cast<double>(dirac.shape().on(Parity::odd).vectors());
  // The streams of an iteration: those in its own precision, and the two of the solution, which is at least single.
  const double bytes = with_precision(report.inner, [&]<Precision P>(P) {
    return (report.method == Method::cg ? 13.0 : 14.0) * SpinorField<P>::bytes_per_vector +
           48.0 * sizeof(typename P::Real);
  });
  report_rates(state, 4 * (hop_flops + local_flops) * vectors, bytes * vectors);
  state.counters["per_source"] = {static_cast<double>(report.iterations.size()),
                                  benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
  state.SetLabel(join(name(report.method), ' ', name(report.inner)));
}

void time_solve(benchmark::State& state, const Dirac<Double>& dirac, int columns, SolveOptions solve) {
  const SpinorField<Double> source = make_source(dirac, columns);
  std::size_t least_free = free_memory();
  const std::size_t free_before = least_free;
  solve.progress = [&, first = true](const Progress&) mutable {
    least_free = std::exchange(first, false) ? std::min(least_free, free_memory()) : least_free;
  };

  // A solve that misses the tolerance throws, and the first one also loads the kernels.
  SolveReport report = propagator(dirac, source, solve).report;
  state.counters["first_seconds"] = report.seconds;
  state.counters["work_GB"] = static_cast<double>(free_before - least_free) / 1e9;
  solve.progress = nullptr;
  while (state.KeepRunning()) {
    report = propagator(dirac, source, solve).report;
    state.SetIterationTime(report.seconds);
  }
  const double iterations = std::reduce(report.iterations.begin(), report.iterations.end());
  report_work(state, dirac, report, iterations);
  state.counters["steps"] = iterations / columns;
  state.counters["most_steps"] = std::ranges::max(report.iterations);
  state.counters["residual"] = report.worst_residual();
}

SolveReport report_of(DiracSolver& solver, const SpinorField<Double>& x, const SpinorField<Double>& b) {
  try {
    return solver.solve(x, b);
  } catch (const SolveError& error) {
    return error.report();
  }
}

/// The precision that a solve starts in.
Width first_inner(const Dirac<Double>& dirac, SolveOptions solve) {
  solve.max_iterations = 1;
  DiracSolver solver(dirac, solve);
  return report_of(solver, SpinorField<Double>(dirac.shape()), noise<Double>(dirac.shape(), 1)).inner;
}

/// Times the iterations between the first and the last report of progress, in a solve for noise that is cut short.
void time_steps(benchmark::State& state, const Dirac<Double>& dirac, int columns, SolveOptions solve, int steps) {
  const Kokkos::Timer timer;
  std::vector<std::pair<int, double>> marks;
  solve.inner = first_inner(dirac, solve); // or the solve might change it
  solve.max_iterations = steps + 1;
  solve.progress = [&](const Progress& progress) { marks.emplace_back(progress.iterations, timer.seconds()); };
  const auto b = noise<Double>(dirac.shape(columns), 1);
  const SpinorField<Double> x(b.shape());
  DiracSolver solver(dirac, solve, columns);
  SolveReport report;
  while (state.KeepRunning()) {
    marks.clear();
    report = report_of(solver, x, b);
    require(report.worst_residual() < 1, "wrong result: ", steps, " steps do not reduce the residual");
    require(marks.size() > 1, steps, " steps are too few to time");
    state.SetIterationTime((marks.back().second - marks[0].second) / (marks.back().first - marks[0].first));
  }
  report_work(state, dirac, report, columns);
}

void time_row(benchmark::State& state, const Options& options, int ls, int columns, std::optional<Width> inner) {
  SolveOptions solve{.tolerance = options.tolerance, .inner = inner};
  if (options.solver) {
    solve.method = options.solver == "cg" ? Method::cg : Method::bicgstab;
  }
  const Dirac<Double> dirac = make_dirac(options, ls);
  options.steps ? time_steps(state, dirac, columns, solve, *options.steps) : time_solve(state, dirac, columns, solve);
}

} // namespace

void add_rows(const Options& options) {
  std::vector<std::optional<Width>> inners(options.precisions.begin(), options.precisions.end());
  inners.resize(std::max<std::size_t>(1, inners.size()));
  const bool four_d = options.action == "wilson" || options.action == "clover";
  for (const std::optional<Width> inner : inners) {
    for (const int ls : four_d ? std::vector{1} : options.ls) {
      for (const int columns : options.columns) {
        add_row(join(options.action, '/', extents(options), '/', inner ? name(*inner) : "default",
                     four_d ? "" : join("/ls:", ls), "/columns:", columns),
                [=](benchmark::State& state) { time_row(state, options, ls, columns, inner); })
            ->UseManualTime()
            ->Iterations(2)
            ->Unit(benchmark::kMillisecond);
      }
    }
  }
}

} // namespace kirac::bench
