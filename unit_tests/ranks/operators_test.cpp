#include "ranks/split.hpp"

#include <numbers>

namespace kirac::test {
namespace {

const Boundary twisted{std::polar(1.0, 0.3), -1, std::polar(1.0, -1.1), std::polar(1.0, 2.0)};

/// The smallest box, one whose packs are paired across faces, and one with an interior in every SIMD width.
const std::array boxes{Coord{2, 2, 2, 2}, Coord{6, 4, 2, 10}, Coord{12, 8, 8, 8}};

template <class P>
class SplitHop : public testing::Test {};

TYPED_TEST_SUITE(SplitHop, Precisions, );

TYPED_TEST(SplitHop, MatchesOneRank) {
  struct Case {
    LinkFormat format;
    Boundary boundary;
    int columns;
    bool dagger;
  };

  for (const Coord& box : boxes) {
    for (const Lattice& lattice : split_lattices(box)) {
      const GaugeField split = smooth_gauge(lattice);
      const GaugeField single = smooth_gauge(whole(lattice));
      for (const Case& c : {Case{LinkFormat::reals12, antiperiodic_in_time, 1, false},
                            Case{LinkFormat::reals8, twisted, 1, true}, Case{LinkFormat::reals18, twisted, 5, false}}) {
        const auto result = [&](const GaugeField& gauge) {
          const auto in = noise<TypeParam>({.lattice = gauge.lattice(), .columns = c.columns});
          return values(in - 0.3 * (Hop<TypeParam>{LinkField<TypeParam>(gauge, c.format), c.boundary, c.dagger} * in));
        };
        EXPECT_LT(distance(result(split), own_part(result(single), lattice)), tolerance<TypeParam>)
            << describe(lattice) << ", " << static_cast<int>(c.format) << " reals";
      }
    }
  }
}

/// A plane wave that has the boundary `twisted`, and the free Wilson matrix of mass 0.1 times that.
std::pair<Array, Array> plane_wave(const Lattice& lattice) {
  std::array<double, 4> momentum{};
  Matrix symbol(4, 0.1);
  for (int mu = 0; mu < 4; ++mu) {
    const double p = momentum.at(mu) =
        (2 * std::numbers::pi * (mu + 1) + std::arg(twisted.at(mu))) / lattice.extents()[mu];
    symbol = symbol + Matrix(4, 1 - std::cos(p)) + Number(0, std::sin(p)) * reference::gamma(mu);
  }
  const Array amplitude = random_array(12, 1);
  Array wave;
  Array product;
  for (int k = 0; k < 12 * lattice.box().volume(); ++k) {
    const auto [x, y, z, t] = lattice.box().position(k / 12);
    const Number phase = std::polar(1.0, x * momentum[0] + y * momentum[1] + z * momentum[2] + t * momentum[3]);
    wave.push_back(phase * amplitude[k % 12]);
    product.emplace_back();
    for (int spin = 0; spin < 4; ++spin) {
      product.back() += phase * symbol(k % 12 / 3, spin) * amplitude[3 * spin + k % 3];
    }
  }
  return {wave, product};
}

TEST(SplitFreeField, PlaneWavesAreEigenvectorsForAnyTwistAndLinkFormat) {
  std::vector<Lattice> lattices = split_lattices(uneven);
  lattices.emplace_back(uneven, Ranks::self());
  for (const Lattice& lattice : lattices) {
    const auto [wave, expected] = plane_wave(lattice);
    for (const char* action : {"wilson", "clover"}) {
      const Dirac<Double> dirac = make_action(action, GaugeField(lattice), twisted);
      const SpinorField<Double> out(dirac.shape());
      for (const LinkFormat format : {LinkFormat::reals18, LinkFormat::reals12, LinkFormat::reals8}) {
        Dirac<Double>(dirac, format).apply(out, to_field(dirac.shape(), wave));
        EXPECT_LT(distance(values(out), expected), tolerance<Double>) << describe(lattice);
      }
    }
  }
}

class SplitAction : public testing::TestWithParam<const char*> {};

INSTANTIATE_TEST_SUITE_P(Split, SplitAction, every_action, action_name);

TEST_P(SplitAction, MatrixAndSchurOperatorMatchOneRank) {
  const auto results = [](const Lattice& lattice) {
    const Dirac<Double> dirac = make_action(GetParam(), smooth_gauge(lattice), twisted);
    const auto in = noise(dirac.shape());
    const SpinorField<Double> out(in.shape());
    std::vector<Array> arrays;
    dirac.apply(out, in);
    arrays.push_back(values(out));
    dirac.apply_dagger(out, in);
    arrays.push_back(values(out));
    Schur(dirac, SchurForm::symmetric).apply(out[Parity::odd], in[Parity::odd]);
    Schur(dirac, SchurForm::balanced, Parity::even).apply_dagger(out[Parity::even], in[Parity::even]);
    arrays.push_back(values(out));
    return arrays;
  };
  for (const Coord& box : {boxes[0], boxes[1]}) {
    for (const Lattice& lattice : split_lattices(box)) {
      const std::vector<Array> split = results(lattice);
      const std::vector<Array> single = results(whole(lattice));
      for (std::size_t k = 0; k < split.size(); ++k) {
        EXPECT_LT(distance(split[k], own_part(single[k], lattice)), 1e-13) << describe(lattice) << ", result " << k;
      }
    }
  }
}

TEST(SplitPhysics, VariantsSmearingAndMeasurementsMatchOneRank) {
  struct Results {
    Array links;
    Array spinors;
    Array numbers;
  };

  const auto results = [](const Lattice& lattice) {
    const GaugeField gauge = stout_smeared(ape_smeared(smooth_gauge(lattice), 0.3, 2, Smear::spatial), 0.05, 2);
    const Clover dirac(gauge, {0.1, 1.2, 1.4, 0, twisted, {2, 1.1}, 0.2, OpenBoundary{0.9}});
    const auto source = z2_source(lattice, 2, 3);
    gaussian_smear(source, gauge, 1, 2, twisted);
    const SpinorField<Double> out(source.shape());
    dirac.apply(out, source);
    Array numbers = meson_correlators(out, source, {{1, 1, -1}}, {1, 0, 1, 2})[0][3];
    numbers.push_back(trace_log(dirac) / static_cast<double>(lattice.volume()));
    return Results{to_host(gauge), values(out), numbers};
  };
  for (const Lattice& lattice : split_lattices({2, 2, 2, 4})) {
    SCOPED_TRACE(describe(lattice));
    const Results split = results(lattice);
    const Results single = results(whole(lattice));
    const Array expected = own_part(single.spinors, lattice);
    const Array error = combine(1, split.spinors, -1, expected);
    EXPECT_LT(distance(split.links, own_part(single.links, lattice, 9)), 1e-13);
    EXPECT_LE(reference::dot(error, error).real(), 1e-26 * reference::dot(expected, expected).real());
    EXPECT_LT(distance(split.numbers, single.numbers), 1e-13);
  }
}

TEST(SplitBlas, SumsOverAllRanks) {
  const auto sums = [](const Lattice& lattice) {
    const auto x = noise({.lattice = lattice, .columns = 3});
    const SpinorField<Single> y(x.shape());
    fill_with_noise(y, 2);
    std::vector<double> all = column_norm2(x);
    all.insert(all.end(), {norm2(x), dot(x, y).imag(), axpy_cg_norm(0.5, x, y).overlap});
    return all;
  };
  const Lattice lattice = split_lattice(uneven);
  EXPECT_THAT(sums(lattice), testing::Pointwise(testing::DoubleNear(1e-9), sums(whole(lattice))));
}

TEST(SplitGauge, ASeedGivesTheSameFieldOnEveryGrid) {
  const auto generated = [](const Lattice& lattice) {
    GaugeField gauge(lattice);
    Heatbath heatbath(5.9, 7, 1);
    heatbath.sweep(gauge);
    heatbath.sweep(gauge);
    return gauge;
  };
  for (const Coord& box : {boxes[0], Coord{6, 4, 2, 4}, Coord{4, 4, 4, 4}}) {
    for (const Lattice& lattice : split_lattices(box)) {
      SCOPED_TRACE(describe(lattice));
      const GaugeField split = generated(lattice);
      const GaugeField single = generated(whole(lattice));
      EXPECT_EQ(distance(to_host(split), own_part(to_host(single), lattice, 9)), 0);
      EXPECT_NEAR(plaquette(split), plaquette(single), 1e-14);
      EXPECT_NEAR(link_trace(split), link_trace(single), 1e-14);
    }
  }
}

TEST(SplitGauge, TilesFromASplitFieldOrAWholeOne) {
  const Lattice small = split_lattice({2, 2, 4, 2});
  const Coord period = small.extents();
  const Lattice large({period.x, 24, period.z, 2 * period.t});
  const Array expected = own_part(to_host(tile(smooth_gauge(whole(small)), whole(large))), large, 9);
  EXPECT_EQ(to_host(tile(smooth_gauge(small), large)), expected);
  EXPECT_EQ(to_host(tile(smooth_gauge(whole(small)), large)), expected);
}

} // namespace
} // namespace kirac::test
