#pragma once

#include <kirac/core/error.hpp>
#include <kirac/core/precision.hpp>

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

// What goes into a solve, and what comes out.

namespace kirac {

enum class Method : std::uint8_t {
  cg,      ///< conjugate gradients on the normal equations: converges for every regular matrix
  bicgstab ///< usually several times as fast for Wilson and clover matrices
};

inline const char* name(Method method) { return method == Method::cg ? "cg" : "bicgstab"; }

struct Progress {
  int first_column; ///< of the batch in work
  int columns;      ///< of that batch
  int iterations;   ///< of that batch
  double residual;  ///< an estimate of the batch's worst relative residual
};

inline constexpr double default_tolerance = 1e-10;
inline constexpr int default_max_iterations = 100'000;

struct SolveOptions {
  /// The bound on |b - M x| / |b| of each column, for the full system and recomputed in double. At least 1e-15.
  double tolerance = default_tolerance;
  /// For each column. A CG iteration applies the matrix and its adjoint; a BiCGStab iteration the matrix twice.
  int max_iterations = default_max_iterations;
  /// If empty, the fastest for the action. A Dirac solve moves on to CG if BiCGStab stalls.
  std::optional<Method> method = std::nullopt;
  /// Of the iteration. A Dirac solve raises it if CG stalls. If empty, the fastest here, or more for very light quarks.
  std::optional<Width> inner = std::nullopt;
  /// Whether to start from what the solution field holds, and not from zero.
  bool use_guess = false;
  /// Called every few iterations. Ranks may differ in it, so it must not communicate. If it throws, the solve ends on
  /// all.
  std::function<void(const Progress&)> progress = nullptr;
  /// For a Dirac solve, the bound on each time slice's |b - M x|(t) / |b| over its |x|(t) / |x|. It keeps heavy quarks
  /// accurate far from the source. It is at least 1e-12, and 1 turns it off. If empty, it follows the tolerance.
  std::optional<double> slice_tolerance = std::nullopt;
};

struct SolveReport {
  bool converged = false;
  std::vector<double> residuals; ///< the recomputed |b - M x| / |b| of each column
  std::vector<int> iterations;   ///< of each column
  double seconds = 0;            ///< from the source on the device to the verified solution
  Method method = Method::cg;    ///< the last that was used
  Width inner = Width::full;     ///< the last that was used

  /// NaN if any residual is.
  double worst_residual() const {
    double worst = 0;
    for (const double residual : residuals) {
      worst = residual > worst || std::isnan(residual) ? residual : worst;
    }
    return worst;
  }
};

/// Thrown by a solve that does not reach its tolerance.
class SolveError : public Error {
public:
  SolveError(const std::string& message, SolveReport report)
      : Error(message), report_(std::make_shared<SolveReport>(std::move(report))) {}

  const SolveReport& report() const { return *report_; }

private:
  std::shared_ptr<const SolveReport> report_;
};

} // namespace kirac
