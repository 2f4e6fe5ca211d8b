#include <kirac/physics/heatbath.hpp>

#include "core/random.hpp"
#include "field/packed_gauge.hpp"
#include "field/surround.hpp"

#include <numbers>

namespace kirac {
namespace {

using Real = Pack<double>;

/// The 2x2 matrix [a, b; -conj(b), conj(a)], a multiple of an SU(2) element.
template <class R>
struct Quaternion {
  Complex<R> a;
  Complex<R> b;

  KIRAC_INLINE friend Quaternion operator*(const Quaternion& x, const Quaternion& y) {
    return {x.a * y.a - x.b * conj(y.b), x.a * y.b + x.b * conj(y.a)};
  }
};

/// Multiplies rows i and j from the left.
KIRAC_INLINE void rotate(MatrixPack<double>& m, const Quaternion<Real>& q, int i, int j) {
  KIRAC_UNROLL
  for (int c = 0; c < 3; ++c) {
    const Complex<Real> upper = m(i, c);
    m(i, c) = add_product(q.a * upper, q.b, m(j, c));
    m(j, c) = add_product(conj(q.a) * m(j, c), -conj(q.b), upper);
  }
}

KIRAC_INLINE void normalise_row(MatrixPack<double>& u, int row) {
  const Real factor = Real(1) / sqrt(norm(u(row, 0)) + norm(u(row, 1)) + norm(u(row, 2)));
  KIRAC_UNROLL
  for (int c = 0; c < 3; ++c) {
    u(row, c) = factor * u(row, c);
  }
}

/// Removes the rounding errors that lead out of SU(3).
KIRAC_INLINE void reunitarise(MatrixPack<double>& u) {
  normalise_row(u, 0);
  const Complex<Real> overlap = conj(u(0, 0)) * u(1, 0) + conj(u(0, 1)) * u(1, 1) + conj(u(0, 2)) * u(1, 2);
  KIRAC_UNROLL
  for (int c = 0; c < 3; ++c) {
    u(1, c) -= overlap * u(0, c);
  }
  normalise_row(u, 1);
  complete_third_row(u);
}

/// Draws x from sqrt(1 - x^2) exp(alpha x) on [-1, 1]: by the method of Kennedy and Pendleton where the distribution is
/// narrow, and by that of Creutz where it is wide.
KIRAC_INLINE double draw_half_trace(double alpha, RandomStream& random) {
  while (true) {
    const auto u = random.uniform();
    if (alpha > 2) {
      const double cosine = Kokkos::cos(2 * std::numbers::pi * u[1]);
      const double distance = -(Kokkos::log(u[0]) + cosine * cosine * Kokkos::log(u[2])) / alpha;
      if (u[3] * u[3] <= 1 - distance / 2) {
        return 1 - distance;
      }
    } else {
      const double x = alpha > 1e-12 ? 1 + Kokkos::log1p(u[0] * Kokkos::expm1(-2 * alpha)) / alpha : 2 * u[0] - 1;
      if (u[1] * u[1] <= 1 - x * x) {
        return x;
      }
    }
  }
}

/// An SU(2) element with the weight exp(alpha tr / 2).
KIRAC_INLINE Quaternion<double> draw_element(double alpha, RandomStream& random) {
  const double x = draw_half_trace(alpha, random);
  const auto u = random.uniform();
  const double radius = Kokkos::sqrt(1 - x * x);
  const double height = 2 * u[0] - 1;
  const double width = radius * Kokkos::sqrt(1 - height * height);
  const double angle = 2 * std::numbers::pi * u[1];
  return {{x, radius * height}, {width * Kokkos::cos(angle), width * Kokkos::sin(angle)}};
}

// In one SU(2) subgroup, the link times its staples is `size` times an SU(2) element. A choice says what element takes
// its place, given that element's inverse.

struct Reflect {
  static constexpr const char* label = "kirac::overrelax";

  KIRAC_INLINE Quaternion<Real> operator()(const Quaternion<Real>& inverse, const Real& /*size*/, const Place& /*x*/,
                                           int /*stream*/) const {
    return inverse;
  }
};

struct Draw {
  static constexpr const char* label = "kirac::heatbath";

  SiteOrder order; // of the surround
  Box whole;       // the whole lattice, in the positions of the surround
  double beta;
  std::uint64_t seed;
  std::uint32_t sweep;

  KIRAC_INLINE Quaternion<Real> operator()(const Quaternion<Real>& /*inverse*/, const Real& size, const Place& x,
                                           int stream) const {
    Kokkos::Array<Quaternion<double>, lanes> drawn{};
    for (int lane = 0; lane < order.pack_size(); ++lane) {
      const Coord at = order.position({x.parity, x.pack * order.pack_size() + lane});
      RandomStream random(seed, whole.index(at), sweep, stream);
      drawn[lane] = draw_element(2 * beta / 3 * lane_of(size, lane), random);
    }
    const auto gather = [&](auto part) {
      return make_pack<double>([&](int lane) { return part(drawn[order.lane(lane)]); });
    };
    return {{gather([](const auto& q) { return q.a.re; }), gather([](const auto& q) { return q.a.im; })},
            {gather([](const auto& q) { return q.b.re; }), gather([](const auto& q) { return q.b.im; })}};
  }
};

/// Updates the links along mu on one parity, none of which is in another's staples.
template <class Choice>
struct UpdateLinks {
  PackedGauge links;
  Choice choice;
  Parity parity;
  int mu;

  KIRAC_FLATTEN void operator()(int pack) const {
    const Place x{parity, pack};
    MatrixPack<double> u = links.link(x, mu);
    MatrixPack<double> loops = product(u, links.staples(x, mu));
    KIRAC_UNROLL
    for (int subgroup = 0; subgroup < 3; ++subgroup) {
      const int i = subgroup / 2;
      const int j = (subgroup + 3) / 2;
      // The tiny real part decides the direction where the staples cancel.
      const Quaternion<Real> part{Real(0.5) * (loops(i, i) + conj(loops(j, j))) + Complex<Real>{Real(1e-100), Real(0)},
                                  Real(0.5) * (loops(i, j) - conj(loops(j, i)))};
      const Real size = sqrt(norm(part.a) + norm(part.b));
      const Quaternion<Real> inverse{(Real(1) / size) * conj(part.a), (Real(-1) / size) * part.b};
      const Quaternion<Real> change = choice(inverse, size, x, 3 * mu + subgroup) * inverse;
      rotate(u, change, i, j);
      rotate(loops, change, i, j);
    }
    reunitarise(u);
    links.store(parity, pack, mu, u);
  }
};

/// The layers around a rank's box are updated too, and then replaced.
template <class Choice>
void update_all(const Surround& surround, const Choice& choice) {
  const GaugeField& gauge = surround.links();
  for (const Parity parity : {Parity::even, Parity::odd}) {
    for (int mu = 0; mu < 4; ++mu) {
      Kokkos::parallel_for(Choice::label, gauge.lattice().order().packs_per_parity(),
                           UpdateLinks<Choice>{PackedGauge(gauge), choice, parity, mu});
      surround.refresh(mu, 1);
    }
  }
}

} // namespace

Heatbath::Heatbath(double beta, std::uint64_t seed, int overrelaxations)
    : beta_(beta), seed_(seed), overrelaxations_(overrelaxations) {
  require(std::isfinite(beta) && beta >= 0, "beta must be finite and not negative, but is ", beta);
  require(overrelaxations >= 0, "the number of overrelaxation passes must not be negative, but is ", overrelaxations);
}

void Heatbath::sweep(const GaugeField& gauge) {
  const Lattice& lattice = gauge.lattice();
  lattice.communicator().require_same("the heatbath", join("beta ", beta_, ", seed ", seed_, ", sweep ", sweeps_,
                                                           " and ", overrelaxations_, " overrelaxation passes"));
  const Surround surround(gauge);
  const Box whole{Coord{} - lattice.box().origin, lattice.extents()};
  update_all(surround, Draw{surround.links().lattice().order(), whole, beta_, seed_, sweeps_++});
  for (int pass = 0; pass < overrelaxations_; ++pass) {
    update_all(surround, Reflect{});
  }
  surround.keep(gauge);
}

void overrelax(const GaugeField& gauge) {
  const Surround surround(gauge);
  update_all(surround, Reflect{});
  surround.keep(gauge);
}

} // namespace kirac
