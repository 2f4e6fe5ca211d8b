#include "solver/batch_solver.hpp"

#include <kirac/blas/blas.hpp>
#include <kirac/solver/dirac_solver.hpp>

namespace kirac {
namespace {

/// Whether every column passes, or has a norm below a share of what it had.
bool has_fallen(const Course& course, const std::vector<double>& before, double share) {
  for (int c = 0; c < course.columns(); ++c) {
    if (!course.passes(c) && !(course.norms[c] < share * before[c])) {
      return false;
    }
  }
  return true;
}

} // namespace

BatchSolver::BatchSolver(const Dirac<Double>& dirac, SolveOptions options, int columns, std::optional<SchurForm> form,
                         Parity parity)
    : dirac_(dirac), options_(std::move(options)), form_(form), parity_(parity), plan_(make_plan(dirac, options_)),
      residual_(dirac.shape(columns), "kirac::solver::full_residual"),
      reduced_solution_(residual_.shape().on(parity), "kirac::solver::y"),
      reduced_source_(reduced_solution_.shape(), "kirac::solver::f"), tails_(residual_.shape()) {
  use(0);
}

SolveReport BatchSolver::solve(const SpinorField<Double>& x, const SpinorField<Double>& b,
                               std::optional<SchurForm> system, int first_column) {
  system_ = system;
  use(0);
  if (system) {
    attempt_->schur(*system); // a form that is singular must be refused before x changes
  }
  Task task{x, b, Course(x, b, options_, first_column), options_.use_guess};
  if (task.started) {
    recompute_residual(task);
  } else if (system) {
    x.set_zero();
    copy(b, own_residual());
    embed();
    task.started = true;
  }
  converge(task);
  task.started ? resolve_tails(task) : x.set_zero();
  return task.course.conclude(plan_[step_].method, plan_[step_].inner);
}

void BatchSolver::use(std::size_t step) {
  const auto judge = [this](const SpinorField<Double>& residual) {
    if (system_ != SchurForm::symmetric) {
      return residual;
    }
    SpinorField<Double> own = attempt_->schur().scratch().relabelled(parity_);
    evaluate(own, dirac_.parts().inverse * residual);
    return own;
  };
  if (!attempt_ || step != step_) {
    step_ = step;
    attempt_.emplace(dirac_, plan_[step], form_.value_or(best_schur_form(dirac_)), parity_, residual_.shape().columns,
                     judge);
  }
}

bool BatchSolver::try_next(const Course& course) {
  if (step_ + 1 == plan_.size() || course.iterations_left() <= 0) {
    return false;
  }
  use(step_ + 1);
  return true;
}

std::optional<Plateau> BatchSolver::plateau(const Course& course) const {
  const double start = std::ranges::max(course.residuals());
  const Width inner = plan_[step_].inner;
  const double lowest = Plateau::matters_above(inner, options_.tolerance);
  if (inner == Width::full || !(start > lowest) || plan_.at(step_ + 1) != bicgstab_in_double) {
    return std::nullopt;
  }
  Plateau plateau(static_cast<double>(dirac_.lattice().volume()), start);
  if (inner == Width::half) {
    plateau.watch_until(lowest);
  }
  return plateau;
}

void BatchSolver::converge(Task& task) {
  Course& course = task.course;
  Correction last{false};
  while (!course.all_pass() && course.iterations_left() > 0) {
    const std::vector<double> before = course.norms;
    last = correct(task, course, plateau(course), last.handover);
    if ((last.stuck || !has_fallen(course, before, 0.5)) && !course.all_pass() && !try_next(course)) {
      return;
    }
  }
}

void BatchSolver::resolve_tails(Task& task) {
  std::vector<double> before(task.course.columns(), HUGE_VAL);
  while (task.course.all_pass()) {
    std::optional<Course> tails = tails_.isolate(task.x, own_residual(), task.course);
    if (!tails) {
      return;
    }
    if (tails->iterations_left() <= 0 || (!has_fallen(*tails, before, 0.5) && !try_next(*tails))) {
      task.course.unresolved = true;
      return;
    }
    for (int c = 0; c < tails->columns(); ++c) {
      before[c] = tails->passes(c) ? HUGE_VAL : tails->norms[c];
    }
    embed();
    correct(task, *tails);
    task.course.iterations = tails->iterations;
    converge(task);
  }
}

// Solves for the residual on the given course, and adds the result to x unless that leaves a column no better.
BatchSolver::Correction BatchSolver::correct(Task& task, Course& course, const std::optional<Plateau>& plateau,
                                             const std::optional<Handover>& handover) {
  const Schur<Double>& schur = attempt_->schur();
  schur.prepare(reduced_source_, task.started ? residual_ : task.b);
  const std::vector<double> before = course.norms;
  const Outcome outcome =
      attempt_->updates().solve(reduced_solution_, reduced_source_, course, false, plateau, handover);
  const bool level = outcome == Outcome::level;
  const bool restarts = level && plateau && plateau->allows_restart(std::ranges::max(course.iterations));
  const bool dropped = restarts || !has_fallen(course, before, 1);
  if (dropped) {
    course.norms = before;
  } else if (task.started) {
    schur.reconstruct(residual_, reduced_solution_, residual_);
    if (system_ == SchurForm::balanced) {
      evaluate(residual_[parity_], dirac_.parts().weight * residual_[parity_]);
    }
    axpy(1, system_ ? residual_[parity_] : residual_, task.x);
  } else {
    schur.reconstruct(task.x, reduced_solution_, task.b);
    task.started = true;
  }
  if (task.started) {
    recompute_residual(task);
  }
  if (level && !dropped) {
    return {true, attempt_->updates().suspend(reduced_solution_)};
  }
  return {level || outcome == Outcome::stalled};
}

void BatchSolver::recompute_residual(Task& task) {
  const SpinorField<Double>& residual = own_residual();
  system_ ? attempt_->schur(*system_).apply(residual, task.x)
          : dirac_.apply(residual, task.x, attempt_->schur().scratch());
  xpay(task.b, -1, residual);
  task.course.measure(residual);
  embed();
}

// Makes `residual_` that of the full system which stands in for a Schur system.
void BatchSolver::embed() {
  if (system_) {
    copy(attempt_->schur(*system_).full_residual(own_residual()), residual_[parity_]);
    residual_[opposite(parity_)].set_zero();
  }
}

} // namespace kirac
