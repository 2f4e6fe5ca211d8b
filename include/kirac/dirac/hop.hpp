#pragma once

#include <kirac/field/link_field.hpp>

#include <array>
#include <complex>

namespace kirac {

/// The factor that a fermion picks up when it crosses the edge of the lattice forwards along x, y, z and t.
using Boundary = std::array<std::complex<double>, 4>;

inline constexpr Boundary antiperiodic_in_time{1, 1, 1, -1};

/// The Wilson hopping term, which acts on each slice or column alike:
///
///     (H psi)(x) = -1/2 sum_mu w_mu [(1 - gamma_mu) U_mu(x) psi(x+mu) + (1 + gamma_mu) U_mu(x-mu)^dag psi(x-mu)]
///
/// kirac/dirac/stencil.hpp applies it.
template <Precision P>
struct Hop {
  LinkField<P> links;
  Boundary boundary = antiperiodic_in_time;
  bool dagger = false;
  std::array<double, 4> weights{1, 1, 1, 1}; ///< w_mu, for anisotropy

  Hop adjoint() const { return {links, boundary, !dagger, weights}; }

  /// Throws unless the boundary factors and the weights are finite.
  void check() const {
    for (int mu = 0; mu < 4; ++mu) {
      require_finite("a boundary phase", boundary.at(mu));
      require_finite("a weight of the hop", weights.at(mu));
    }
  }
};

} // namespace kirac
