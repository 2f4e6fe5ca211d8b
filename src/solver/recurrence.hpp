#pragma once

// The inner iteration of a mixed-precision solve. Its vectors and scalars stay on the device, and every column of a
// batch has scalars of its own. The host only looks at `Control` from time to time.

#include <kirac/solver/linear_operator.hpp>
#include <kirac/solver/report.hpp>

namespace kirac {

enum class State : std::uint8_t { running, arrived, broken };

/// What the host and the device tell each other about one column. Norms are those of the iteration: squared, of the
/// scaled and weighted residual.
struct Control {
  // Set by the host before `load`.
  double scale = 1;   ///< from the true residual to the iteration's, which keeps that within the range of floats
  double shrink2 = 0; ///< the iteration arrives when its norm has fallen by this factor
  double drop2 = 0;   ///< it wants a true residual when its norm has fallen by this factor from its peak
  bool restart = true;

  // Kept by the device. A column that is not running stays as it is.
  State state = State::arrived;
  bool wants_update = false;
  bool blending = false; ///< the solution is not the iterate that the residual belongs to, so an update means a restart
  int iterations = 0;
  double norm2 = 0;
  double loaded2 = 0;
  double peak2 = 0;
  double estimate2 = 0; ///< the norm that the solution would have if the iteration ended now

  KIRAC_INLINE bool running() const { return state == State::running; }

  KIRAC_INLINE double goal2() const { return loaded2 * shrink2; }

  KIRAC_INLINE void load(double true_norm2) {
    norm2 = loaded2 = peak2 = estimate2 = true_norm2;
    wants_update = blending = false;
  }

  /// Ends an iteration.
  KIRAC_INLINE void advance(double new_norm2, double new_estimate2) {
    constexpr double diverged = 1e16;
    ++iterations;
    norm2 = new_norm2;
    estimate2 = new_estimate2;
    peak2 = Kokkos::max(peak2, norm2);
    wants_update = wants_update || (norm2 < drop2 * peak2 && norm2 < loaded2);
    if (!(norm2 < diverged * loaded2)) {
      state = State::broken;
    } else if (estimate2 <= goal2()) {
      state = State::arrived;
    }
  }
};

class Recurrence {
public:
  explicit Recurrence(const Shape& shape)
      : controls_(detail::allocate<Kokkos::View<Control*>>(shape.lattice.communicator(), "kirac::solver::controls",
                                                           shape.columns)) {}

  Recurrence(const Recurrence&) = delete;
  Recurrence(Recurrence&&) = delete;
  Recurrence& operator=(const Recurrence&) = delete;
  Recurrence& operator=(Recurrence&&) = delete;
  virtual ~Recurrence() = default;

  virtual Method method() const = 0;

  /// A good factor by which to let the residual fall between reliable updates.
  virtual double update_drop() const = 0;

  /// Replaces the iteration's residual by a true one.
  virtual void load(const SpinorField<Double>& residual) = 0;

  /// Queues one iteration.
  virtual void iterate() = 0;

  /// Adds to x what the iterations since `load` have gathered.
  virtual void flush(const SpinorField<Double>& x) = 0;

  /// The search direction. With it and the controls, a recurrence of another precision can take the next iteration.
  virtual void get_direction(const SpinorField<Double>& p) const = 0;
  virtual void set_direction(const SpinorField<Double>& p) = 0;

  const Kokkos::View<Control*>& controls() const { return controls_; }

private:
  Kokkos::View<Control*> controls_;
};

template <Precision P>
std::unique_ptr<Recurrence> make_cg(const OperatorRef<P>& op);

template <Precision P>
std::unique_ptr<Recurrence> make_bicgstab(const OperatorRef<P>& op);

template <Precision P>
std::unique_ptr<Recurrence> make_recurrence(Method method, const OperatorRef<P>& op) {
  return method == Method::cg ? make_cg(op) : make_bicgstab(op);
}

} // namespace kirac
