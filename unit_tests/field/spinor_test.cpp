#include "support/fixtures.hpp"

#include <set>

namespace kirac::test {
namespace {

// A user's own kernels. nvcc allows no lambda for the device in a test body.

KIRAC_INLINE float code(const Coord& at, int vector, int component) {
  return static_cast<float>(at.x + 4 * at.y + 24 * at.z + 48 * at.t + 400 * vector - 37 * component);
}

template <Precision P, int Spins, int Colours>
void write_codes(const ColourSpinorField<P, Spins, Colours>& field) {
  const auto access = field.accessor();
  Kokkos::parallel_for(
      field.lattice().volume(), KOKKOS_LAMBDA(int i) {
        const Site site{static_cast<Parity>(i % 2), i / 2};
        for (int vector = 0; vector < access.vectors(); ++vector) {
          typename Accessor<P, Spins, Colours>::Values spinor;
          for (int k = 0; k < Spins * Colours; ++k) {
            spinor[k] = {code(access.order().position(site), vector, k), 1000};
          }
          access.store(site.parity, site.x_cb, vector, spinor);
        }
      });
}

template <Precision P, int Spins, int Colours>
double error_in_lower_chiral_block(const ColourSpinorField<P, Spins, Colours>& field) {
  const auto access = field.accessor();
  double worst = 0;
  Kokkos::parallel_reduce(
      field.lattice().volume(),
      KOKKOS_LAMBDA(int i, double& error) {
        const Site site{static_cast<Parity>(i % 2), i / 2};
        const auto block = access.load_chiral(site.parity, site.x_cb, 1, 2);
        for (int k = 0; k < Spins * Colours / 2; ++k) {
          const double expected = code(access.order().position(site), 2, Spins * Colours / 2 + k);
          error = Kokkos::max(error, Kokkos::abs(block[k].re - expected) + Kokkos::abs(block[k].im - 1000));
        }
      },
      Kokkos::Max<double>(worst));
  return worst;
}

template <class P>
class Spinor : public testing::Test {
protected:
  Shape shape{.lattice = Lattice(uneven), .ls = 3};
};

TYPED_TEST_SUITE(Spinor, Precisions, );

TYPED_TEST(Spinor, AccessorWritesWhatKernelsRead) {
  const SpinorField<TypeParam> field(this->shape);
  write_codes(field);
  const reference::Gauge geometry{{4, 6, 2, 8}, {}};
  Array expected;
  for (int k = 0; k < 3 * 12 * geometry.volume(); ++k) {
    const auto [x, y, z, t] = geometry.position(k / 12 % geometry.volume());
    expected.emplace_back(code({x, y, z, t}, k / 12 / geometry.volume(), k % 12), 1000);
  }
  EXPECT_LE(distance(values(field), expected), 2 * TypeParam::epsilon);
  EXPECT_LE(error_in_lower_chiral_block(field), 3000 * TypeParam::epsilon);
}

TYPED_TEST(Spinor, AccessorTakesOtherSpinsAndColours) {
  const ColourSpinorField<TypeParam, 2, 5> field(this->shape);
  write_codes(field);
  EXPECT_LE(error_in_lower_chiral_block(field), 3000 * TypeParam::epsilon);
}

TYPED_TEST(Spinor, IndexFollowsTheDocumentedLayout) {
  const SpinorField<TypeParam> field(this->shape);
  const auto access = field.accessor();
  static_assert(std::same_as<typename SpinorField<TypeParam>::Values::View::array_layout, Kokkos::LayoutLeft>);
  std::set<std::int64_t> used;
  for (int i = 0; i < 3 * access.order().sites_per_parity(); ++i) {
    for (int k = 0; k < 24; ++k) {
      const std::int64_t index = access.index(Parity::odd, i / 3, k / 6, k / 2 % 3, i % 3, k % 2);
      used.insert(index);
      if constexpr (lanes == 1) {
        constexpr int n = 16 / sizeof(typename TypeParam::Word);
        ASSERT_EQ(index, access.parity_offset() + (k / n * access.stride() + i) * n + k % n);
      }
    }
  }
  EXPECT_EQ(std::ssize(used), 12 * this->shape.vectors());
  EXPECT_GE(*used.begin(), access.parity_offset());
  EXPECT_LT(*used.rbegin(), field.values().view().size());
}

TYPED_TEST(Spinor, ConvertsToEveryPrecision) {
  const auto field = random_field<TypeParam>(this->shape, 1);
  const Array exact = values(field);
  EXPECT_LE(distance(values(copy_as<Single>(field)), exact), 2 * Single::epsilon);
  EXPECT_LE(distance(values(copy_as<Half>(field)), exact), 2 * Half::epsilon);
  EXPECT_LE(distance(exact, random_array(exact.size(), 1)), 2 * TypeParam::epsilon);
}

TYPED_TEST(Spinor, ParitiesShareTheMemoryOfTheWholeField) {
  const auto field = random_field<TypeParam>(this->shape, 1);
  const Array odd = values(field[Parity::odd]);
  EXPECT_EQ(combine(1, values(field[Parity::even]), 1, odd), values(field));
  field[Parity::even].set_zero();
  EXPECT_EQ(values(field), odd);
  EXPECT_TRUE(field.overlaps(field[Parity::odd]));
  EXPECT_FALSE(field[Parity::even].overlaps(field[Parity::odd]));
  EXPECT_THAT([&] { field[Parity::odd][Parity::even]; }, refuses("does not hold the other parity"));
}

TEST(FixedPoint, RoundsToTheNearestStepWithoutBias) {
  const auto field = random_field({.lattice = Lattice({4, 4, 4, 8}), .columns = 4}, 1);
  const Array exact = values(field);
  const Array rounded = values(copy_as<Half>(field));
  double bias = 0;
  double shrinkage = 0;
  for (std::size_t site = 0; site < exact.size(); site += 12) {
    double step = 0;
    for (std::size_t k = site; k < site + 12; ++k) {
      step = std::max({step, std::abs(exact[k].real()) / 32767, std::abs(exact[k].imag()) / 32767});
    }
    for (std::size_t k = site; k < site + 12; ++k) {
      const Number error = (rounded[k] - exact[k]) / step;
      // The float arithmetic adds up to 2^-23 of 32767 steps.
      ASSERT_LE(std::max(std::abs(error.real()), std::abs(error.imag())), 0.505);
      bias += error.imag();
      shrinkage += exact[k].real() > 0 ? error.real() : -error.real();
    }
  }
  const double five_sigma = 5 * std::sqrt(static_cast<double>(exact.size()) / 12);
  EXPECT_LT(std::abs(bias), five_sigma);
  EXPECT_LT(std::abs(shrinkage), five_sigma);
}

TEST(FixedPoint, KeepsExtremeSitesFiniteAndNanNan) {
  const Shape shape{.lattice = Lattice({2, 2, 2, 2})};
  Array sites(std::size_t{12} * 16);
  sites[12] = 1e-42;
  sites[24] = {1e30, -3e29};
  sites[36] = std::nan("");
  sites[37] = sites[48] = 1;
  const Array stored = values(to_field<Half>(shape, sites));
  EXPECT_EQ(stored[0], Number(0));
  EXPECT_LE(std::abs(stored[12]), 1e-42);
  EXPECT_LE(std::abs(stored[24] - sites[24]), 2e30 * Half::epsilon);
  EXPECT_TRUE(std::isnan(stored[36].real()));
  EXPECT_EQ(stored[49], Number(0));
}

TEST(Noise, DependsOnTheSeedAndNotOnTheParityHeld) {
  const Shape shape{.lattice = Lattice(uneven), .columns = 2};
  const SpinorField<Double> whole(shape);
  const SpinorField<Double> odd(shape.on(Parity::odd));
  fill_with_noise(whole, 5);
  fill_with_noise(odd, 5);
  EXPECT_EQ(values(odd), values(whole[Parity::odd]));
  EXPECT_NEAR(norm2(whole) / (24.0 * static_cast<double>(shape.vectors())), 1.0 / 3, 0.01);
  fill_with_noise(odd, 6);
  EXPECT_LT(std::abs(dot(odd, whole[Parity::odd])), 0.05 * norm2(odd));
}

TEST(Shape, RefusesWhatNoFieldCanHave) {
  const Lattice lattice(uneven);
  EXPECT_THAT([&] { SpinorField<>({.lattice = lattice, .ls = 0}); }, refuses("Ls must be between 1 and 192, but is 0"));
  EXPECT_THAT([&] { SpinorField<>({.lattice = lattice, .columns = 193}); }, refuses("but is 193"));
  EXPECT_THAT([&] { SpinorField<>({lattice, 4, 2}); }, refuses("a 5-d field has one column"));
  EXPECT_THAT([&] { from_host(SpinorField<>({.lattice = lattice}), Array(5)); }, refuses("the array has 10"));
  EXPECT_THAT([] { SpinorField<>({.lattice = Lattice({48, 48, 48, 96}), .ls = 192}); }, refuses("out of memory"));
}

} // namespace
} // namespace kirac::test
