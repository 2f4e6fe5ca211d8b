// CG runs on the smallest shift. The residual of every other shift is a multiple zeta of its residual, so those need
// no products of their own.

#include <kirac/solver/multishift.hpp>

#include <kirac/blas/blas.hpp>

#include "blas/functors.hpp"
#include "blas/run.hpp"
#include "solver/course.hpp"

#include <Kokkos_Profiling_ScopedRegion.hpp>

namespace kirac {
namespace {

using Field = SpinorField<Double>;

/// r -= alpha (N^dag N p + shift p)
struct Descend {
  static constexpr const char* name = "multishift_descend";
  static constexpr std::array streams{Stream::read, Stream::read, Stream::update};
  static constexpr int flops = 12;
  static constexpr int sums = 1;

  double alpha;
  double shift;

  template <class R>
  KIRAC_INLINE void operator()(Element /*at*/, Terms<R, sums>& terms, const Complex<R>& normal_p, const Complex<R>& p,
                               Complex<R>& r) const {
    r -= as<R>(alpha) * (normal_p + as<R>(shift) * p);
    add_real_dot(terms[0], r, r);
  }
};

/// x += alpha p, and p = zeta r + beta p
struct Turn {
  static constexpr const char* name = "multishift_turn";
  static constexpr std::array streams{Stream::read, Stream::update, Stream::update};
  static constexpr int flops = 10;
  static constexpr int sums = 0;

  double alpha;
  double zeta;
  double beta;

  template <class R>
  KIRAC_INLINE void operator()(Element /*at*/, Terms<R, sums>& /*terms*/, const Complex<R>& r, Complex<R>& p,
                               Complex<R>& x) const {
    x += as<R>(alpha) * p;
    p = as<R>(zeta) * r + as<R>(beta) * p;
  }
};

struct System {
  double shift;
  Field x;
  Field p;
  int iterations = 0;
  double zeta = 1;
  double last_zeta = 1;
};

class Multishift {
public:
  Multishift(const OperatorRef<Double>& op, const SolveOptions& options, double source_norm)
      : op_(op), options_(options), source_norm_(source_norm), r_(op.shape(), "kirac::multishift::r"),
        middle_(op.shape(), "kirac::multishift::middle"), normal_(op.shape(), "kirac::multishift::normal") {}

  /// Adds the solutions for a right-hand side to the systems' x.
  void improve(std::vector<System*> running, const Field& b) {
    // Its rounding errors seldom make the iteration miss a target this far below the tolerance.
    const double goal2 = std::pow(0.5 * options_.tolerance * source_norm_, 2);
    std::ranges::sort(running, {}, &System::shift);
    const System& base = *running.front();
    copy(b, r_);
    for (System* system : running) {
      copy(r_, system->p);
      system->zeta = system->last_zeta = 1;
    }
    double r2 = norm2(r_);
    double last_alpha = 1;
    double last_beta = 0;
    while (r2 > goal2 && base.iterations < options_.max_iterations) {
      apply_normal(base.p);
      const double alpha = r2 / (norm2(middle_) + (base.shift > 0 ? base.shift * norm2(base.p) : 0));
      if (!std::isnormal(alpha)) {
        return;
      }
      const double beta = run(Descend{alpha, base.shift}, normal_, base.p, r_)[0] / r2;
      r2 *= beta;
      for (System* s : running) {
        const double ratio =
            1 / (1 + (s->shift - base.shift) * alpha + alpha * last_beta / last_alpha * (1 - s->zeta / s->last_zeta));
        s->last_zeta = s->zeta;
        s->zeta *= ratio;
        run(Turn{alpha * ratio, s->zeta, beta * ratio * ratio}, r_, s->p, s->x);
        ++s->iterations;
      }
      std::erase_if(running, [&](const System* s) { return s->zeta * s->zeta * r2 <= goal2; });
      last_alpha = alpha;
      last_beta = beta;
      report_progress(r_.lattice().communicator(), options_, {0, 1, base.iterations, std::sqrt(r2) / source_norm_});
    }
  }

  /// Rounding lets the shifted residuals drift. A system that misses the tolerance goes on alone from its true
  /// residual, while that helps. Returns the norm of that residual.
  double finish(System& system, const Field& b) {
    for (double before = HUGE_VAL;;) {
      apply_normal(system.x);
      axpby(-system.shift, system.x, -1, normal_);
      axpy(1, b, normal_);
      const double norm = std::sqrt(norm2(normal_));
      if (norm <= options_.tolerance * source_norm_ || !(norm < 0.5 * before) ||
          system.iterations >= options_.max_iterations) {
        return norm;
      }
      before = norm;
      improve({&system}, normal_);
    }
  }

private:
  void apply_normal(const Field& in) {
    evaluate(middle_, op_.pending(in, false));
    evaluate(normal_, op_.pending(middle_, true));
  }

  const OperatorRef<Double>& op_;
  const SolveOptions& options_;
  double source_norm_;
  Field r_;
  Field middle_;
  Field normal_;
};

void check_systems(const std::vector<double>& shifts, const std::vector<Field>& x, const Field& b,
                   const SolveOptions& options) {
  require(!shifts.empty() && shifts.size() == x.size(), "there are ", shifts.size(), " shifts and ", x.size(),
          " solutions; both must be the same positive number");
  require(b.shape().columns == 1, "multi-shift CG takes one column, not ", b.shape().columns);
  require(!options.use_guess, "multi-shift CG has no initial guess");
  for (std::size_t k = 0; k < x.size(); ++k) {
    require(std::isfinite(shifts[k]) && shifts[k] >= 0, "a shift must be finite and not negative, but is ", shifts[k]);
    require_shape("a solution", x[k].shape(), b.shape());
    require(!x[k].overlaps(b) &&
                std::ranges::count_if(x, [&](const Field& other) { return other.overlaps(x[k]); }) == 1,
            "the solutions and the source must not share memory");
  }
}

} // namespace

SolveReport multishift_cg(const OperatorRef<Double>& op, const std::vector<double>& shifts,
                          const std::vector<SpinorField<Double>>& x, const SpinorField<Double>& b,
                          const SolveOptions& options) {
  const Kokkos::Profiling::ScopedRegion region("kirac::multishift_cg");
  const Communicator& ranks = op.shape().lattice.communicator();
  ranks.require_same("the shifts", listed(shifts));
  ranks.together([&] {
    require_shape("the source", b.shape(), op.shape());
    check_systems(shifts, x, b, options);
  });
  // Each shift counts as a column of the report.
  Course course(x.front(), b, options);
  Multishift solver(op, options, course.source_norms.front());
  course.source_norms.resize(x.size(), course.source_norms.front());
  course.norms.clear();
  course.iterations.clear();

  std::vector<System> systems;
  std::vector<System*> all;
  systems.reserve(x.size());
  for (std::size_t k = 0; k < x.size(); ++k) {
    x[k].set_zero();
    systems.push_back({shifts[k], x[k], Field(b.shape(), "kirac::multishift::p")});
    all.push_back(&systems.back());
  }
  solver.improve(all, b);
  for (System& system : systems) {
    course.norms.push_back(solver.finish(system, b));
    course.iterations.push_back(system.iterations);
  }
  return course.conclude(Method::cg, Width::full);
}

} // namespace kirac
