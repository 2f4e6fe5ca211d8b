#pragma once

// BiCGStab's residual stays level while it searches for modes that lie far below the rest of the spectrum. In a low
// precision, rounding errors bring those modes back after a few digits, and each search must be made again. A solve
// that moves to double during the first search makes it only once.

#include <kirac/solver/report.hpp>

#include <cmath>
#include <deque>

namespace kirac {

/// Watches a low-precision solve: by default its start alone, after which a fresh start costs few iterations.
class Plateau {
public:
  /// `start` is the relative residual before the first iteration.
  Plateau(double volume, double start)
      : window_(std::max(3 * std::pow(volume, 0.25), 0.15 * std::sqrt(volume))),
        least_rate_(std::min(0.1, 600 / volume)), deepest_(std::log10(4 * std::sqrt(volume))), start_(start) {}

  /// The relative residual down to which a mode that is found can come back before the solve ends.
  static double matters_above(Width inner, double tolerance) { return tolerance * (inner == Width::half ? 1e5 : 1e8); }

  /// Watches down to this relative residual, however long that takes.
  void watch_until(double residual) {
    latest_ = HUGE_VAL;
    latest_restart_ = 2.5 * window_;
    deepest_ = std::log10(start_ / residual);
  }

  /// Whether the iterations so far are few enough to be thrown away. The rest is then exactly the solve in double, and
  /// stalls only if that does.
  bool allows_restart(int iterations) const { return iterations <= latest_restart_; }

  /// Whether it may yet show, and within so few iterations that each needs a report.
  bool needs_every_report() const { return watching() && window_ < 32; }

  /// Takes each report of progress in turn.
  bool reached(const Progress& progress) {
    best_.push_back({progress.iterations, std::max(best_.back().digits, std::log10(start_ / progress.residual))});
    const auto is_old = [&](const Mark& mark) { return mark.iterations <= progress.iterations - window_; };
    while (is_old(best_[1])) {
      best_.pop_front();
    }
    return watching() && is_old(best_.front()) && best_.back().digits - best_.front().digits < least_rate_ * window_;
  }

private:
  struct Mark {
    int iterations;
    double digits;
  };

  bool watching() const { return best_.back().iterations <= latest_ && best_.back().digits <= deepest_; }

  /// The iterations over which the best residual must fall. At the critical mass a solve in double takes 10 to 20 times
  /// as many, or fewer on the smallest lattices.
  double window_;
  /// In iterations. A later restart would waste too many. A longer watch also meets plateaus of easier solves, which
  /// can spare fewer.
  double latest_restart_ = 4 * window_;
  /// In iterations, as the end of the watch.
  double latest_ = latest_restart_;
  /// In digits for each iteration. That is about the quark mass, and the low modes are about 2000 / volume apart.
  double least_rate_;
  /// In digits. One mode holds about 1 / (12 volume) of a source's squared norm, so a pause further down is short.
  double deepest_;
  double start_;
  std::deque<Mark> best_{{0, 0}};
};

} // namespace kirac
