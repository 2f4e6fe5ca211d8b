#pragma once

#include <kirac/dirac/fifth_term.hpp>
#include <kirac/field/clover_field.hpp>

#include <memory>
#include <variant>

namespace kirac {

/// A matrix that does not leave its 4-d site: a real number, a clover field or a fifth-dimension term.
template <Precision P>
class LocalTerm {
public:
  using Matrix = std::variant<CloverField<P>, FifthTerm<P>>;

  LocalTerm(double factor = 1) : factor_(factor) {}

  LocalTerm(const CloverField<P>& clover) : matrix_(std::make_shared<Matrix>(clover)), adjoint_(matrix_) {}

  LocalTerm(const FifthTerm<P>& fifth)
      : matrix_(std::make_shared<Matrix>(fifth)), adjoint_(std::make_shared<Matrix>(fifth.adjoint())) {}

  /// A copy in this precision.
  template <Precision From>
  explicit LocalTerm(const LocalTerm<From>& other) {
    if (const auto* clover = other.clover()) {
      *this = CloverField<P>(*clover);
    } else if (const auto* fifth = other.fifth()) {
      *this = FifthTerm<P>(*fifth);
    }
    factor_ = other.factor();
  }

  /// The term is this number times its clover field or fifth-dimension term, if it has one.
  double factor() const { return factor_; }

  const CloverField<P>* clover() const { return std::get_if<CloverField<P>>(matrix_.get()); }

  const FifthTerm<P>* fifth() const { return std::get_if<FifthTerm<P>>(matrix_.get()); }

  bool is_number() const { return matrix_ == nullptr; }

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
