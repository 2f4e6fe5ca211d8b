#pragma once

#include <kirac/dirac/dirac.hpp>

#include <limits>

// The actions, as double-precision Dirac matrices in mass normalisation; docs/conventions.md defines them. Each
// constructor throws if a parameter is missing or not finite, or if the site-diagonal term is singular.

namespace kirac {

/// Marks a parameter that has no default.
inline constexpr double unset = std::numeric_limits<double>::quiet_NaN();

inline double mass_from_kappa(double kappa) {
  require(kappa > 0 && std::isnormal(kappa), "kappa must be positive and finite, but is ", kappa);
  return 0.5 / kappa - 4;
}

/// Spatial hops get a weight, and the 4 on the diagonal changes with it.
struct Anisotropy {
  double xi0 = 1; ///< the bare anisotropy of the gauge field
  double nu = 1;  ///< the quarks' bare speed of light

  double spatial_weight() const { return nu / xi0; }

  /// The Wilson matrix's diagonal at mass 0.
  double diagonal() const { return 1 + 3 * spatial_weight(); }
};

/// Open boundaries in time, as in openQCD: quark fields vanish on the first and the last slice.
struct OpenBoundary {
  double cf = 1; ///< cF - 1 is added to the diagonal next to those slices
};

struct WilsonParameters {
  double mass = unset;
  Boundary boundary = antiperiodic_in_time;
  Anisotropy anisotropy = {}; // NOLINT(readability-redundant-member-init)
  double twisted_mass = 0;    ///< mu of the term i mu gamma_5
  std::optional<OpenBoundary> open = std::nullopt;
};

struct CloverParameters {
  double mass = unset;
  double csw = unset;                         ///< the planes in space get csw / xi0
  std::optional<double> csw_t = std::nullopt; ///< for the planes with time; csw if empty
  double rho = 0;                             ///< a Hasenbusch shift, added to the clover term's diagonal
  Boundary boundary = antiperiodic_in_time;
  Anisotropy anisotropy = {}; // NOLINT(readability-redundant-member-init)
  double twisted_mass = 0;
  std::optional<OpenBoundary> open = std::nullopt;
};

struct ShamirParameters {
  double mass = unset;
  double m5 = 1.8;
  int ls = 0;
  Boundary boundary = antiperiodic_in_time;
  Anisotropy anisotropy = {}; // NOLINT(readability-redundant-member-init)
};

struct MobiusParameters {
  double mass = unset;
  double m5 = 1.8;
  int ls = 0;
  double b = 1.5;
  double c = 0.5;
  Boundary boundary = antiperiodic_in_time;
  Anisotropy anisotropy = {}; // NOLINT(readability-redundant-member-init)
};

/// Möbius with a b and a c for each slice.
struct ZMobiusParameters {
  double mass = unset;
  double m5 = 1.8;
  std::vector<std::complex<double>> b = {}; // NOLINT(readability-redundant-member-init): lets callers leave it out
  std::vector<std::complex<double>> c = {}; // NOLINT(readability-redundant-member-init)
  Boundary boundary = antiperiodic_in_time;
  Anisotropy anisotropy = {}; // NOLINT(readability-redundant-member-init)

  /// Sets the coefficients from b_s + c_s = (b + c) / omega_s and b_s - c_s = b - c.
  ZMobiusParameters& from_omega(const std::vector<std::complex<double>>& omega, double base_b = 1, double base_c = 0);
};

struct Wilson : Dirac<Double> {
  Wilson(const GaugeField& gauge, const WilsonParameters& parameters);
};

struct Clover : Dirac<Double> {
  Clover(const GaugeField& gauge, const CloverParameters& parameters);

  /// With a term that the caller has made, such as by `clover_from_host`. It holds the mass and the clover
  /// coefficients.
  Clover(const GaugeField& gauge, const CloverField<Double>& term, const Boundary& boundary = antiperiodic_in_time,
         const Anisotropy& anisotropy = {}, double twisted_mass = 0);
};

struct ZMobius : Dirac<Double> {
  ZMobius(const GaugeField& gauge, const ZMobiusParameters& parameters);
};

struct Mobius : ZMobius {
  Mobius(const GaugeField& gauge, const MobiusParameters& parameters);
};

struct Shamir : Mobius {
  Shamir(const GaugeField& gauge, const ShamirParameters& parameters);
};

} // namespace kirac
