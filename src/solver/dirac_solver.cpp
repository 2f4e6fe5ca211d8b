#include <kirac/solver/dirac_solver.hpp>

#include <kirac/blas/blas.hpp>

#include "solver/reliable_updates.hpp"

#include <Kokkos_Profiling_ScopedRegion.hpp>

namespace kirac {
namespace {

/// In narrower packs than AVX-512's, unpacking 16-bit numbers costs more time than their size saves.
constexpr Width fastest_inner = on_gpu || lanes == 16 ? Width::half : Width::single;

/// BiCGStab needs a spectrum that keeps to one side of the origin.
Method fastest_method(const Dirac<Double>& dirac) {
  return dirac.fifth_dimension() || dirac.parts().diagonal.twisted() != nullptr ? Method::cg : Method::bicgstab;
}

struct Strategy {
  Method method;
  Width inner;

  /// What to try if this stalls: CG always converges, given enough digits.
  std::optional<Strategy> next() const {
    if (method == Method::bicgstab) {
      return Strategy{Method::cg, inner};
    }
    if (inner == Width::full) {
      return std::nullopt;
    }
    return Strategy{method, inner == Width::half ? Width::single : Width::full};
  }

  friend bool operator==(const Strategy&, const Strategy&) = default;
};

/// The Schur operators and the Krylov solver of one strategy.
class Attempt {
public:
  Attempt(const Dirac<Double>& dirac, Strategy strategy, SchurForm form, Parity parity, int columns)
      : strategy_(strategy), outer_(dirac, form, parity, columns),
        updates_(OperatorRef<Double>(outer_, outer_.shape()),
                 with_precision(strategy.inner,
                                [&]<Precision P>(P) { return recurrence_in<P>(dirac, form, parity, columns); }),
                 [this](const SpinorField<Double>& residual) { return outer_.full_residual(residual); }) {}

  Attempt(const Attempt&) = delete;
  Attempt(Attempt&&) = delete;
  Attempt& operator=(const Attempt&) = delete;
  Attempt& operator=(Attempt&&) = delete;
  ~Attempt() = default;

  Strategy strategy() const { return strategy_; }

  const Schur<Double>& schur() const { return outer_; }

  ReliableUpdates& updates() { return updates_; }

private:
  template <Precision P>
  std::unique_ptr<Recurrence> recurrence_in(const Dirac<Double>& dirac, SchurForm form, Parity parity, int columns) {
    if constexpr (std::same_as<P, Double>) {
      return make_recurrence(strategy_.method, OperatorRef<P>(outer_, outer_.shape()));
    } else {
      const auto inner = std::make_shared<Schur<P>>(in_precision<P>(dirac), form, parity, columns);
      inner_ = inner;
      return make_recurrence(strategy_.method, OperatorRef<P>(*inner, inner->shape()));
    }
  }

  Strategy strategy_;
  Schur<Double> outer_;
  std::shared_ptr<const void> inner_; // a Schur operator of any precision
  ReliableUpdates updates_;
};

} // namespace

SchurForm best_schur_form(const Dirac<Double>& dirac, Method /*method*/) {
  const auto& fifth = dirac.fifth_dimension();
  if (!fifth) {
    return SchurForm::symmetric;
  }
  // The balanced form holds A B^-1, whose norm grows as 2 / (|b| - |c|).
  for (int s = 0; s < fifth->ls(); ++s) {
    if (std::abs(fifth->weight.same[s]) - std::abs(fifth->weight.shifted[s]) < 0.5) {
      return SchurForm::symmetric;
    }
  }
  return SchurForm::balanced;
}

class DiracSolver::Work {
public:
  Work(const Dirac<Double>& dirac, const SolveOptions& options, int columns, std::optional<SchurForm> form,
       Parity parity)
      : dirac_(dirac), options_(options), form_(form), parity_(parity),
        first_{options.method.value_or(fastest_method(dirac)), options.inner.value_or(fastest_inner)},
        residual_(dirac.shape(columns), "kirac::solver::full_residual"),
        reduced_solution_(residual_.shape().on(parity), "kirac::solver::y"),
        reduced_source_(reduced_solution_.shape(), "kirac::solver::f") {
    use(first_);
  }

  SolveReport solve(const SpinorField<Double>& x, const SpinorField<Double>& b) {
    const Kokkos::Profiling::ScopedRegion region("kirac::solve");
    const Kokkos::Timer timer;
    dirac_.lattice().communicator().together([&] { require_shape("the source", b.shape(), residual_.shape()); });
    Course course(x, b, options_);
    use(first_);
    bool started = options_.use_guess;
    if (started) {
      recompute_residual(x, b, course);
    }
    while (!course.all_pass() && course.iterations_left() > 0) {
      const std::vector<double> before = course.norms;
      const Outcome outcome = improve(x, b, course, started);
      if (outcome == Outcome::stalled || !has_halved(course, before)) {
        const auto next = attempt_->strategy().next();
        if (!next || course.iterations_left() <= 0) {
          break;
        }
        use(*next);
      }
    }
    if (!started) {
      x.set_zero();
    }
    return course.conclude(attempt_->strategy().method, attempt_->strategy().inner, timer.seconds());
  }

private:
  void use(Strategy strategy) {
    if (!attempt_ || attempt_->strategy() != strategy) {
      attempt_.emplace(dirac_, strategy, form_.value_or(best_schur_form(dirac_, strategy.method)), parity_,
                       residual_.shape().columns);
    }
  }

  void recompute_residual(const SpinorField<Double>& x, const SpinorField<Double>& b, Course& course) {
    dirac_.apply(residual_, x, attempt_->schur().scratch());
    xpay(b, -1, residual_);
    course.measure(residual_);
  }

  /// Solves for the correction to x, and keeps it unless it makes a column worse. x counts as zero until `started`.
  Outcome improve(const SpinorField<Double>& x, const SpinorField<Double>& b, Course& course, bool& started) {
    const Schur<Double>& schur = attempt_->schur();
    const std::vector<double> before = course.norms;
    schur.prepare(reduced_source_, started ? residual_ : b);
    const Outcome outcome = attempt_->updates().solve(reduced_solution_, reduced_source_, course, false);
    for (int c = 0; c < course.columns(); ++c) {
      if (!course.passes(c) && !(course.norms[c] < before[c])) {
        course.norms = before;
        return outcome;
      }
    }
    if (started) {
      schur.reconstruct(residual_, reduced_solution_, residual_);
      axpy(1, residual_, x);
    } else {
      schur.reconstruct(x, reduced_solution_, b);
    }
    started = true;
    recompute_residual(x, b, course);
    return outcome;
  }

  static bool has_halved(const Course& course, const std::vector<double>& before) {
    for (int c = 0; c < course.columns(); ++c) {
      if (!course.passes(c) && !(course.norms[c] < 0.5 * before[c])) {
        return false;
      }
    }
    return true;
  }

  Dirac<Double> dirac_;
  SolveOptions options_;
  std::optional<SchurForm> form_;
  Parity parity_;
  Strategy first_;
  SpinorField<Double> residual_;
  SpinorField<Double> reduced_solution_;
  SpinorField<Double> reduced_source_;
  std::optional<Attempt> attempt_;
};

DiracSolver::DiracSolver(const Dirac<Double>& dirac, const SolveOptions& options, int columns,
                         std::optional<SchurForm> form, Parity parity) {
  check(dirac.lattice().communicator(), options);
  work_ = std::make_unique<Work>(dirac, options, columns, form, parity);
}

DiracSolver::DiracSolver(DiracSolver&&) noexcept = default;
DiracSolver& DiracSolver::operator=(DiracSolver&&) noexcept = default;
DiracSolver::~DiracSolver() = default;

SolveReport DiracSolver::solve(const SpinorField<Double>& x, const SpinorField<Double>& b) {
  return work_->solve(x, b);
}

double DiracSolver::bytes_per_column(const Dirac<Double>& dirac) {
  // Seven fields of one parity outside the iteration, and six in BiCGStab, which at most are double too. A twisted mass
  // takes one more.
  const int fields = dirac.parts().diagonal.twisted() != nullptr ? 14 : 13;
  return static_cast<double>(dirac.shape().on(Parity::odd).items()) * lanes * SpinorField<Double>::bytes_per_vector *
         fields;
}

} // namespace kirac
