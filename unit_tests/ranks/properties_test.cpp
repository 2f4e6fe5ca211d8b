// Seeded random lattices, rank grids, actions and precisions, against the plain reference.

#include "ranks/split.hpp"

#include <numbers>

namespace kirac::test {
namespace {

class SplitProperty : public testing::TestWithParam<int> {
protected:
  int below(std::size_t bound) { return static_cast<int>(random() % bound); }

  double between(double low, double high) { return low + (high - low) * static_cast<double>(random()) * 0x1p-32; }

  Lattice draw_lattice() {
    const int size = Communicator().size();
    const std::vector<Coord> grids = fitting_grids({24, 24, 24, 24}, size);
    Ranks ranks{.grid = grids.at(below(grids.size()))};
    Coord extents;
    do {
      for (int mu = 0; mu < 4; ++mu) {
        extents[mu] = (*ranks.grid)[mu] * (2 + 2 * below(4));
        ranks.forced_halos.at(mu) = below(5) == 0;
      }
    } while (Box{{}, extents}.volume() > 400);
    return Lattice(extents, ranks);
  }

  Boundary draw_boundary() {
    Boundary boundary;
    const bool twisted = below(2) == 0;
    std::ranges::generate(boundary, [&] { return twisted ? std::polar(1.0, between(-3, 3)) : 1 - 2 * below(2); });
    return boundary;
  }

  void draw_action() {
    if (below(2) == 0) {
      const CloverParameters p{
          .mass = between(0, 0.5), .csw = below(3) == 0 ? 0 : between(0, 2), .boundary = draw_boundary()};
      dirac = p.csw == 0 ? Dirac<Double>(Wilson(gauge, {p.mass, p.boundary})) : Clover(gauge, p);
      matrix = [this, p](const Array& in) { return reference_matrix(links, p, in); };
      columns = 1 + below(7);
      return;
    }
    ZMobiusParameters p{.mass = between(0.05, 1), .m5 = between(1.2, 1.9), .boundary = draw_boundary()};
    const double imaginary = 0.1 * below(2);
    for (int s = 2 + below(12); s > 0; --s) {
      const double real = between(0, 0.6);
      p.c.emplace_back(real, imaginary * between(-1, 1));
      p.b.push_back(p.c.back() + between(0.8, 1.2));
    }
    dirac = ZMobius(gauge, p);
    matrix = [this, p](const Array& in) { return reference_matrix(links, p, in); };
  }

  /// The reference's product with a field of the split lattice.
  Array expected_product(const SpinorField<Double>& field) const {
    const Array own = values(field);
    Array all(12 * lattice.volume() * field.shape().inner());
    for (std::int64_t k = 0; k < std::ssize(own); ++k) {
      const std::int64_t site = lattice.order().lexicographic(lattice.box().position(k / 12 % lattice.box().volume()));
      all[12 * (k / 12 / lattice.box().volume() * lattice.volume() + site) + k % 12] = own[k];
    }
    lattice.communicator().combine(Combine::sum, {reinterpret_cast<double*>(all.data()), 2 * all.size()});
    return own_part(matrix(all), lattice);
  }

  std::mt19937 random{static_cast<unsigned>(GetParam())};
  Lattice lattice = draw_lattice();
  GaugeField gauge = smooth_gauge(lattice);
  reference::Gauge links{{lattice.extents().x, lattice.extents().y, lattice.extents().z, lattice.extents().t},
                         to_host(smooth_gauge(whole(lattice)))};
  std::optional<Dirac<Double>> dirac;
  std::function<Array(const Array&)> matrix;
  int columns = 1;
};

INSTANTIATE_TEST_SUITE_P(Split, SplitProperty, testing::Range(0, 30));

TEST_P(SplitProperty, FusedKernelsMatchTheReference) {
  draw_action();
  const auto width = static_cast<Width>(below(3));
  const auto format = std::array{LinkFormat::reals18, LinkFormat::reals12, LinkFormat::reals8}.at(below(3));
  const auto form = static_cast<SchurForm>(below(3));
  const auto parity = static_cast<Parity>(below(2));
  const auto method = columns > 1 ? static_cast<Method>(below(2)) : Method::cg;
  const auto in = noise(dirac->shape(columns));
  SCOPED_TRACE(join(in.shape(), ", ", describe(lattice), ", ", name(width), ", ", static_cast<int>(format),
                    " reals, form ", static_cast<int>(form)));

  // With no source, the Schur operator is M on the field that it reconstructs.
  const Schur exact(*dirac, form, parity, columns);
  const SpinorField<Double> psi(in.shape());
  const SpinorField<Double> reduced(exact.shape());
  exact.reconstruct(psi, in[parity], psi);
  exact.apply(reduced, in[parity]);
  EXPECT_LT(distance(values(exact.full_residual(reduced)), expected_product(psi)), tolerance<Double>);

  with_precision(width, [&]<Precision P>(P) {
    const Dirac<P> narrow(*dirac, format);
    const SpinorField<P> out(in.shape());
    narrow.apply(out, copy_as<P>(in));
    EXPECT_LT(distance(values(out), expected_product(in)), tolerance<P>);
    exact.apply_dagger(reduced, in[parity]);
    Schur(narrow, form, parity, columns).apply_dagger(out[parity], copy_as<P>(in[parity]));
    EXPECT_LT(distance(values(out[parity]), values(reduced)), 2 * tolerance<P>); // up to four kernels round
  });

  // A solve fuses its updates into those kernels, here for a Schur system in any form.
  DiracSolver solver(*dirac, {.tolerance = 1e-7, .method = method, .inner = width}, columns, std::nullopt, parity);
  const SolveReport report = solver.solve(psi[parity], in[parity], form);
  EXPECT_EQ(report.inner, width);
  exact.apply(reduced, psi[parity]);
  axpy(-1, in[parity], reduced);
  EXPECT_LE(std::sqrt(norm2(reduced) / norm2(in[parity])), report.worst_residual() * (1 + 1e-6));
}

} // namespace
} // namespace kirac::test
