#include "core/main_memory.hpp"
#include "support/actions.hpp"

#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>

namespace kirac::test {
namespace {

TEST(MainMemory, KeepsWithinTheControlGroups) {
  const Folder root;
  const auto put = [&](const std::string& name, const std::string& text) {
    std::filesystem::create_directories((root / name).parent_path());
    save(root / name, text);
  };
  put("proc/meminfo", "MemTotal: 900 kB\nMemAvailable: 500 kB\n");
  EXPECT_EQ(free_main_memory(root / ""), 512'000);

  put("proc/self/cgroup", "0::/job/step\n");
  put("sys/fs/cgroup/job/step/memory.max", "max\n");
  put("sys/fs/cgroup/job/memory.max", "90000\n");
  put("sys/fs/cgroup/job/memory.current", "70000\n");
  put("sys/fs/cgroup/job/memory.stat", "anon 5\ninactive_file 3000\nactive_file 200\n");
  EXPECT_EQ(free_main_memory(root / ""), 23'200);

  put("proc/self/cgroup", "5:cpuset:/other\n4:memory:/job\n0::/\n");
  put("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "8000\n");
  put("sys/fs/cgroup/memory/job/memory.usage_in_bytes", "7000\n");
  put("sys/fs/cgroup/memory/job/memory.stat", "inactive_file 1\ntotal_inactive_file 30\n");
  EXPECT_EQ(free_main_memory(root / ""), 1030);
}

/// Leaves fields only so much memory while it lives.
class Scarcity {
public:
  explicit Scarcity(double bytes) {
    getrlimit(RLIMIT_AS, &before_);
    if (on_gpu) {
      ballast_ = decltype(ballast_)(Kokkos::view_alloc("ballast", Kokkos::WithoutInitializing),
                                    free_memory() - static_cast<std::size_t>(bytes));
    } else {
      rlim_t pages = 0;
      std::ifstream("/proc/self/statm") >> pages;
      const rlimit limit{pages * sysconf(_SC_PAGESIZE) + static_cast<rlim_t>(bytes), before_.rlim_max};
      setrlimit(RLIMIT_AS, &limit);
    }
  }

  Scarcity(const Scarcity&) = delete;
  Scarcity(Scarcity&&) = delete;
  Scarcity& operator=(const Scarcity&) = delete;
  Scarcity& operator=(Scarcity&&) = delete;

  ~Scarcity() { setrlimit(RLIMIT_AS, &before_); }

private:
  rlimit before_{};
  Kokkos::View<char*> ballast_;
};

TEST(ScarceMemory, ShrinksBatchesAndThenRefusesWithBothSizes) {
  const GaugeField gauge =
      tile(to_field(random_gauge({2, 2, 2, 2}, 1, 0.2)), on_gpu ? Coord{24, 24, 24, 32} : Coord{12, 8, 12, 8});
  const Clover dirac(gauge, {.mass = 2, .csw = 1});
  const auto b = point_source(gauge.lattice(), {}, 7);
  const SpinorField<Double> x(b.shape());
  const SolveOptions options{.tolerance = 1e-5};
  EXPECT_EQ(DiracSolver(dirac, options, 7).batch(), 7);
  solve(dirac, x, b, options);
  const double expected = norm2(x);
  const double least = DiracSolver::least_bytes(dirac, options, 7);
  {
    const Scarcity scarcity(0.5 * least);
    EXPECT_THAT([&] { solve(dirac, x, b, options); },
                testing::ThrowsMessage<Error>(testing::ContainsRegex(
                    join("7 columns. needs ", std::ceil(least / 1e6), " MB, and [0-9]+ MB are free"))));
  }
  x.set_zero();
  const Scarcity scarcity(2.5 * least);
  DiracSolver solver(dirac, options, 7);
  EXPECT_THAT(solver.batch(), testing::AllOf(testing::Gt(1), testing::Lt(7)));
  EXPECT_THAT(solver.solve(x, b).residuals, testing::AllOf(testing::SizeIs(7), testing::Each(testing::Le(1e-5))));
  EXPECT_NEAR(norm2(x), expected, 1e-4 * expected);
}

TEST(Memory, StaysFlatOverAThousandOperatorsAndSolves) {
  const reference::Gauge links = random_gauge({2, 2, 2, 2}, 1, 0.2);
  const auto cycles = [&](int count) {
    for (int k = 0; k < count; ++k) {
      const Dirac<Double> dirac = make_action(k % 2 == 0 ? "clover" : "mobius", to_field(links));
      propagator(dirac, point_source(dirac.lattice(), {}, 1), {.tolerance = 0.05});
    }
    const auto heap = mallinfo2();
    return std::pair(static_cast<double>(heap.uordblks + heap.hblkhd), on_gpu ? free_memory() : 0);
  };
  const auto [heap, device] = cycles(100);
  const auto [later_heap, later_device] = cycles(1000);
  // The smallest allocation takes 32 bytes.
  EXPECT_LT(later_heap - heap, 16 * 1000);
  EXPECT_GE(later_device, device);
}

} // namespace
} // namespace kirac::test
