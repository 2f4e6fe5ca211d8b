#include "solver/tails.hpp"

#include <numeric>

namespace kirac {
namespace {

/// Errors add up on their way from slice to slice, so a solve takes in the slices that are this near to failing.
constexpr double margin = 0.01;

/// One solve reduces the residual by a factor between these two.
constexpr double least_factor = 1e-10;
constexpr double most_factor = 0.1;

double bound_of(const SolveOptions& options) {
  return options.slice_tolerance.value_or(300 * std::max(options.tolerance, default_tolerance));
}

} // namespace

std::optional<Course> Tails::isolate(const SpinorField<Double>& x, const SpinorField<Double>& residual,
                                     const Course& course) const {
  const double bound = bound_of(course.options);
  if (bound >= 1) {
    return std::nullopt;
  }
  const std::vector<double> sizes = norms_(x);
  const std::vector<double> errors = norms_(residual);
  const int slices = x.lattice().extents().t;
  std::vector<double> factors(sizes.size());
  Course tails = course;
  for (int c = 0; c < course.columns(); ++c) {
    const auto first = std::ptrdiff_t{c} * slices;
    const double size = std::sqrt(std::reduce(sizes.begin() + first, sizes.begin() + first + slices));
    const double per_size = size > 0 ? bound * (course.source_norms[c] / size) : 0;
    bool fails = false;
    double norm2 = 0;
    double target = HUGE_VAL;
    for (int k = c * slices; k < (c + 1) * slices; ++k) {
      const double error = std::sqrt(errors[k]);
      const double allowed = per_size * std::sqrt(sizes[k]);
      if (error > std::max(margin * allowed, smallest_norm)) {
        factors[k] = 1;
        norm2 += errors[k];
        target = std::min(target, allowed);
        fails = fails || error > allowed;
      }
    }
    if (!fails) {
      std::fill_n(factors.begin() + first, slices, 0);
    }
    const double norm = tails.norms[c] = fails ? std::sqrt(norm2) : 0;
    tails.source_norms[c] = std::clamp(target, least_factor * norm, most_factor * norm) / course.options.tolerance;
  }
  if (tails.all_pass()) {
    return std::nullopt;
  }
  scale_slices(residual, factors);
  return tails;
}

} // namespace kirac
