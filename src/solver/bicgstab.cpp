// BiCGStab, arranged so that both halves of an iteration end a stencil kernel and no other kernel touches the vectors:
//
//     v = N p,   s = r - alpha v,   u = p - omega v,   x += alpha p + omega s;
//     t = N s,   r = s - omega t,   p = r + beta u.
//
// That needs each scalar before its product is complete. With N^dag shadow at hand, alpha = rho / <N^dag shadow, p> and
// the next rho = <shadow - conj(omega) N^dag shadow, s> are known in time. For omega any value is valid, and the one
// that was best for the previous iteration, <t, s> / |t|^2, converges as fast as this iteration's would.
//
// Where t and s are nearly orthogonal that omega is small, and rho loses digits with it. A long solve therefore
// enlarges omega as Sleijpen and van der Vorst do. A short one is a few percent faster without.
//
// The shadow vector is noise: the usual choice, the first residual, can break down at once for a point source.

#include <kirac/field/noise.hpp>

#include "core/instantiate.hpp"
#include "dirac/stencil_launch.hpp"
#include "solver/recurrence_base.hpp"

namespace kirac {
namespace {

constexpr int plain_iterations = 320;
constexpr double least_cosine = 0.7;

struct BicgScalars {
  Complex<double> rho{};
  Complex<double> alpha{};
  Complex<double> omega{};
  Complex<double> beta{};
};

KIRAC_INLINE void stop_unless_finite(Control& control, BicgScalars& s) {
  if (control.running() && !Kokkos::isfinite(norm(s.alpha) + norm(s.omega) + norm(s.beta))) {
    control.state = State::broken;
  }
  if (!control.running()) {
    s = {};
  }
}

struct Load {
  static constexpr const char* name = "bicgstab_load";
  static constexpr std::array streams{Stream::read, Stream::write, Stream::update, Stream::read_first_column,
                                      Stream::read_first_column};
  static constexpr int flops = 30;
  static constexpr int sums = 7;

  const Control* controls;

  template <class R>
  KIRAC_INLINE void operator()(Element at, Terms<R, sums>& terms, const Complex<R>& residual, Complex<R>& r,
                               Complex<R>& p, const Complex<R>& shadow, const Complex<R>& adjoint_shadow) const {
    r = as<R>(controls[at.column].scale) * residual;
    p = controls[at.column].restart ? r : p;
    add_real_dot(terms[0], r, r);
    add_dot(terms, 1, shadow, r);
    add_dot(terms, 3, adjoint_shadow, p);
    add_real_dot(terms[5], adjoint_shadow, shadow);
    add_real_dot(terms[6], adjoint_shadow, adjoint_shadow);
  }

  KIRAC_INLINE static void apply(Control& control, BicgScalars& s, const Sums<sums>& sum) {
    control.load(sum[0]);
    s.rho = {sum[1], sum[2]};
    s.alpha = s.rho / Complex<double>{sum[3], sum[4]};
    if (control.restart || norm(s.omega) == 0) { // a recurrence that takes over has none yet
      s.omega = {sum[5] / sum[6], 0};            // the best for noise
    }
    stop_unless_finite(control, s);
  }
};

/// Turns r into s, and p into u.
struct FirstHalf {
  static constexpr const char* name = "bicgstab_first_half";
  static constexpr std::array streams{Stream::read,
                                      Stream::update,
                                      Stream::update,
                                      Stream::update,
                                      Stream::read_first_column,
                                      Stream::read_first_column};
  static constexpr int flops = 48;
  static constexpr int sums = 2;

  const BicgScalars* scalars;

  template <class R>
  KIRAC_INLINE void operator()(Element at, Terms<R, sums>& terms, const Complex<R>& v, Complex<R>& r, Complex<R>& p,
                               Complex<R>& x, const Complex<R>& shadow, const Complex<R>& adjoint_shadow) const {
    const Complex<R> alpha = as<R>(scalars[at.column].alpha);
    const Complex<R> omega = as<R>(scalars[at.column].omega);
    r = add_product(r, -alpha, v);
    x = add_product(add_product(x, alpha, p), omega, r);
    p = add_product(p, -omega, v);
    add_dot(terms, 0, add_product(shadow, -conj(omega), adjoint_shadow), r);
  }

  KIRAC_INLINE static void apply(Control& /*control*/, BicgScalars& s, const Sums<sums>& sum) {
    const Complex<double> rho{sum[0], sum[1]};
    s.beta = (rho / s.rho) * (s.alpha / s.omega);
    s.rho = rho;
  }
};

/// Turns s into the next r, and u into the next p.
struct SecondHalf {
  static constexpr const char* name = "bicgstab_second_half";
  static constexpr std::array streams{Stream::read, Stream::update, Stream::update, Stream::read_first_column};
  static constexpr int flops = 40;
  static constexpr int sums = 6;

  const BicgScalars* scalars;

  template <class R>
  KIRAC_INLINE void operator()(Element at, Terms<R, sums>& terms, const Complex<R>& t, Complex<R>& r, Complex<R>& p,
                               const Complex<R>& adjoint_shadow) const {
    add_dot(terms, 0, t, r);
    add_real_dot(terms[2], t, t);
    r = add_product(r, -as<R>(scalars[at.column].omega), t);
    p = add_product(r, as<R>(scalars[at.column].beta), p);
    add_real_dot(terms[3], r, r);
    add_dot(terms, 4, adjoint_shadow, p);
  }

  KIRAC_INLINE static void apply(Control& control, BicgScalars& s, const Sums<sums>& sum) {
    control.advance(sum[3], sum[3]);
    const Complex<double> overlap{sum[0], sum[1]};
    const double s2 = sum[3] + 2 * (conj(s.omega) * overlap).re - norm(s.omega) * sum[2];
    const double cosine = Kokkos::sqrt(norm(overlap) / (sum[2] * s2));
    const bool enlarge = control.iterations > plain_iterations && cosine < least_cosine;
    s.omega = ((enlarge ? least_cosine / cosine : 1) / sum[2]) * overlap;
    s.alpha = s.rho / Complex<double>{sum[4], sum[5]};
    stop_unless_finite(control, s);
  }
};

template <Precision P>
class Bicgstab final : public RecurrenceBase<P, BicgScalars> {
public:
  explicit Bicgstab(const OperatorRef<P>& op)
      : RecurrenceBase<P, BicgScalars>(op), shadow_(op.shape(), "kirac::solver::shadow"),
        adjoint_shadow_(op.shape(), "kirac::solver::adjoint_shadow") {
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
    multiply(this->p_, FirstHalf{scalars}, this->r_, this->p_, this->x_, shadow_, adjoint_shadow_);
    multiply(this->r_, SecondHalf{scalars}, this->r_, this->p_, adjoint_shadow_);
  }

  template <class Functor, class... Fields>
  void multiply(const SpinorField<P>& in, const Functor& functor, const Fields&... fields) {
    const Stencil<P> stencil = this->op_.pending(in, false);
    if (!stencil.main.hop) {
      run(this->template then<Functor>(), functor, stencil.main.field, fields...);
    } else if (stencil.matrix_term().fifth() == nullptr) {
      launch_4d_hop(stencil, this->template then<Functor>(), functor, fields...);
    } else {
      // Domain-wall matrices, for which the method seldom converges, do without fused kernels.
      const SpinorField<P>& product = product_ ? *product_ : product_.emplace(in.shape(), "kirac::solver::product");
      evaluate(product, stencil);
      run(this->template then<Functor>(), functor, product, fields...);
    }
  }

  SpinorField<P> shadow_;
  SpinorField<P> adjoint_shadow_;
  std::optional<SpinorField<P>> product_;
};

} // namespace

template <Precision P>
std::unique_ptr<Recurrence> make_bicgstab(const OperatorRef<P>& op) {
  return std::make_unique<Bicgstab<P>>(op);
}

#define KIRAC_INSTANTIATE(P) template std::unique_ptr<Recurrence> make_bicgstab(const OperatorRef<P>&);
KIRAC_FOR_EACH_PRECISION(KIRAC_INSTANTIATE)

} // namespace kirac
