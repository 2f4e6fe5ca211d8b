#pragma once

#include <kirac/dirac/dirac.hpp>

namespace kirac {

/// Ways to reduce `M psi = b` to a system `N y = f` on one parity. With `M = A + H B` and the Schur complement
/// `S = A - H B A^-1 H B`:
enum class SchurForm : std::uint8_t {
  asymmetric, ///< N = S, and y is psi on that parity
  symmetric,  ///< N = A^-1 S, and y is psi on that parity
  balanced    ///< N = S B^-1, and y is B psi on that parity. It differs from the asymmetric form only for Möbius.
};

/// Positive factors for the rows and the columns of an operator, by which CG improves its condition number at no cost.
/// Each list has one factor for each slice of chirality +1, and then one for each of chirality -1. Empty means all 1.
struct Scaling {
  std::vector<double> rows;
  std::vector<double> columns;
};

/// The even-odd preconditioned operator. It owns work fields, so one object serves one solve at a time.
template <Precision P = Double>
class Schur {
public:
  /// Throws if the form is `balanced` and B is singular.
  Schur(const Dirac<P>& dirac, SchurForm form, Parity parity = Parity::odd, int columns = 1);

  /// Another form of the same system. Like a copy, it shares this one's work fields.
  Schur in_form(SchurForm form) const { return {dirac_, form, other_, own_}; }

  /// The shape of y and f.
  const Shape& shape() const { return shape_; }

  SchurForm form() const { return form_; }

  /// out = N in
  void apply(const SpinorField<P>& out, const SpinorField<P>& in) const { evaluate(out, last_kernel(in, false)); }

  /// out = N^dag in
  void apply_dagger(const SpinorField<P>& out, const SpinorField<P>& in) const { evaluate(out, last_kernel(in, true)); }

  /// Computes f from the whole field b.
  void prepare(const SpinorField<P>& f, const SpinorField<P>& b) const;

  /// Computes the whole field psi from y and b. It may be the same field as b.
  void reconstruct(const SpinorField<P>& psi, const SpinorField<P>& y, const SpinorField<P>& b) const;

  /// Runs all of N or N^dag but its last kernel, which a solver can then fuse with its own updates, unless that has a
  /// twisted term. The stencil holds until the next call on this object.
  Stencil<P> pending(const SpinorField<P>& in, bool dagger) const;

  /// Given `f - N y`, a field that holds `b - M psi` until the next call on this object. That is zero on the other
  /// parity.
  SpinorField<P> full_residual(const SpinorField<P>& residual) const;

  Scaling scaling() const;

  /// A work field of one parity, free between calls.
  const SpinorField<P>& scratch() const { return other_; }

private:
  using OnDemand = std::shared_ptr<std::optional<SpinorField<P>>>;

  Schur(const Dirac<P>& dirac, SchurForm form, const SpinorField<P>& other, OnDemand own);

  Stencil<P> last_kernel(const SpinorField<P>& in, bool dagger) const;
  const SpinorField<P>& own() const;
  Product<P> hop_after(const Hop<P>& hop, const LocalTerm<P>& term, const SpinorField<P>& in) const;

  Dirac<P> dirac_;
  SchurForm form_;
  Parity parity_;
  Shape shape_;
  // N = self - last H (B A^-1) H first, and psi = solution y.
  LocalTerm<P> self_;
  LocalTerm<P> first_;
  LocalTerm<P> last_;
  LocalTerm<P> solution_;
  SpinorField<P> other_;
  OnDemand own_; // not every form needs it
};

} // namespace kirac
