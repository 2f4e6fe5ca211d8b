#pragma once

#include <kirac/dirac/stencil.hpp>

namespace kirac {

/// The site-local parts of a Dirac matrix `M = A + H B`.
template <Precision P>
struct LocalParts {
  LocalTerm<P> diagonal; ///< A, or Mooee
  LocalTerm<P> inverse;  ///< A^-1
  LocalTerm<P> weight;   ///< B: 1 for Wilson, clover and Shamir, and b + c L for Möbius
  LocalTerm<P> transfer; ///< B A^-1
};

/// What only domain-wall actions have.
struct FifthDimension {
  Bidiagonal diagonal; ///< A
  Bidiagonal weight;   ///< B
  double mass;
  double kernel_diagonal; ///< 4 - M5 on an isotropic lattice

  int ls() const { return static_cast<int>(diagonal.same.size()); }
};

/// A Dirac matrix `M = A + H B` in one precision. It holds its own read-only copies of the links and the clover term,
/// so later changes to the gauge field do not reach it. Copies share them. kirac/dirac/actions.hpp makes such matrices.
template <Precision P = Double>
class Dirac {
public:
  Dirac(Hop<P> hop, LocalParts<P> parts, std::optional<FifthDimension> fifth = std::nullopt, bool open = false);

  /// The same matrix in this precision. Without a format, the links get the default of `LinkField`.
  Dirac(const Dirac<Double>& other, std::optional<LinkFormat> format);

  const Lattice& lattice() const { return hop_.links.lattice(); }

  /// The shape of the whole fields that it acts on. Only 4-d actions take more than one column.
  Shape shape(int columns = 1) const { return {lattice(), fifth_ ? fifth_->ls() : 1, columns}; }

  const Hop<P>& hop() const { return hop_; }

  const LocalParts<P>& parts() const { return parts_; }

  const std::optional<FifthDimension>& fifth_dimension() const { return fifth_; }

  /// Whether time has open boundaries, on which quark fields vanish.
  bool is_open() const { return open_; }

  /// out = M in, for whole fields that do not overlap. Möbius matrices use `scratch`, a field of one parity, and
  /// allocate one if none is given.
  void apply(const SpinorField<P>& out, const SpinorField<P>& in,
             const std::optional<SpinorField<P>>& scratch = std::nullopt) const;

  /// out = M^dag in
  void apply_dagger(const SpinorField<P>& out, const SpinorField<P>& in) const;

  /// out = H B in, the part that joins the parities (Meooe). The fields are whole or of opposite parities.
  void apply_hop(const SpinorField<P>& out, const SpinorField<P>& in) const;

  /// out = (H B)^dag in
  void apply_hop_dagger(const SpinorField<P>& out, const SpinorField<P>& in) const;

private:
  Product<P> weighted_hop(const SpinorField<P>& in, const std::optional<SpinorField<P>>& scratch) const;

  Hop<P> hop_;
  LocalParts<P> parts_;
  std::optional<FifthDimension> fifth_;
  bool open_;
};

/// The matrix in precision P. For double that is the matrix itself.
template <Precision P>
Dirac<P> in_precision(const Dirac<Double>& dirac) {
  if constexpr (std::same_as<P, Double>) {
    return dirac;
  } else {
    return {dirac, std::nullopt};
  }
}

} // namespace kirac
