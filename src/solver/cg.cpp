// Conjugate gradients on N N^dag u = f, carried out on x = N^dag u (Craig's form):
//
//     p = N^dag r + beta p,   alpha = |r|^2 / |p|^2,   x += alpha p,   r -= alpha N p.
//
// Both lines end a stencil kernel, so an iteration has no kernel of its own that passes over the vectors.
//
// The residuals are orthogonal, so the combination of the iterates with weights 1 / |r_k|^2 has the smallest residual,
// 1 / sum(1 / |r_k|^2) in squared norm. The iteration stops when that reaches the goal. The total weight is therefore
// known beforehand, and x can gather the combination in place of the last iterate at no cost.
//
// With a `Scaling`, the method runs on rows N columns. r and p are stored times those factors once more, so that N
// itself applies to them; only the coefficients and the norms see the factors.

#include "blas/functors.hpp"
#include "core/instantiate.hpp"
#include "dirac/stencil_launch.hpp"
#include "solver/coefficients.hpp"
#include "solver/recurrence_base.hpp"

namespace kirac {
namespace {

struct CgScalars {
  double alpha = 0;
  double beta = 0;
  double step = 0;   ///< alpha times the weight that the iterates to come have left
  double weight = 0; ///< sum(1 / |r_k|^2)
};

/// The square of a scaling factor.
struct Weight {
  double value;
  double inverse;
};

struct Weights {
  const Weight* table;
  int inner;

  KIRAC_INLINE const Weight& operator[](Element at) const { return table[at.chirality * inner + at.inner]; }
};

struct Load {
  static constexpr const char* name = "cg_load";
  static constexpr std::array streams{Stream::read, Stream::write, Stream::update};
  static constexpr int flops = 8;
  static constexpr int sums = 1;

  const Control* controls;
  Weights rows;

  template <class R>
  KIRAC_INLINE void operator()(Element at, Terms<R, sums>& terms, const Complex<R>& residual, Complex<R>& r,
                               Complex<R>& p) const {
    r = as<R>(controls[at.column].scale * rows[at].value) * residual;
    p = controls[at.column].restart ? Complex<R>{R(0), R(0)} : p;
    add_real_dot(terms[0], as<R>(rows[at].inverse) * r, r);
  }

  KIRAC_INLINE static void apply(Control& control, CgScalars& s, const Sums<sums>& sum) {
    s.beta = control.restart ? 0 : s.beta * sum[0] / control.norm2;
    s.weight = control.restart ? 1 / sum[0] : s.weight;
    control.load(sum[0]);
  }
};

struct Direction {
  static constexpr const char* name = "cg_direction";
  static constexpr std::array streams{Stream::read, Stream::update};
  static constexpr int flops = 12;
  static constexpr int sums = 1;

  const CgScalars* scalars;
  Weights columns;

  template <class R>
  KIRAC_INLINE void operator()(Element at, Terms<R, sums>& terms, const Complex<R>& adjoint_r, Complex<R>& p) const {
    p = as<R>(scalars[at.column].beta) * p + as<R>(columns[at].value) * adjoint_r;
    terms[0] += as<R>(columns[at].inverse) * norm(p);
  }

  KIRAC_INLINE static void apply(Control& control, CgScalars& s, const Sums<sums>& sum) {
    s.alpha = control.norm2 / sum[0];
    s.step = s.alpha * Kokkos::max(0.0, 1 - s.weight * control.goal2());
    if (!Kokkos::isfinite(s.alpha) || s.alpha == 0) {
      control.state = State::broken;
      s = {};
    }
  }
};

template <Precision P>
struct Advance {
  static constexpr const char* name = "cg_advance";
  static constexpr std::array streams{Stream::read, Stream::update, Stream::read, Stream::update};
  static constexpr int flops = 18;
  static constexpr int sums = 2;

  const CgScalars* scalars;
  Weights rows;

  template <class R>
  KIRAC_INLINE void operator()(Element at, Terms<R, sums>& terms, const Complex<R>& matrix_p, Complex<R>& r,
                               const Complex<R>& p, Complex<R>& x) const {
    x += as<R>(scalars[at.column].step) * p;
    const Complex<R> change = unbiased_product<P>(-scalars[at.column].alpha * rows[at].value, matrix_p);
    add_with_cg_norm(terms, change, r, as<R>(rows[at].inverse));
  }

  KIRAC_INLINE static void apply(Control& control, CgScalars& s, const Sums<sums>& sum) {
    s.beta = (sum[1] > 0 ? sum[1] : sum[0]) / control.norm2;
    s.weight += 1 / sum[0];
    control.advance(sum[0], 1 / s.weight);
    control.blending = !(s.weight * control.goal2() < 0.01);
    control.wants_update = control.wants_update && !control.blending;
  }
};

Kokkos::View<Weight*> squares(const std::vector<double>& factors, const Shape& shape) {
  std::vector<Weight> weights(std::size_t{2} * shape.inner(), {1, 1});
  for (std::size_t k = 0; k < factors.size(); ++k) {
    const double weight = invertible_as_float(factors[k] * factors[k]);
    weights.at(k) = {weight, 1 / weight};
  }
  return detail::upload<Weight>(shape.lattice.communicator(), "kirac::solver::weights", weights);
}

template <Precision P>
class Cg final : public RecurrenceBase<P, CgScalars> {
public:
  explicit Cg(const OperatorRef<P>& op)
      : RecurrenceBase<P, CgScalars>(op), inner_(op.shape().inner()), rows_(squares(op.scaling().rows, op.shape())),
        columns_(squares(op.scaling().columns, op.shape())) {}

  Method method() const override { return Method::cg; }

  double update_drop() const override { return is_fixed_point<P> ? 0.05 : std::cbrt(P::epsilon); }

  void load(const SpinorField<Double>& residual) override {
    run(this->template then<Load>(), Load{this->controls().data(), {rows_.data(), inner_}}, residual, this->r_,
        this->p_);
  }

private:
  void launch_iteration() override {
    const CgScalars* const scalars = this->scalars_.data();
    finish(this->op_.pending(this->r_, true), Direction{scalars, {columns_.data(), inner_}}, this->p_);
    finish(this->op_.pending(this->p_, false), Advance<P>{scalars, {rows_.data(), inner_}}, this->r_, this->p_,
           this->x_);
  }

  template <class Functor, class... Fields>
  void finish(const Stencil<P>& stencil, const Functor& functor, const Fields&... fields) {
    if (stencil.main.hop) {
      launch_hop(stencil, this->template then<Functor>(), functor, fields...);
    } else {
      run(this->template then<Functor>(), functor, stencil.main.field, fields...);
    }
  }

  int inner_;
  Kokkos::View<Weight*> rows_;
  Kokkos::View<Weight*> columns_;
};

} // namespace

template <Precision P>
std::unique_ptr<Recurrence> make_cg(const OperatorRef<P>& op) {
  return std::make_unique<Cg<P>>(op);
}

#define KIRAC_INSTANTIATE(P) template std::unique_ptr<Recurrence> make_cg(const OperatorRef<P>&);
KIRAC_FOR_EACH_PRECISION(KIRAC_INSTANTIATE)

} // namespace kirac
