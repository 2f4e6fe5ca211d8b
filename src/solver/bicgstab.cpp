// BiCGStab:
//
//     v = N p,   alpha = rho / <shadow, v>,   s = r - alpha v,   t = N s,   omega = <t, s> / |t|^2,
//     x += alpha p + omega s,   r = s - omega t,   rho' = <shadow, r>,   p = r + beta (p - omega v).
//
// The two stencils that give v and t also take every inner product, |r|^2 and rho' included. The shadow vector is
// noise: the usual choice, the first residual, breaks down at once for a point source.

#include <kirac/field/noise.hpp>

#include "core/instantiate.hpp"
#include "dirac/stencil_launch.hpp"
#include "solver/recurrence_base.hpp"

namespace kirac {
namespace {

struct BicgScalars {
  Complex<double> rho{};
  Complex<double> alpha{};
  Complex<double> omega{};
  Complex<double> beta{};
};

KIRAC_INLINE void stop_unless_finite(Control& control, BicgScalars& s) {
  if (!Kokkos::isfinite(norm(s.alpha) + norm(s.omega) + norm(s.beta))) {
    control.state = State::broken;
    s = {};
  }
}

struct Load {
  static constexpr const char* name = "bicgstab_load";
  static constexpr std::array streams{Stream::read, Stream::write, Stream::update, Stream::read};
  static constexpr int flops = 14;
  static constexpr int sums = 3;

  const Control* controls;

  template <class R>
  KIRAC_INLINE void operator()(Element at, Terms<R, sums>& terms, const Complex<R>& residual, Complex<R>& r,
                               Complex<R>& p, const Complex<R>& shadow) const {
    r = as<R>(controls[at.column].scale) * residual;
    p = controls[at.column].restart ? r : p;
    add_real_dot(terms[0], r, r);
    add_dot(terms, 1, shadow, r);
  }

  KIRAC_INLINE static void apply(Control& control, BicgScalars& s, const Sums<sums>& sum) {
    s.rho = {sum[1], sum[2]};
    control.load(sum[0]);
  }
};

struct FirstProduct {
  static constexpr const char* name = "bicgstab_v";
  static constexpr std::array streams{Stream::read, Stream::write, Stream::read};
  static constexpr int flops = 8;
  static constexpr int sums = 2;

  template <class R>
  KIRAC_INLINE void operator()(Element /*at*/, Terms<R, sums>& terms, const Complex<R>& matrix_p, Complex<R>& v,
                               const Complex<R>& shadow) const {
    v = matrix_p;
    add_dot(terms, 0, shadow, v);
  }

  KIRAC_INLINE static void apply(Control& control, BicgScalars& s, const Sums<sums>& sum) {
    s.alpha = s.rho / Complex<double>{sum[0], sum[1]};
    stop_unless_finite(control, s);
  }
};

struct HalfStep {
  static constexpr const char* name = "bicgstab_s";
  static constexpr std::array streams{Stream::read, Stream::update};
  static constexpr int flops = 8;
  static constexpr int sums = 0;

  const BicgScalars* scalars;

  template <class R>
  KIRAC_INLINE void operator()(Element at, Terms<R, sums>& /*terms*/, const Complex<R>& v, Complex<R>& r) const {
    r = add_product(r, -as<R>(scalars[at.column].alpha), v);
  }
};

struct SecondProduct {
  static constexpr const char* name = "bicgstab_t";
  static constexpr std::array streams{Stream::read, Stream::write, Stream::read, Stream::read};
  static constexpr int flops = 32;
  static constexpr int sums = 8;

  template <class R>
  KIRAC_INLINE void operator()(Element /*at*/, Terms<R, sums>& terms, const Complex<R>& matrix_s, Complex<R>& t,
                               const Complex<R>& s, const Complex<R>& shadow) const {
    t = matrix_s;
    add_real_dot(terms[0], t, t);
    add_real_dot(terms[1], s, s);
    add_dot(terms, 2, t, s);
    add_dot(terms, 4, shadow, t);
    add_dot(terms, 6, shadow, s);
  }

  KIRAC_INLINE static void apply(Control& control, BicgScalars& s, const Sums<sums>& sum) {
    const double t2 = sum[0];
    const double s2 = sum[1];
    const Complex<double> overlap{sum[2], sum[3]};
    if (t2 == 0) {
      s.omega = s.beta = {};
      control.advance(0, 0);
      return;
    }
    // A small omega, which a nearly orthogonal t and s give, would cost rho its accuracy. So it is kept as large as
    // if they met at the angle below (Sleijpen and van der Vorst).
    const double least_cosine = control.xp;
    const double cosine = Kokkos::sqrt(norm(overlap) / (t2 * s2));
    const double stretch = Kokkos::max(1.0, least_cosine / cosine);
    s.omega = (stretch / t2) * overlap;
    const Complex<double> rho = Complex<double>{sum[6], sum[7]} - s.omega * Complex<double>{sum[4], sum[5]};
    s.beta = (rho / s.rho) * (s.alpha / s.omega);
    s.rho = rho;
    const double norm2 = s2 * Kokkos::max(0.0, 1 - stretch * (2 - stretch) * cosine * cosine);
    control.advance(norm2, norm2);
    if (!control.running()) {
      s.beta = {};
    }
    stop_unless_finite(control, s);
  }
};

struct FullStep {
  static constexpr const char* name = "bicgstab_step";
  static constexpr std::array streams{Stream::read, Stream::read, Stream::update, Stream::update, Stream::update};
  static constexpr int flops = 40;
  static constexpr int sums = 0;

  const BicgScalars* scalars;

  template <class R>
  KIRAC_INLINE void operator()(Element at, Terms<R, sums>& /*terms*/, const Complex<R>& v, const Complex<R>& t,
                               Complex<R>& r, Complex<R>& p, Complex<R>& x) const {
    const BicgScalars& s = scalars[at.column];
    const Complex<R> omega = as<R>(s.omega);
    x = add_product(add_product(x, as<R>(s.alpha), p), omega, r);
    r = add_product(r, -omega, t);
    p = add_product(r, as<R>(s.beta), add_product(p, -omega, v));
  }
};

template <Precision P>
class Bicgstab final : public RecurrenceBase<P, BicgScalars> {
public:
  explicit Bicgstab(const OperatorRef<P>& op)
      : RecurrenceBase<P, BicgScalars>(op), v_(op.shape(), "kirac::solver::v"), t_(op.shape(), "kirac::solver::t"),
        shadow_(op.shape(), "kirac::solver::shadow") {
    constexpr std::uint64_t seed = 0x5AD0;
    fill_with_noise(shadow_, seed);
  }

  Method method() const override { return Method::bicgstab; }

  double update_drop() const override { return xpd("XP_DROP", is_fixed_point<P> ? 0.03 : std::sqrt(P::epsilon)); }

  void load(const SpinorField<Double>& residual) override {
    run(this->template then<Load>(), Load{this->controls().data()}, residual, this->r_, this->p_, shadow_);
  }

  void iterate() override {
    const BicgScalars* const scalars = this->scalars_.data();
    multiply(v_, this->p_, FirstProduct{}, shadow_);
    run(HalfStep{scalars}, v_, this->r_);
    multiply(t_, this->r_, SecondProduct{}, this->r_, shadow_);
    run(FullStep{scalars}, v_, t_, this->r_, this->p_, this->x_);
  }

private:
  /// Domain-wall matrices, for which the method seldom converges, do without fused kernels.
  template <class Functor, class... Fields>
  void multiply(const SpinorField<P>& out, const SpinorField<P>& in, const Functor& functor, const Fields&... fields) {
    const Stencil<P> stencil = this->op_.pending(in, false);
    if (stencil.main.hop && matrix_term(stencil).fifth() == nullptr) {
      launch_4d_hop(stencil, this->template then<Functor>(), functor, out, fields...);
    } else {
      evaluate(out, stencil);
      run(this->template then<Functor>(), functor, out, out, fields...);
    }
  }

  SpinorField<P> v_;
  SpinorField<P> t_;
  SpinorField<P> shadow_;
};

} // namespace

template <Precision P>
std::unique_ptr<Recurrence> make_bicgstab(const OperatorRef<P>& op) {
  return std::make_unique<Bicgstab<P>>(op);
}

#define KIRAC_INSTANTIATE(P) template std::unique_ptr<Recurrence> make_bicgstab(const OperatorRef<P>&);
KIRAC_FOR_EACH_PRECISION(KIRAC_INSTANTIATE)

} // namespace kirac
