#pragma once

#include "options.hpp"

#include <kirac/kirac.hpp>

#include <benchmark/benchmark.h>

namespace kirac::bench {

/// Adds the program's rows. Each benchmark defines it; the harness has `main`.
void add_rows(const Options& options);

/// One application of a kernel, checked and ready to be timed. It holds its fields.
struct Kernel {
  std::function<void()> run;
  double flops; ///< for each application, on this rank
  double bytes; ///< that must move if everything is read or written once
  int sources = 1;
  int batch = on_gpu ? 50 : 1; ///< applications between two waits: a GPU runs kernels back to back, as in a solver
};

/// Its name differs between versions of Google Benchmark.
using Row = decltype(benchmark::RegisterBenchmark("", std::declval<void (*)(benchmark::State&)>()));

/// Adds a row whose body reports for itself. If the body throws, the row and the program fail.
Row add_row(const std::string& name, std::function<void(benchmark::State&)> body);

/// Adds a row that times a kernel. `prepare` runs when the row's turn comes, and throws if the result is wrong.
void add_kernel(const std::string& name, std::function<Kernel()> prepare);

/// Sets the row's rates from the work done in each iteration.
void report_rates(benchmark::State& state, double flops, double bytes);

Coord extents(const Options& options);

/// Split as the options say.
Lattice make_lattice(const Options& options);

/// Random SU(3) links.
GaugeField random_gauge(const Options& options);

/// The options' field, or else a quenched one at beta 6, tiled.
GaugeField thermalised_gauge(const Options& options);

/// Calls `add(precision, label)` for each precision of a kernel that was asked for.
template <class Add>
void for_each_precision(const Options& options, const Add& add) {
  const std::vector all{Width::full, Width::single, Width::half};
  for (const Width width : options.precisions.empty() ? all : options.precisions) {
    with_precision(width, [&](auto precision) { add(precision, join(extents(options), '/', name(width))); });
  }
}

template <Precision P>
SpinorField<P> noise(const Shape& shape, std::uint64_t seed) {
  SpinorField<P> field(shape);
  fill_with_noise(field, seed);
  return field;
}

/// Throws unless two fields agree within the rounding of a few kernels in precision P.
template <Precision P, Precision Q>
void require_close(const char* what, const SpinorField<P>& actual, const SpinorField<Q>& expected) {
  const SpinorField<Double> difference = copy_as<Double>(actual);
  axpy(-1, expected, difference);
  const double error = std::sqrt(norm2(difference) / norm2(expected));
  require(error < 50 * P::epsilon, "wrong result: ", what, " is off by ", error);
}

// The conventional operation counts for each site and slice or column.
inline constexpr double hop_flops = 1320;
inline constexpr double clover_flops = 552;
inline constexpr double sweep_flops = 192;

/// The bytes of the eight links of a site.
template <Precision P>
double link_bytes(int reals) {
  return 8.0 * reals * sizeof(typename P::Word);
}

} // namespace kirac::bench
