#pragma once

#include <kirac/dirac/fifth_term.hpp>
#include <kirac/field/clover_field.hpp>

#include <memory>
#include <variant>

namespace kirac {

/// `(clover + i twist gamma_5) scale`, where a field that is left out counts as 1 and the two commute. That covers a
/// term with a twisted mass and its inverse.
template <Precision P>
struct TwistedTerm {
  std::optional<CloverField<P>> clover;
  double twist = 0;
  std::optional<CloverField<P>> scale = std::nullopt;
};

/// A matrix that does not leave its 4-d site: a real number, or that times a clover field, a twisted term or a
/// fifth-dimension term.
template <Precision P>
class LocalTerm {
public:
  using Matrix = std::variant<CloverField<P>, TwistedTerm<P>, FifthTerm<P>>;

  LocalTerm(double factor = 1) : factor_(factor) {}

  LocalTerm(const CloverField<P>& clover) : matrix_(std::make_shared<Matrix>(clover)), adjoint_(matrix_) {}

  LocalTerm(const FifthTerm<P>& fifth)
      : matrix_(std::make_shared<Matrix>(fifth)), adjoint_(std::make_shared<Matrix>(fifth.adjoint())) {}

  LocalTerm(const TwistedTerm<P>& term)
      : matrix_(std::make_shared<Matrix>(term)),
        adjoint_(std::make_shared<Matrix>(TwistedTerm<P>{term.clover, -term.twist, term.scale})) {}

  /// A copy in this precision.
  template <Precision From>
  explicit LocalTerm(const LocalTerm<From>& other) {
    if (const auto* clover = other.clover()) {
      *this = CloverField<P>(*clover);
    } else if (const auto* twisted = other.twisted()) {
      *this = TwistedTerm<P>{std::optional<CloverField<P>>(twisted->clover), twisted->twist,
                             std::optional<CloverField<P>>(twisted->scale)};
    } else if (const auto* fifth = other.fifth()) {
      *this = FifthTerm<P>(*fifth);
    }
    factor_ = other.factor();
  }

  /// The term is this number times its matrix, if it has one.
  double factor() const { return factor_; }

  const CloverField<P>* clover() const { return std::get_if<CloverField<P>>(matrix_.get()); }

  const TwistedTerm<P>* twisted() const { return std::get_if<TwistedTerm<P>>(matrix_.get()); }

  const FifthTerm<P>* fifth() const { return std::get_if<FifthTerm<P>>(matrix_.get()); }

  bool is_number() const { return matrix_ == nullptr; }

  /// Whether both are copies of one term.
  friend bool operator==(const LocalTerm&, const LocalTerm&) = default;

  LocalTerm adjoint() const {
    LocalTerm result = *this;
    std::swap(result.matrix_, result.adjoint_);
    return result;
  }

  LocalTerm scaled(double factor) const {
    LocalTerm result = *this;
    result.factor_ *= factor;
    return result;
  }

private:
  double factor_ = 1;
  std::shared_ptr<const Matrix> matrix_;
  std::shared_ptr<const Matrix> adjoint_;
};

} // namespace kirac
