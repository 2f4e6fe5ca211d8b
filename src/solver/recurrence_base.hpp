#pragma once

#include <kirac/blas/blas.hpp>

#include "blas/run.hpp"
#include "core/replay.hpp"
#include "solver/recurrence.hpp"

namespace kirac {

/// x += gathered / scale
struct Flush {
  static constexpr const char* name = "flush";
  static constexpr std::array streams{Stream::read, Stream::update};
  static constexpr int flops = 4;
  static constexpr int sums = 0;

  const Control* controls;

  template <class R>
  KIRAC_INLINE void operator()(Element at, Terms<R, sums>& /*terms*/, const Complex<R>& gathered, Complex<R>& x) const {
    x += as<R>(1 / controls[at.column].scale) * gathered;
  }
};

/// Hands the sums of a running column to `Step::apply`, and zeroes the scalars of the others, which holds them still.
template <class Scalars, class Step>
struct UpdateScalars {
  Control* controls;
  Scalars* scalars;

  template <int K>
  KIRAC_INLINE void operator()(int column, const Sums<K>& sums) const {
    if (controls[column].running()) {
      Step::apply(controls[column], scalars[column], sums);
    } else {
      scalars[column] = {};
    }
  }
};

/// What CG and BiCGStab have in common. `Scalars` are the method's own numbers for one column.
template <Precision P, class Scalars>
class RecurrenceBase : public Recurrence {
public:
  /// The many small steps of the solution would be lost in 16 bits.
  using Gathered = std::conditional_t<is_fixed_point<P>, Single, P>;

  explicit RecurrenceBase(const OperatorRef<P>& op)
      : Recurrence(op.shape()), op_(op), x_(op.shape(), "kirac::solver::x"), r_(op.shape(), "kirac::solver::r"),
        p_(op.shape(), "kirac::solver::p"),
        scalars_(detail::allocate<Kokkos::View<Scalars*>>(op.shape().lattice.communicator(), "kirac::solver::scalars",
                                                          op.shape().columns)) {}

  void flush(const SpinorField<Double>& x) final {
    run(Flush{controls().data()}, x_, x);
    x_.set_zero();
  }

  void get_direction(const SpinorField<Double>& p) const final { copy(p_, p); }

  void set_direction(const SpinorField<Double>& p) final { copy(p, p_); }

  void iterate() final {
    if (op_.is_repeatable()) {
      replay_([this] { launch_iteration(); });
    } else {
      launch_iteration();
    }
  }

protected:
  template <class Step>
  Reduction<UpdateScalars<Scalars, Step>> then() {
    return {sums_, {controls().data(), scalars_.data()}};
  }

  OperatorRef<P> op_;
  SpinorField<Gathered> x_;
  SpinorField<P> r_;
  SpinorField<P> p_;
  Kokkos::View<Scalars*> scalars_;

private:
  virtual void launch_iteration() = 0;

  ColumnSums sums_;
  Replay replay_;
};

} // namespace kirac
