#include "harness.hpp"

#include <iostream>

namespace kirac::bench {
namespace {

struct Run {
  double copy_bandwidth = 0; ///< bytes read plus bytes written, per second
  bool failed = false;
  std::string prepared_name; ///< Google Benchmark calls a row several times, and only one row's fields are kept
  std::optional<Kernel> prepared;
};

Run& this_run() {
  static Run run;
  return run;
}

double measure_copy_bandwidth(const Communicator& ranks) {
  constexpr std::size_t size = std::size_t{1} << 26U;
  using Buffer = Kokkos::View<double*>;
  const auto from = detail::allocate<Buffer>(ranks, "copy_from", size);
  const auto to = detail::allocate<Buffer>(ranks, "copy_to", size);
  Kokkos::deep_copy(from, 1.0);
  Kokkos::deep_copy(to, from);
  const Kokkos::Timer timer;
  double bytes = 0;
  while (timer.seconds() < 0.3) {
    for (int k = 0; k < 8; ++k) {
      Kokkos::deep_copy(ExecutionSpace(), to, from);
      bytes += 2.0 * sizeof(double) * size;
    }
    Kokkos::fence();
  }
  return bytes / timer.seconds();
}

void time_kernel(benchmark::State& state, const Kernel& kernel) {
  const Communicator ranks;
  Kokkos::fence();
  while (state.KeepRunningBatch(kernel.batch)) {
    const Kokkos::Timer timer;
    for (int k = 0; k < kernel.batch; ++k) {
      kernel.run();
    }
    Kokkos::fence();
    // All ranks must come to the same number of batches.
    state.SetIterationTime(ranks.combine(Combine::max, timer.seconds()));
  }
  report_rates(state, kernel.flops, kernel.bytes);
  state.counters["per_source"] = {static_cast<double>(kernel.sources),
                                  benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
}

int run_all(const Options& options) {
  const Runtime runtime;
  const Communicator ranks;
  benchmark::AddCustomContext("lattice", join(make_lattice(options)));
  this_run().copy_bandwidth = measure_copy_bandwidth(ranks);
  benchmark::AddCustomContext("kirac", version);
  benchmark::AddCustomContext("execution_space", join(ExecutionSpace::name(), ", ", lanes, " lane(s), concurrency ",
                                                      ExecutionSpace().concurrency()));
  benchmark::AddCustomContext("copy_GB/s", join(std::round(this_run().copy_bandwidth / 1e8) / 10));
  add_rows(options);
  benchmark::RunSpecifiedBenchmarks();
  benchmark::ClearRegisteredBenchmarks();
  this_run().prepared.reset();
  return this_run().failed ? 1 : 0;
}

} // namespace

Row add_row(const std::string& name, std::function<void(benchmark::State&)> body) {
  const auto guarded = [body = std::move(body)](benchmark::State& state) {
    try {
      body(state);
    } catch (const Error& error) {
      this_run().failed = true;
      state.SkipWithError(error.what());
    }
  };
  return benchmark::RegisterBenchmark(name.c_str(), guarded);
}

void add_kernel(const std::string& name, std::function<Kernel()> prepare) {
  const auto body = [name, prepare = std::move(prepare)](benchmark::State& state) {
    Run& run = this_run();
    if (run.prepared_name != name) {
      run.prepared.reset();
    }
    run.prepared_name = name;
    time_kernel(state, run.prepared ? *run.prepared : run.prepared.emplace(prepare()));
  };
  add_row(name, body)->UseManualTime()->Unit(benchmark::kMicrosecond);
}

void report_rates(benchmark::State& state, double flops, double bytes) {
  constexpr auto rate = benchmark::Counter::kIsIterationInvariantRate;
  state.counters["GFLOP"] = {flops / 1e9, rate};
  state.counters["bytes"] = bytes;
  state.counters["of_copy"] = {bytes / this_run().copy_bandwidth, rate};
}

Coord extents(const Options& options) {
  return {options.lattice[0], options.lattice[1], options.lattice[2], options.lattice[3]};
}

Lattice make_lattice(const Options& options) {
  Ranks ranks;
  if (const std::vector<int>& grid = options.ranks; !grid.empty()) {
    ranks.grid = Coord{grid.at(0), grid.at(1), grid.at(2), grid.at(3)};
  }
  for (int mu = 0; mu < 4; ++mu) {
    ranks.forced_halos.at(mu) = options.halos.find("xyzt"[mu]) != std::string::npos;
  }
  return Lattice(extents(options), ranks);
}

GaugeField random_gauge(const Options& options) {
  GaugeField gauge(make_lattice(options));
  Heatbath(0, 1, 0).sweep(gauge);
  return gauge;
}

GaugeField thermalised_gauge(const Options& options) {
  const Coord large = extents(options);
  if (!options.gauge.empty()) {
    return tile(read_gauge(options.gauge, Ranks::self()), make_lattice(options));
  }
  // The longest period up to 12 in space, and 16 in time, that tiles the lattice.
  Coord period;
  for (int mu = 0; mu < 4; ++mu) {
    for (int length = 2; length <= (mu < 3 ? 12 : 16); length += 2) {
      period[mu] = large[mu] % length == 0 ? length : period[mu];
    }
  }
  const GaugeField gauge{Lattice(period, Ranks::self())};
  Heatbath heatbath(6.0, 1);
  for (int sweep = 0; sweep < 50; ++sweep) {
    heatbath.sweep(gauge);
  }
  return tile(gauge, make_lattice(options));
}

} // namespace kirac::bench

int main(int argc, char** argv) {
  const kirac::MpiScope mpi;
  // Short bursts run faster than a GPU's power limit lets it sustain. A later argument overrides this one.
  std::string one_second = "--benchmark_min_time=1";
  std::vector<char*> arguments(argv, argv + argc);
  arguments.insert(arguments.begin() + 1, one_second.data());
  std::string no_file = "--benchmark_out=";
  if (kirac::Communicator().rank() != 0) {
    std::cout.rdbuf(nullptr);
    std::cerr.rdbuf(nullptr);
    arguments.push_back(no_file.data());
  }
  const bool help = std::ranges::any_of(arguments, [](std::string_view text) { return text == "--help"; });
  int count = help ? argc : static_cast<int>(arguments.size());
  if (!help) {
    benchmark::Initialize(&count, arguments.data());
  }
  try {
    kirac::bench::Options options;
    const std::optional<int> status = kirac::bench::parse(count, help ? argv : arguments.data(), options);
    return status ? *status : kirac::bench::run_all(options);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
