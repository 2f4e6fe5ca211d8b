#include <kirac/solver/dirac_solver.hpp>

#include <kirac/field/slices.hpp>

#include "solver/batch_solver.hpp"
#include "solver/batches.hpp"

#include <Kokkos_Profiling_ScopedRegion.hpp>

namespace kirac {
namespace {

double bytes_for(const Dirac<Double>& dirac, Strategy strategy, int batch, int columns) {
  const double copies = batch < columns ? 2 * SpinorField<Double>::bytes_for(dirac.shape(batch)) : 0;
  return copies + strategy.bytes(dirac, batch);
}

/// The largest equal batches for which the free memory holds every strategy that a solve may come to.
int batch_size(const Dirac<Double>& dirac, const Plan& plan, int columns) {
  constexpr int widest = 24;
  const Communicator& ranks = dirac.lattice().communicator();
  const double available = columns > 1 ? 0.95 * static_cast<double>(free_memory(ranks)) : 0;
  const auto fits = [&](int batch) {
    return std::ranges::all_of(plan,
                               [&](Strategy step) { return bytes_for(dirac, step, batch, columns) <= available; });
  };
  int most = std::min(columns, widest);
  while (most > 1 && !fits(most)) {
    --most;
  }
  const int batches = (columns + most - 1) / most;
  return (columns + batches - 1) / batches;
}

} // namespace

SchurForm best_schur_form(const Dirac<Double>& dirac) {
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

DiracSolver::DiracSolver(const Dirac<Double>& dirac, const SolveOptions& options, int columns,
                         std::optional<SchurForm> form, Parity parity)
    : shape_(dirac.shape(columns).checked()), parity_(parity), use_guess_(options.use_guess) {
  const Communicator& ranks = dirac.lattice().communicator();
  check(ranks, options);
  ranks.require_same("the Schur form and parity",
                     join(form ? static_cast<int>(*form) : -1, " and ", static_cast<int>(parity)));
  batch_ = batch_size(dirac, make_plan(dirac, options), columns);
  detail::require_memory(ranks, join("a solver for (", shape_, ')'), least_bytes(dirac, options, columns));
  if (batch_ < columns) {
    x_.emplace(dirac.shape(batch_), "kirac::batch_solution");
    b_.emplace(dirac.shape(batch_), "kirac::batch_source");
  }
  solver_ = std::make_unique<BatchSolver>(dirac, options, batch_, form, parity);
}

DiracSolver::DiracSolver(DiracSolver&&) noexcept = default;
DiracSolver& DiracSolver::operator=(DiracSolver&&) noexcept = default;
DiracSolver::~DiracSolver() = default;

SolveReport DiracSolver::solve(const SpinorField<Double>& x, const SpinorField<Double>& b,
                               std::optional<SchurForm> system) {
  const Kokkos::Profiling::ScopedRegion region("kirac::solve");
  const Shape shape = system ? shape_.on(parity_) : shape_;
  shape.lattice.communicator().require_same("the system", join(system ? static_cast<int>(*system) : -1));
  shape.lattice.communicator().together([&] {
    require_shape("the source", b.shape(), shape);
    require_apart(x, b);
  });
  return in_batches(shape.columns, batch_, [&](int first, int count) {
    if (!x_) {
      return solver_->solve(x, b, system, 0);
    }
    const SpinorField<Double> some_x = system ? (*x_)[parity_] : *x_;
    const SpinorField<Double> some_b = system ? (*b_)[parity_] : *b_;
    some_b.set_zero();
    copy_vectors(b, first, some_b, 0, count);
    if (use_guess_) {
      copy_vectors(x, first, some_x, 0, count);
    }
    try {
      SolveReport report = solver_->solve(some_x, some_b, system, first);
      copy_vectors(some_x, 0, x, first, count);
      return report;
    } catch (const SolveError&) {
      copy_vectors(some_x, 0, x, first, count);
      throw;
    }
  });
}

double DiracSolver::least_bytes(const Dirac<Double>& dirac, const SolveOptions& options, int columns) {
  return bytes_for(dirac, make_plan(dirac, options).front(), 1, columns);
}

} // namespace kirac
