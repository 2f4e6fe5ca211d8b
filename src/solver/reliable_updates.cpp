#include "solver/reliable_updates.hpp"

#include <kirac/blas/blas.hpp>

namespace kirac {
namespace {

/// The most iterations between two true residuals, unless that would cut short CG's last stretch.
constexpr int longest_run = 500;

/// CG starts afresh if its estimate has not halved in this many iterations. A residual that was replaced at a bad
/// moment can cost it its conjugacy, and it then crawls without end. A true plateau gets three times as long on the
/// next try.
constexpr int first_patience = 3000;

/// How many times in a row a column may fail to deliver before the solve has stalled.
constexpr int most_setbacks = 3;

/// A recurrence starts afresh if its residual is smaller than the true one by more than this.
constexpr double most_drift = 2;

/// The iteration aims this far below the target, so that its rounding errors seldom make it miss.
constexpr double margin = 0.9;

Kokkos::View<Control*, Kokkos::HostSpace> as_view(std::vector<Control>& controls) {
  return Kokkos::View<Control*, Kokkos::HostSpace>(controls.data(), controls.size());
}

std::vector<Control> fresh_controls(const Course& course) {
  std::vector<Control> controls(course.columns());
  std::ranges::transform(course.norms, controls.begin(), [](double norm) {
    return Control{.scale = std::isnormal(norm) ? std::ldexp(1.0, 16 - std::ilogb(norm)) : 1};
  });
  return controls;
}

/// Watches one column's true residuals.
class Watch {
public:
  Watch(double norm, int iterations) : best_(norm), last_(norm), improved_at_(iterations) {}

  bool stalled() const { return setbacks_ >= most_setbacks || !std::isfinite(last_); }

  /// Whether the true norm has fallen much less than the iteration's.
  bool lags(double norm, const Control& control) const {
    return norm > most_drift * last_ * std::sqrt(control.norm2 / control.loaded2);
  }

  /// Takes the true norm after a run of iterations. Returns whether the recurrence can go on from where it is.
  bool observe(double norm, const Control& control, Method method, bool drifted) {
    // CG's residual may rise for long while its error falls. BiCGStab has no such guarantee.
    const bool wandered = method == Method::bicgstab && control.iterations - improved_at_ >= longest_run;
    const bool crawled = method == Method::cg && crawls(control);
    last_ = norm;
    if (norm < 0.5 * best_) {
      best_ = norm;
      setbacks_ = 0;
      patience_ = first_patience;
      improved_at_ = control.iterations;
    } else if (drifted || wandered || crawled || !control.running()) {
      ++setbacks_;
      patience_ *= crawled ? 3 : 1;
      improved_at_ = control.iterations;
    }
    return control.running() && !drifted && !crawled && !control.blending;
  }

private:
  bool crawls(const Control& control) {
    if (control.restart || control.estimate2 < 0.25 * estimate2_) {
      estimate2_ = control.estimate2;
      halved_at_ = control.iterations;
    }
    return control.iterations - halved_at_ >= patience_;
  }

  double best_;
  double last_;
  int setbacks_ = 0;
  int improved_at_;
  double estimate2_ = 0;
  int halved_at_ = 0;
  int patience_ = first_patience;
};

/// Decides for each column whether its recurrence goes on. The judge's norm can lag just because it weighs the residual
/// differently, so the residual's own norm has the last word.
void take_stock(std::vector<Control>& controls, std::vector<Watch>& watches, const Course& course, Method method,
                const SpinorField<Double>& residual) {
  std::vector<double> own2;
  for (int c = 0; c < course.columns(); ++c) {
    Control& control = controls[c];
    const bool lags = !course.passes(c) && watches[c].lags(course.norms[c], control);
    if (lags && own2.empty()) {
      own2 = column_norm2(residual);
    }
    const bool drifted = lags && control.scale * std::sqrt(own2[c]) > most_drift * std::sqrt(control.norm2);
    control.restart = course.passes(c) || !watches[c].observe(course.norms[c], control, method, drifted);
  }
}

Progress progress_of(const std::vector<Control>& controls, const Course& course) {
  Progress progress{course.first_column, course.columns(), std::ranges::max(course.iterations), 0};
  for (int c = 0; c < course.columns(); ++c) {
    if (!course.passes(c)) {
      const double estimate = course.norms[c] * std::sqrt(controls[c].estimate2 / controls[c].loaded2);
      progress.residual = std::max(progress.residual, estimate / course.source_norms[c]);
    }
  }
  return progress;
}

/// Whether it is time for a true residual, `done` iterations after the last.
bool needs_update(const std::vector<Control>& controls, int done) {
  int running = 0;
  int wanting = 0;
  bool broken = false;
  bool blending = false;
  for (const Control& control : controls) {
    running += control.running() ? 1 : 0;
    wanting += control.running() && control.wants_update ? 1 : 0;
    broken = broken || control.state == State::broken;
    blending = blending || (control.running() && control.blending);
  }
  // An update costs the whole batch, so it waits until half of the columns want one.
  return broken || 2 * wanting >= running || (done >= longest_run && !blending);
}

} // namespace

ReliableUpdates::ReliableUpdates(const OperatorRef<Double>& outer, std::unique_ptr<Recurrence> recurrence, Judge judge)
    : outer_(outer), recurrence_(std::move(recurrence)), judge_(std::move(judge)),
      residual_(outer.shape(), "kirac::solver::residual") {}

const SpinorField<Double>& ReliableUpdates::residual_of(const SpinorField<Double>& x,
                                                        const SpinorField<Double>& b) const {
  evaluate(residual_, outer_.pending(x, false));
  xpay(b, -1, residual_);
  return residual_;
}

void ReliableUpdates::look(Course& course) {
  const std::vector<Control> before = controls_;
  Kokkos::deep_copy(as_view(controls_), recurrence_->controls());
  for (int c = 0; c < course.columns(); ++c) {
    course.iterations[c] += controls_[c].iterations - before[c].iterations;
  }
}

bool ReliableUpdates::iterate(Course& course, std::optional<Plateau>& plateau) {
  // A restart would cost a long solve much of its progress, so the last stretch may be as long as all before it.
  const int so_far = std::ranges::max(controls_, {}, &Control::iterations).iterations;
  const int budget = std::min(course.iterations_left(), std::max(longest_run, so_far));
  // Each look at the controls lets a GPU run dry, and each iteration queued beyond the last is wasted.
  const int usual = on_gpu ? (outer_.shape().vectors() < 1'000'000 ? 8 : 2) : 1;
  for (int done = 0; done < budget;) {
    const int between_looks = plateau && plateau->needs_every_report() ? 1 : usual;
    for (const int stop = std::min(budget, done + between_looks); done < stop; ++done) {
      recurrence_->iterate();
    }
    look(course);
    const Progress progress = progress_of(controls_, course);
    report_progress(outer_.shape().lattice.communicator(), course.options, progress);
    if (plateau && plateau->reached(progress)) {
      return true;
    }
    if (needs_update(controls_, done)) {
      break;
    }
  }
  return false;
}

Outcome ReliableUpdates::solve(const SpinorField<Double>& x, const SpinorField<Double>& b, Course& course,
                               bool from_guess, std::optional<Plateau> plateau,
                               const std::optional<Handover>& handover) {
  if (handover) {
    recurrence_->set_direction(handover->direction);
  }
  if (!from_guess) {
    x.set_zero();
  }
  SpinorField<Double> residual = from_guess ? residual_of(x, b) : b;
  course.measure(judge_(residual));

  controls_ = handover ? handover->controls : fresh_controls(course);
  std::vector<Watch> watches;
  for (int c = 0; c < course.columns(); ++c) {
    watches.emplace_back(course.norms[c], controls_[c].iterations);
    controls_[c].drop2 = std::pow(recurrence_->update_drop(), 2);
  }

  bool level = false;
  while (!course.all_pass()) {
    if (std::ranges::any_of(watches, &Watch::stalled)) {
      return Outcome::stalled;
    }
    if (course.iterations_left() <= 0) {
      return Outcome::exhausted;
    }
    if (level) {
      return Outcome::level;
    }
    for (int c = 0; c < course.columns(); ++c) {
      controls_[c].state = course.passes(c) ? State::arrived : State::running;
      controls_[c].shrink2 = std::pow(margin * course.target(c) / course.norms[c], 2);
    }
    Kokkos::deep_copy(recurrence_->controls(), as_view(controls_));
    recurrence_->load(residual);
    try {
      level = iterate(course, plateau);
    } catch (...) {
      recurrence_->flush(x); // or the next solve would start with these steps
      throw;
    }
    recurrence_->flush(x);

    residual = residual_of(x, b);
    course.measure(judge_(residual));
    take_stock(controls_, watches, course, recurrence_->method(), residual);
  }
  return Outcome::converged;
}

Handover ReliableUpdates::suspend(const SpinorField<Double>& direction) const {
  recurrence_->get_direction(direction);
  return {direction, controls_};
}

} // namespace kirac
