#include <kirac/solver/dirac_solver.hpp>

#include "c_api/action.hpp"
#include "c_api/calls.hpp"

namespace kirac::c_api {
namespace {

struct System {
  std::optional<SchurForm> form;
  Parity parity = Parity::odd;
  int columns = 1;

  friend bool operator==(const System&, const System&) = default;
};

System to_system(const Communicator& ranks, const kirac_system* from) {
  System system;
  ranks.together([&] {
    if (from != nullptr && choice<int>("the system's matrix", from->matrix, KIRAC_SCHUR_SYMMETRIC) != KIRAC_FULL) {
      system.form = from->matrix == KIRAC_SCHUR_SYMMETRIC ? SchurForm::symmetric : SchurForm::asymmetric;
      system.parity = choice("the system's parity", from->parity, Parity::odd);
    }
    system.columns = from != nullptr && from->columns != 0 ? from->columns : 1;
  });
  ranks.require_same("the system", join("matrix ", from != nullptr ? from->matrix : KIRAC_FULL, " on parity ",
                                        static_cast<int>(system.parity), " with ", system.columns, " columns"));
  return system;
}

SolveOptions to_options(const kirac_options& from) {
  SolveOptions options{.tolerance = from.tolerance, .max_iterations = from.max_iterations};
  if (from.method != KIRAC_FASTEST) {
    options.method = choice("the method", from.method, Method::bicgstab);
  }
  if (from.inner != KIRAC_FASTEST) {
    options.inner = to_width("the inner precision", from.inner);
  }
  options.use_guess = from.use_guess != 0;
  if (from.slice_tolerance != 0) {
    options.slice_tolerance = from.slice_tolerance;
  }
  return options;
}

auto members(const SolveOptions& o) {
  return std::tie(o.tolerance, o.max_iterations, o.method, o.inner, o.use_guess, o.slice_tolerance);
}

/// What an operator keeps while its calls are for the same system.
struct Work {
  System system;
  SpinorField<Double> out;
  SpinorField<Double> in;
  std::optional<Schur<Double>> schur = std::nullopt;
  std::optional<DiracSolver> solver = std::nullopt;
  SolveOptions options = {}; // NOLINT(readability-redundant-member-init)
};

class Operator {
public:
  explicit Operator(Action action) : action_(std::move(action)) {}

  void apply(const kirac_system* system, bool dagger, void* out, const void* in, const kirac_layout* layout) {
    Work& work = work_for(system, out, in);
    ranks().require_same("dagger", join(dagger));
    const auto input = describe(ranks(), "in", in, layout);
    const auto output = describe(ranks(), "out", out, layout, 1 / divisor());
    from_host(work.in, input.arrays, input.layout);
    const auto multiply = [&](const auto& matrix) {
      dagger ? matrix.apply_dagger(work.out, work.in) : matrix.apply(work.out, work.in);
    };
    if (work.system.form && !work.schur) {
      work.schur.emplace(action_.dirac, *work.system.form, work.system.parity, work.system.columns);
    }
    work.schur ? multiply(*work.schur) : multiply(action_.dirac);
    to_host(work.out, output.arrays, output.layout);
  }

  void solve(const kirac_system* system, void* x, const void* b, const kirac_layout* layout,
             const kirac_options& options, kirac_report* report) {
    Work& work = work_for(system, x, b);
    const auto source = describe(ranks(), "b", b, layout, 1 / divisor());
    const auto solution = describe(ranks(), "x", x, layout);
    use_options(work, options);
    from_host(work.in, source.arrays, source.layout);
    if (work.options.use_guess) {
      const auto guess = describe<const void>(ranks(), "x", x, layout);
      from_host(work.out, guess.arrays, guess.layout);
    } else {
      work.out.set_zero();
    }
    const auto deliver = [&](const SolveReport& result) {
      to_host(work.out, solution.arrays, solution.layout);
      if (report != nullptr) {
        *report = {result.worst_residual(), std::ranges::max(result.iterations), result.seconds};
      }
    };
    try {
      deliver(work.solver->solve(work.out, work.in, work.system.form));
    } catch (const SolveError& error) {
      deliver(error.report());
      throw;
    }
  }

private:
  const Communicator& ranks() const { return action_.dirac.lattice().communicator(); }

  /// A^-1 S is the same in both normalisations.
  double divisor() const { return work_->system.form == SchurForm::symmetric ? 1 : action_.divisor; }

  Work& work_for(const kirac_system* wanted, const void* out, const void* in) {
    ranks().together([&] { require(out != in || in == nullptr, "the input and the output must not share memory"); });
    const System system = to_system(ranks(), wanted);
    if (!work_ || work_->system != system) {
      work_.reset();
      const Shape shape =
          action_.dirac.shape(system.columns).on(system.form ? std::optional(system.parity) : std::nullopt);
      work_.emplace(
          Work{system, SpinorField<Double>(shape, "kirac::c::out"), SpinorField<Double>(shape, "kirac::c::in")});
    }
    return *work_;
  }

  void use_options(Work& work, const kirac_options& from) const {
    SolveOptions options;
    ranks().together([&] { options = to_options(from); });
    const bool changed = !work.solver || members(options) != members(work.options);
    if (ranks().combine(Combine::max, changed ? 1 : 0) != 0) {
      work.solver.emplace(action_.dirac, options, work.system.columns, std::nullopt, work.system.parity);
      work.options = options;
    }
  }

  Action action_;
  std::optional<Work> work_;
};

} // namespace
} // namespace kirac::c_api

using namespace kirac::c_api;

struct kirac_operator { // NOLINT(readability-identifier-naming)
  kirac_runtime runtime;
  Operator op;
};

constinit const kirac_options kirac_default_options{
    kirac::default_tolerance, 0, kirac::default_max_iterations, KIRAC_FASTEST, KIRAC_FASTEST, 0};

kirac_status kirac_operator_create(kirac_operator** op, const kirac_links* links, const kirac_action* action) {
  return create(
      op, [&] { return kirac_operator{given("links", links).runtime, Operator(make_action(links->field, action))}; });
}

void kirac_operator_destroy(kirac_operator* op) { destroy(op); }

kirac_status kirac_apply(kirac_operator* op, const kirac_system* system, int dagger, void* out, const void* in,
                         const kirac_layout* layout) {
  return guarded([&] { given("op", op).op.apply(system, dagger != 0, out, in, layout); });
}

kirac_status kirac_solve(kirac_operator* op, const kirac_system* system, void* x, const void* b,
                         const kirac_layout* layout, const kirac_options* options, kirac_report* report) {
  return guarded([&] {
    given("op", op).op.solve(system, x, b, layout, options != nullptr ? *options : kirac_default_options, report);
  });
}
