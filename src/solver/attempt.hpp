#pragma once

#include "solver/reliable_updates.hpp"
#include "solver/strategy.hpp"

namespace kirac {

/// The Schur operators and the Krylov solver of one strategy.
class Attempt {
public:
  /// `judge` gets the residuals of the full system, on the parity where they are not zero.
  Attempt(const Dirac<Double>& dirac, Strategy strategy, SchurForm form, Parity parity, int columns,
          const ReliableUpdates::Judge& judge)
      : outer_(dirac, form, parity, columns),
        updates_(OperatorRef<Double>(outer_, outer_.shape()),
                 with_precision(
                     strategy.inner,
                     [&]<Precision P>(P) { return recurrence_in<P>(dirac, strategy.method, form, parity, columns); }),
                 [this, judge](const SpinorField<Double>& residual) { return judge(outer_.full_residual(residual)); }) {
  }

  Attempt(const Attempt&) = delete;
  Attempt(Attempt&&) = delete;
  Attempt& operator=(const Attempt&) = delete;
  Attempt& operator=(Attempt&&) = delete;
  ~Attempt() = default;

  const Schur<Double>& schur() const { return outer_; }

  /// The operator of a caller's Schur system, on the same work fields.
  const Schur<Double>& schur(SchurForm form) {
    return system_ && system_->form() == form ? *system_ : system_.emplace(outer_.in_form(form));
  }

  ReliableUpdates& updates() { return updates_; }

private:
  template <Precision P>
  std::unique_ptr<Recurrence> recurrence_in(const Dirac<Double>& dirac, Method method, SchurForm form, Parity parity,
                                            int columns) {
    if constexpr (std::same_as<P, Double>) {
      return make_recurrence(method, OperatorRef<P>(outer_, outer_.shape()));
    } else {
      const auto inner = std::make_shared<Schur<P>>(in_precision<P>(dirac), form, parity, columns);
      inner_ = inner;
      return make_recurrence(method, OperatorRef<P>(*inner, inner->shape()));
    }
  }

  Schur<Double> outer_;
  std::optional<Schur<Double>> system_;
  std::shared_ptr<const void> inner_; // a Schur operator of any precision
  ReliableUpdates updates_;
};

} // namespace kirac
