#pragma once

// BiCGStab's residual stays level while it searches for modes that lie far below the rest of the spectrum. In a low
// precision, rounding errors bring those modes back after a few digits, and each search must be made again. A plateau
// shows early enough for a fresh start in double to cost few iterations.

#include <kirac/solver/report.hpp>

#include <cmath>
#include <deque>

namespace kirac {

/// Watches the start of a low-precision solve.
class Plateau {
public:
  Plateau(double volume, Width inner)
      : window_(std::max(3 * std::pow(volume, 0.25), 0.15 * std::sqrt(volume))),
        least_rate_(std::min(0.1, (inner == Width::half ? 450 : 300) / volume)) {}

  /// Whether a mode that has been found can come back before a solve has reached the tolerance.
  static bool matters(Width inner, double tolerance) {
    return inner != Width::full && tolerance < (inner == Width::half ? 1e-5 : 1e-8);
  }

  /// Whether it shows within so few iterations that each needs a report.
  bool is_brief() const { return window_ < 24; }

  /// Takes each report of progress in turn.
  bool reached(const Progress& progress) {
    if (progress.iterations > watched_windows * window_) {
      return false;
    }
    const double digits = -std::log10(progress.residual);
    best_.push_back({progress.iterations, std::max(best_.back().digits, digits)});
    const auto is_old = [&](const Mark& mark) { return mark.iterations <= progress.iterations - window_; };
    while (is_old(best_[1])) {
      best_.pop_front();
    }
    return is_old(best_.front()) && best_.back().digits - best_.front().digits < least_rate_ * window_;
  }

private:
  /// A later restart would waste too many iterations.
  static constexpr int watched_windows = 4;

  struct Mark {
    int iterations;
    double digits;
  };

  /// The iterations over which the best residual must fall. At the critical mass a solve in double takes 10 to 20 times
  /// as many, or fewer on the smallest lattices.
  double window_;
  /// In digits for each iteration. That is about the quark mass, and the low modes are about 2000 / volume apart.
  double least_rate_;
  std::deque<Mark> best_{{0, 0}};
};

} // namespace kirac
