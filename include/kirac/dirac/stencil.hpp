#pragma once

#include <kirac/dirac/hop.hpp>
#include <kirac/dirac/local_term.hpp>
#include <kirac/field/spinor_field.hpp>

// Operators are applied by writing them down. With a `Hop` H, a `LocalTerm` T and fields x and y, each of these is one
// kernel for each parity:
//
//     evaluate(out, H * y);                          evaluate(out, T * y);
//     evaluate(out, x - 0.25 * (H.adjoint() * y));   evaluate(out, x + a * (T.adjoint() * y));
//     evaluate(out, x - T * (H * y));                evaluate(out, T * x - H * y);

namespace kirac {

/// `term * hop * field`, not yet computed.
template <Precision P>
struct Product {
  SpinorField<P> field;
  std::optional<Hop<P>> hop;
  LocalTerm<P> term;

  Product(SpinorField<P> x, std::optional<Hop<P>> h = std::nullopt, LocalTerm<P> t = {})
      : field(std::move(x)), hop(std::move(h)), term(std::move(t)) {}

  /// The shape of the result. A hop changes the parity.
  Shape shape() const {
    const auto parity = field.shape().parity;
    return hop && parity ? field.shape().on(opposite(*parity)) : field.shape();
  }
};

/// The sum of up to two products, of which only the first may hop.
template <Precision P>
struct Stencil {
  Product<P> main;
  std::optional<Product<P>> addend;

  Stencil(Product<P> only) : main(std::move(only)) {}

  Stencil(Product<P> first, Product<P> second) : main(std::move(first)), addend(std::move(second)) {
    if (addend->hop) {
      std::swap(main, *addend);
    }
    require(!addend->hop, "a stencil hops once, but both of its terms do");
  }

  /// The term that is not just a number, if there is one.
  const LocalTerm<P>& matrix_term() const { return addend && !addend->term.is_number() ? addend->term : main.term; }

  /// False if both products have a matrix term, which takes two kernels.
  bool is_one_kernel() const { return !addend || addend->term.is_number() || main.term.is_number(); }
};

template <Precision P>
Product<P> operator*(const Hop<P>& hop, const SpinorField<P>& field) {
  return {field, hop};
}

template <Precision P>
Product<P> operator*(const std::type_identity_t<LocalTerm<P>>& term, const SpinorField<P>& field) {
  return {field, std::nullopt, term};
}

template <Precision P>
Product<P> operator*(const std::type_identity_t<LocalTerm<P>>& term, Product<P> product) {
  require(term.is_number() || product.term.is_number(), "a product has one clover or fifth-dimension term, not two");
  product.term = term.is_number() ? product.term.scaled(term.factor()) : term.scaled(product.term.factor());
  return product;
}

template <Precision P>
Stencil<P> operator+(std::type_identity_t<Product<P>> first, Product<P> second) {
  return {std::move(second), std::move(first)};
}

template <Precision P>
Stencil<P> operator-(std::type_identity_t<Product<P>> first, Product<P> second) {
  return {-1.0 * std::move(second), std::move(first)};
}

template <Precision P>
Stencil<P> operator+(std::type_identity_t<Product<P>> first, const SpinorField<P>& second) {
  return {std::move(first), second};
}

template <Precision P>
Stencil<P> operator-(std::type_identity_t<Product<P>> first, const SpinorField<P>& second) {
  return {std::move(first), -1.0 * second};
}

/// Computes a stencil, without waiting for the device. Throws if shapes do not match or if `out` overlaps the field
/// that hops. It may be the same field as one that does not hop.
template <Precision P>
void evaluate(const SpinorField<P>& out, const std::type_identity_t<Stencil<P>>& stencil);

} // namespace kirac
