#include <kirac/dirac/fifth_term.hpp>

#include <kirac/core/memory.hpp>
#include <kirac/field/shape.hpp>

#include "dirac/sweep_step.hpp"

#include <algorithm>

namespace kirac {
namespace {

using Number = std::complex<double>;
using Sweep = std::vector<SweepStep<Number>>;

/// Sets `close`. Returns false if no state ends as it started.
bool close_cycle(Sweep& sweep) {
  Number carried = 1;
  for (std::size_t k = sweep.size(); k-- > 0;) {
    sweep[k].close = carried * sweep[k].feed;
    carried *= sweep[k].carry;
  }
  bool finite = true;
  for (auto& step : sweep) {
    step.close /= 1.0 - carried;
    finite = finite && std::isfinite(std::abs(step.close) + std::abs(step.direct) + std::abs(step.mix));
  }
  return finite && std::abs(1.0 - carried) > 1e-13;
}

Sweep adjoint(Sweep sweep) {
  std::ranges::reverse(sweep);
  for (auto& step : sweep) {
    step = {std::conj(step.direct), std::conj(step.feed), std::conj(step.carry), std::conj(step.mix), 0};
  }
  close_cycle(sweep);
  return sweep;
}

/// Row s of the denominator ties z_s to the slice that L reads. It can be solved for either, with the other as the
/// state. The choice that does not amplify the state over a full cycle is the stable one.
bool follows_hop(const Bidiagonal& denominator, double mass) {
  double growth = std::log(std::abs(mass));
  for (std::size_t s = 0; s < denominator.same.size(); ++s) {
    growth += std::log(std::abs(denominator.shifted[s])) - std::log(std::abs(denominator.same[s]));
  }
  return growth <= 0;
}

Sweep make_sweep(const Bidiagonal& numerator, const Bidiagonal& denominator, double mass, int chirality) {
  const std::size_t ls = numerator.same.size();
  const bool forward = follows_hop(denominator, mass);
  const std::size_t wall = chirality == 0 ? 0 : ls - 1;
  Sweep sweep;
  for (std::size_t k = 0; k < ls; ++k) {
    const std::size_t s = forward == (chirality == 0) ? k : ls - 1 - k;
    const double factor = s == wall ? -mass : 1;
    std::array above{numerator.same[s], factor * numerator.shifted[s]};
    std::array below{denominator.same[s], factor * denominator.shifted[s]};
    if (!forward) {
      std::swap(above[0], above[1]);
      std::swap(below[0], below[1]);
    }
    const Number feed = 1.0 / below[0];
    const Number carry = -below[1] * feed;
    sweep.push_back({above[0] * feed, above[0] * carry + above[1], carry, feed, 0});
  }
  require(close_cycle(sweep), "the fifth-dimension term is singular: its first row is ", denominator.same[0], " + ",
          denominator.shifted[0], " L, Ls is ", ls, " and the mass is ", mass);
  return sweep;
}

template <class C>
C narrow(Number z) {
  if constexpr (std::is_floating_point_v<C>) {
    return static_cast<C>(z.real());
  } else {
    return {narrow<decltype(C::re)>(z.real()), narrow<decltype(C::im)>(z.imag())};
  }
}

template <class Real, class C>
Kokkos::View<Real*> upload(const Communicator& ranks, const std::array<Sweep, 4>& sweeps) {
  std::vector<SweepStep<C>> steps;
  for (const Sweep& sweep : sweeps) {
    for (const auto& s : sweep) {
      steps.push_back(
          {narrow<C>(s.direct), narrow<C>(s.mix), narrow<C>(s.carry), narrow<C>(s.feed), narrow<C>(s.close)});
    }
  }
  const std::size_t size = steps.size() * sizeof(SweepStep<C>) / sizeof(Real);
  return detail::upload<Real>(ranks, "kirac::fifth_term", {reinterpret_cast<const Real*>(steps.data()), size});
}

} // namespace

template <Precision P>
FifthTerm<P>::FifthTerm(const Bidiagonal& numerator, const Bidiagonal& denominator, double mass,
                        const Communicator& ranks)
    : numerator_(numerator), denominator_(denominator), mass_(mass), ranks_(ranks) {
  require_finite("the mass", mass);
  require_ls(ls());
  for (const auto* coefficients : {&numerator.same, &numerator.shifted, &denominator.same, &denominator.shifted}) {
    require(std::ssize(*coefficients) == ls(), "a fifth-dimension term needs ", ls(), " coefficients, but has ",
            coefficients->size());
    for (const Number z : *coefficients) {
      require_finite("a fifth-dimension coefficient", z);
      complex_ = complex_ || z.imag() != 0;
    }
  }
  const bool forward = follows_hop(denominator, mass);
  ascends_ = {forward, !forward};
  const Sweep upper = make_sweep(numerator, denominator, mass, 0);
  const Sweep lower = make_sweep(numerator, denominator, mass, 1);
  const std::array sweeps{upper, lower, kirac::adjoint(upper), kirac::adjoint(lower)};
  steps_ = complex_ ? upload<Real, Complex<Real>>(ranks, sweeps) : upload<Real, Real>(ranks, sweeps);
}

template class FifthTerm<Double>;
template class FifthTerm<Single>;
template class FifthTerm<Half>;

} // namespace kirac
