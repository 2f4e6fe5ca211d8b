#pragma once

#include <kirac/core/communicator.hpp>
#include <kirac/core/portability.hpp>
#include <kirac/core/precision.hpp>

#include <complex>
#include <vector>

namespace kirac {

/// The matrix `same_s + shifted_s L` in the fifth dimension, where (L psi)_s = P+ psi_(s-1) + P- psi_(s+1), and psi
/// picks up a factor of minus the quark mass at the walls.
struct Bidiagonal {
  std::vector<std::complex<double>> same;
  std::vector<std::complex<double>> shifted;

  static Bidiagonal identity(int ls) { return {decltype(same)(ls, 1), decltype(same)(ls, 0)}; }
};

/// A matrix in the fifth dimension alone, `numerator * denominator^-1`: dslash5, dslash5inv or their product. It is
/// applied in O(Ls) operations. kirac/dirac/stencil.hpp does so, alone or fused with the hop.
template <Precision P>
class FifthTerm {
public:
  using Real = typename P::Real;

  /// Throws if the denominator is singular or a coefficient is not finite. It is collective over `ranks`.
  FifthTerm(const Bidiagonal& numerator, const Bidiagonal& denominator, double mass,
            const Communicator& ranks = Communicator::self());

  /// A copy in this precision.
  template <Precision From>
  explicit FifthTerm(const FifthTerm<From>& other)
      : FifthTerm(other.numerator_, other.denominator_, other.mass_, other.ranks_) {
    dagger_ = other.dagger_;
  }

  int ls() const { return static_cast<int>(numerator_.same.size()); }

  bool is_complex() const { return complex_; }

  FifthTerm adjoint() const {
    FifthTerm result = *this;
    result.dagger_ = !dagger_;
    return result;
  }

  /// For the kernel: the coefficients of the sweeps, in the order of their steps, for chirality +1 and then -1.
  const Real* steps() const { return steps_.data() + (dagger_ ? steps_.size() / 2 : 0); }

  /// For the kernel: whether the sweep of a chirality (0 or 1) runs from slice 0 upwards.
  bool ascends(int chirality) const { return ascends_.at(chirality) != dagger_; }

private:
  template <Precision>
  friend class FifthTerm;

  Bidiagonal numerator_;
  Bidiagonal denominator_;
  double mass_;
  Communicator ranks_;
  bool dagger_ = false;
  bool complex_ = false;
  std::array<bool, 2> ascends_{};
  Kokkos::View<Real*> steps_;
};

} // namespace kirac
