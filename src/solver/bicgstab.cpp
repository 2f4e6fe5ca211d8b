// BiCGStab, arranged so that an iteration is two stencils and one more kernel:
//
//     alpha = rho / <N^dag shadow, p>,   s = r - alpha N p,   t = N s,   omega = <t, s> / |t|^2,
//     x += alpha p + omega s,   r' = s - omega t,   rho' = <shadow, r'>,   p = r' + beta p - (rho' / rho) (r - s).
//
// With N^dag shadow at hand, alpha is known before N p, which is never stored. The stencil that gives t takes the inner
// products from which omega, rho' and |r'|^2 follow. The shadow vector is noise: the usual choice, the first residual,
// breaks down at once for a point source.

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
  Complex<double> rho_ratio{};
};

KIRAC_INLINE void stop_unless_finite(Control& control, BicgScalars& s) {
  if (!Kokkos::isfinite(norm(s.alpha) + norm(s.omega) + norm(s.beta))) {
    control.state = State::broken;
    s = {};
  }
}

/// Sets alpha from <N^dag shadow, p>.
KIRAC_INLINE void aim(Control& control, BicgScalars& s, const Complex<double>& projection) {
  s.alpha = s.rho / projection;
  stop_unless_finite(control, s);
}

struct Load {
  static constexpr const char* name = "bicgstab_load";
  static constexpr std::array streams{Stream::read, Stream::write, Stream::update, Stream::read_first_column,
                                      Stream::read_first_column};
  static constexpr int flops = 22;
  static constexpr int sums = 5;

  const Control* controls;

  template <class R>
  KIRAC_INLINE void operator()(Element at, Terms<R, sums>& terms, const Complex<R>& residual, Complex<R>& r,
                               Complex<R>& p, const Complex<R>& shadow, const Complex<R>& adjoint_shadow) const {
    r = as<R>(controls[at.column].scale) * residual;
    p = controls[at.column].restart ? r : p;
    add_real_dot(terms[0], r, r);
    add_dot(terms, 1, shadow, r);
    add_dot(terms, 3, adjoint_shadow, p);
  }

  KIRAC_INLINE static void apply(Control& control, BicgScalars& s, const Sums<sums>& sum) {
    control.load(sum[0]);
    s = {.rho = {sum[1], sum[2]}};
    aim(control, s, {sum[3], sum[4]});
  }
};

struct HalfStep {
  static constexpr const char* name = "bicgstab_s";
  static constexpr std::array streams{Stream::read, Stream::write, Stream::read};
  static constexpr int flops = 8;
  static constexpr int sums = 0;

  const BicgScalars* scalars;

  template <class R>
  KIRAC_INLINE void operator()(Element at, Terms<R, sums>& /*terms*/, const Complex<R>& matrix_p, Complex<R>& s,
                               const Complex<R>& r) const {
    s = add_product(r, -as<R>(scalars[at.column].alpha), matrix_p);
  }
};

struct Stabilise {
  static constexpr const char* name = "bicgstab_t";
  static constexpr std::array streams{Stream::read, Stream::write, Stream::read, Stream::read_first_column};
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
      s = {.alpha = s.alpha};
      control.advance(0, 0);
      return;
    }
    s.omega = (1 / t2) * overlap;
    const Complex<double> rho = Complex<double>{sum[6], sum[7]} - s.omega * Complex<double>{sum[4], sum[5]};
    s.rho_ratio = rho / s.rho;
    s.beta = s.rho_ratio * (s.alpha / s.omega);
    s.rho = rho;
    const double norm2 = Kokkos::abs(s2 - norm(overlap) / t2);
    control.advance(norm2, norm2);
    if (!control.running()) {
      s.beta = s.rho_ratio = {};
    }
    stop_unless_finite(control, s);
  }
};

struct FullStep {
  static constexpr const char* name = "bicgstab_step";
  static constexpr std::array streams{Stream::read,   Stream::read,   Stream::read_first_column,
                                      Stream::update, Stream::update, Stream::update};
  static constexpr int flops = 50;
  static constexpr int sums = 2;

  const BicgScalars* scalars;

  template <class R>
  KIRAC_INLINE void operator()(Element at, Terms<R, sums>& terms, const Complex<R>& s, const Complex<R>& t,
                               const Complex<R>& adjoint_shadow, Complex<R>& r, Complex<R>& p, Complex<R>& x) const {
    const BicgScalars& with = scalars[at.column];
    x = add_product(add_product(x, as<R>(with.alpha), p), as<R>(with.omega), s);
    const Complex<R> change = s - r;
    r = add_product(s, -as<R>(with.omega), t);
    p = add_product(add_product(r, as<R>(with.beta), p), as<R>(with.rho_ratio), change);
    add_dot(terms, 0, adjoint_shadow, p);
  }

  KIRAC_INLINE static void apply(Control& control, BicgScalars& s, const Sums<sums>& sum) {
    aim(control, s, {sum[0], sum[1]});
  }
};

template <Precision P>
class Bicgstab final : public RecurrenceBase<P, BicgScalars> {
public:
  explicit Bicgstab(const OperatorRef<P>& op)
      : RecurrenceBase<P, BicgScalars>(op), s_(op.shape(), "kirac::solver::s"), t_(op.shape(), "kirac::solver::t"),
        shadow_(op.shape(), "kirac::solver::shadow"), adjoint_shadow_(op.shape(), "kirac::solver::adjoint_shadow") {
    constexpr std::uint64_t seed = 0x5AD0;
    fill_with_noise(shadow_, seed);
    evaluate(adjoint_shadow_, op.pending(shadow_, true));
  }

  Method method() const override { return Method::bicgstab; }

  double update_drop() const override { return std::sqrt(P::epsilon); }

  void load(const SpinorField<Double>& residual) override {
    run(this->template then<Load>(), Load{this->controls().data()}, residual, this->r_, this->p_, shadow_,
        adjoint_shadow_);
  }

private:
  void launch_iteration() override {
    const BicgScalars* const scalars = this->scalars_.data();
    multiply(s_, this->p_, NoReduction{}, HalfStep{scalars}, this->r_);
    multiply(t_, s_, this->template then<Stabilise>(), Stabilise{}, s_, shadow_);
    run(this->template then<FullStep>(), FullStep{scalars}, s_, t_, adjoint_shadow_, this->r_, this->p_, this->x_);
  }

  /// Domain-wall matrices, for which the method seldom converges, do without fused kernels.
  template <class Reduce, class Functor, class... Fields>
  void multiply(const SpinorField<P>& out, const SpinorField<P>& in, const Reduce& reduction, const Functor& functor,
                const Fields&... fields) {
    const Stencil<P> stencil = this->op_.pending(in, false);
    if (stencil.main.hop && matrix_term(stencil).fifth() == nullptr) {
      launch_4d_hop(stencil, reduction, functor, out, fields...);
      return;
    }
    evaluate(out, stencil);
    if constexpr (Functor::sums == 0) {
      run(functor, out, out, fields...);
    } else {
      run(reduction, functor, out, out, fields...);
    }
  }

  SpinorField<P> s_;
  SpinorField<P> t_;
  SpinorField<P> shadow_;
  SpinorField<P> adjoint_shadow_;
};

} // namespace

template <Precision P>
std::unique_ptr<Recurrence> make_bicgstab(const OperatorRef<P>& op) {
  return std::make_unique<Bicgstab<P>>(op);
}

#define KIRAC_INSTANTIATE(P) template std::unique_ptr<Recurrence> make_bicgstab(const OperatorRef<P>&);
KIRAC_FOR_EACH_PRECISION(KIRAC_INSTANTIATE)

} // namespace kirac
