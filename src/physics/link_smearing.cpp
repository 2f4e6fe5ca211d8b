#include <kirac/physics/smearing.hpp>

#include "field/packed_gauge.hpp"
#include "field/surround.hpp"
#include "lattice/site_loops.hpp"

namespace kirac {
namespace {

using Real = Pack<double>;
using Number = ComplexPack<double>;
using Matrix = MatrixPack<double>;

KIRAC_INLINE Number real(double value) { return {Real(value), Real(0)}; }

KIRAC_INLINE Number trace(const Matrix& m) { return m(0, 0) + m(1, 1) + m(2, 2); }

KIRAC_STAGE Matrix cofactors(const Matrix& m) {
  return Matrix::from([&](int i, int j) {
    return m((i + 1) % 3, (j + 1) % 3) * m((i + 2) % 3, (j + 2) % 3) -
           m((i + 1) % 3, (j + 2) % 3) * m((i + 2) % 3, (j + 1) % 3);
  });
}

KIRAC_INLINE Number determinant(const Matrix& m, const Matrix& its_cofactors) {
  return m(0, 0) * its_cofactors(0, 0) + m(0, 1) * its_cofactors(0, 1) + m(0, 2) * its_cofactors(0, 2);
}

/// exp(4 x) of a traceless x with a norm up to 2. Since x^3 = det x + x tr(x^2) / 2, the series runs on the three
/// coefficients of 1, x and x^2, and has no special cases.
KIRAC_INLINE Matrix exponential_of_four(const Matrix& x) {
  const Matrix square = product(x, x);
  const Number det = determinant(x, cofactors(x));
  const Number half_trace = Real(0.5) * trace(square);
  Kokkos::Array<Number, 3> c{real(1), real(0), real(0)};
  for (int n = 24; n > 0; --n) {
    const Real per_n(1.0 / n);
    c = {real(1) + per_n * (det * c[2]), per_n * (c[0] + half_trace * c[2]), per_n * c[1]};
  }
  const Matrix once = c[0] * Matrix::identity() + c[1] * x + c[2] * square;
  const Matrix twice = product(once, once);
  return product(twice, twice);
}

struct Stout {
  static constexpr const char* label = "kirac::stout";

  double rho;

  KIRAC_INLINE Matrix operator()(const Matrix& u, const Matrix& staples, int /*count*/) const {
    const Matrix loops = product(u, staples);
    const Matrix x = real(rho / 8) * (adjoint(loops) - loops);
    return product(exponential_of_four(x - (Real(1.0 / 3) * trace(x)) * Matrix::identity()), u);
  }
};

struct Ape {
  static constexpr const char* label = "kirac::ape";

  double alpha;

  /// The sum is scaled to determinant 1, and Newton's iteration then leads to its unitary factor. A singular sum has
  /// none, and leaves the link as it is.
  KIRAC_INLINE Matrix operator()(const Matrix& u, const Matrix& staples, int count) const {
    Matrix w = real(1 - alpha) * u + real(alpha / count) * adjoint(staples);
    const Number det = determinant(w, cofactors(w));
    Kokkos::Array<Complex<double>, lanes> roots;
    for (int lane = 0; lane < lanes; ++lane) {
      const Complex<double> z{lane_of(det.re, lane), lane_of(det.im, lane)};
      const double angle = Kokkos::atan2(z.im, z.re) / 3;
      const double size = norm(z) < 1e-28 ? 0 : 1 / Kokkos::cbrt(Kokkos::sqrt(norm(z)));
      roots[lane] = {size * Kokkos::cos(angle), -size * Kokkos::sin(angle)};
    }
    const Number singular{make_pack<double>([&](int lane) { return norm(roots[lane]) == 0 ? 1.0 : 0.0; }), Real(0)};
    w = singular * Matrix::identity() + Number{make_pack<double>([&](int lane) { return roots[lane].re; }),
                                               make_pack<double>([&](int lane) { return roots[lane].im; })} *
                                            w;
    // A fixed number of steps gives the same bits whatever shares the pack. It serves condition numbers up to 1e14.
    for (int step = 0; step < 10; ++step) {
      w = newton_step(w);
    }
    return w + singular * (u - w);
  }

  /// (g w + (g w)^-dag) / 2, with the g that gives both terms the same norm.
  KIRAC_STAGE static Matrix newton_step(const Matrix& w) {
    const Matrix minors = cofactors(w);
    const Number per_det = real(1) / conj(determinant(w, minors));
    Real size(0);
    Real inverse_size(0);
    KIRAC_UNROLL
    for (int k = 0; k < 9; ++k) {
      size += norm(w.entries[k]);
      inverse_size += norm(minors.entries[k]);
    }
    const Real g = sqrt(sqrt(inverse_size * norm(per_det) / size));
    const Number factor = (Real(0.5) / g) * per_det;
    return Matrix::from([&](int i, int j) { return (Real(0.5) * g) * w(i, j) + factor * conj(minors(i, j)); });
  }
};

template <class Rule>
struct SmearLinks {
  PackedGauge from;
  PackedGauge to;
  Rule rule;
  int axes;

  KIRAC_FLATTEN void operator()(Parity parity, int pack) const {
    const Place x{parity, pack};
    for (int mu = 0; mu < 4; ++mu) {
      const Matrix u = from.link(x, mu);
      to.store(parity, pack, mu, mu < axes ? rule(u, from.staples(x, mu, axes), 2 * (axes - 1)) : u);
    }
  }
};

template <class Rule>
GaugeField smeared(const GaugeField& gauge, const char* name, double weight, int steps, Smear links) {
  const Communicator& ranks = gauge.lattice().communicator();
  const int axes = links == Smear::all ? 4 : 3;
  ranks.require_same("the smearing", join(name, ' ', weight, " in ", steps, " steps along ", axes, " axes"));
  require(weight >= 0 && weight <= 1, name, " must be between 0 and 1, but is ", weight);
  require(steps >= 0, "the number of smearing steps must not be negative, but is ", steps);
  GaugeField result = copy_of(gauge);
  const Surround surround(result);
  const GaugeField& current = surround.links();
  const GaugeField next = surround.spare();
  for (int step = 0; step < steps; ++step) {
    for_each_pack(Rule::label, current.lattice().order(),
                  SmearLinks<Rule>{PackedGauge(current), PackedGauge(next), {weight}, axes});
    Kokkos::deep_copy(ExecutionSpace(), current.values().view(), next.values().view());
    surround.refresh(0, axes);
  }
  surround.keep(result);
  return result;
}

} // namespace

GaugeField stout_smeared(const GaugeField& gauge, double rho, int steps, Smear links) {
  return smeared<Stout>(gauge, "rho", rho, steps, links);
}

GaugeField ape_smeared(const GaugeField& gauge, double alpha, int steps, Smear links) {
  return smeared<Ape>(gauge, "alpha", alpha, steps, links);
}

} // namespace kirac
