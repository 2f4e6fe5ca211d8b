// Sizes at which 32-bit offsets overflow. These tests take several GB, and skip themselves where those are not free.

#include "ranks/split.hpp"

#include <fstream>

namespace kirac::test {
namespace {

KIRAC_INLINE float pattern(int t, int s) { return static_cast<float>(1 + 5 * t + s); }

void write_pattern(const SpinorField<Half>& even) {
  const auto field = even.accessor();
  Kokkos::parallel_for(
      field.order().sites_per_parity(), KOKKOS_LAMBDA(int x_cb) {
        const int t = field.order().position({Parity::even, x_cb}).t;
        for (int s = 0; s < field.vectors(); ++s) {
          Accessor<Half>::Values spinor{};
          spinor[2] = spinor[5] = spinor[8] = spinor[11] = {0, pattern(t, s)};
          field.store(Parity::even, x_cb, s, spinor);
        }
      });
}

/// On unit links, a hop makes of equal spins three times their own slice and once the one before.
double error_of_hop(const SpinorField<Half>& whole) {
  const auto field = whole.accessor();
  double worst = 0;
  Kokkos::parallel_reduce(
      field.order().sites_per_parity(),
      KOKKOS_LAMBDA(int x_cb, double& error) {
        const int t = field.order().position({Parity::odd, x_cb}).t;
        const int slices = field.order().extents().t;
        for (int s = 0; s < field.vectors(); ++s) {
          const double expected = -3 * pattern(t, s) - pattern((t + slices - 1) % slices, s);
          error = Kokkos::max(error, Kokkos::abs(field(Parity::odd, x_cb, 3, 2, s).im / expected - 1));
        }
      },
      Kokkos::Max<double>(worst));
  return worst;
}

TEST(LargeField, HopsBeyondTwoBillionReals) {
  const Shape shape{Lattice({32, 32, 28, on_gpu ? 72 : 20}), 168};
  if (static_cast<double>(free_memory()) < 1.3 * SpinorField<Half>::bytes_for(shape)) {
    GTEST_SKIP() << "too little memory";
  }
  const SpinorField<Half> field(shape);
  EXPECT_GT(field.values().view().size(), std::size_t{1} << 31U);
  write_pattern(field[Parity::even]);
  evaluate(field[Parity::odd],
           Hop<Half>{LinkField<Half>(GaugeField(shape.lattice)), {1, 1, 1, 1}} * field[Parity::even]);
  EXPECT_LT(error_of_hop(field), tolerance<Half>);
}

std::int64_t count_differences(const GaugeField& a, const GaugeField& b) {
  const double* const first = a.values().view().data();
  const double* const second = b.values().view().data();
  std::int64_t count = 0;
  Kokkos::parallel_reduce(
      Kokkos::RangePolicy<Kokkos::IndexType<std::int64_t>>(0, static_cast<std::int64_t>(a.values().view().size())),
      KOKKOS_LAMBDA(std::int64_t i, std::int64_t& sum) { sum += first[i] == second[i] ? 0 : 1; }, count);
  return count;
}

TEST(LargeFile, IsExactBeyondTwoGibibytesForEachRank) {
  const int size = Communicator().size();
  const Lattice lattice({40, 40, 40, 60 * size}, {.grid = Coord{1, 1, 1, size}});
  const std::int64_t bytes = 576 * lattice.box().volume();
  EXPECT_GT(bytes, std::int64_t{1} << 31U);
  if (static_cast<double>(free_memory(lattice.communicator())) < 3.3 * static_cast<double>(bytes)) {
    GTEST_SKIP() << "too little memory";
  }
  const SharedFolder folder;
  const Ranks ranks{.grid = lattice.ranks().grid()};
  {
    const GaugeField gauge = tile(smooth_gauge(Lattice({4, 2, 10, 30}, Ranks::self())), lattice);
    write_nersc(folder / "gauge", gauge);
    EXPECT_EQ(count_differences(read_gauge(folder / "gauge", ranks), gauge), 0);
  }
  folder.once([](const Folder& own) {
    std::fstream file(own / "gauge", std::ios::in | std::ios::out | std::ios::binary);
    const int last = file.seekg(-1, std::ios::end).get();
    file.seekp(-1, std::ios::end).put(static_cast<char>(last ^ 1));
  });
  EXPECT_THAT([&] { read_gauge(folder / "gauge", ranks); }, refuses("checksum"));
  folder.once(
      [](const Folder& own) { resize_file(own / "gauge", file_size(own / "gauge") - (std::uint64_t{1} << 31U)); });
  EXPECT_THAT([&] { read_gauge(folder / "gauge", ranks); }, refuses("truncated"));
}

} // namespace
} // namespace kirac::test
