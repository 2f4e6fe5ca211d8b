#include <kirac/dirac/schur.hpp>

namespace kirac {

template <Precision P>
Schur<P>::Schur(const Dirac<P>& dirac, SchurForm form, Parity parity, int columns)
    : Schur(dirac, form, SpinorField<P>(dirac.shape(columns).on(opposite(parity)), "kirac::schur::other"),
            std::make_shared<typename OnDemand::element_type>()) {}

template <Precision P>
Schur<P>::Schur(const Dirac<P>& dirac, SchurForm form, const SpinorField<P>& other, OnDemand own)
    : dirac_(dirac), form_(form), parity_(opposite(other.shape().parity.value())), shape_(other.shape().on(parity_)),
      self_(dirac.parts().diagonal), first_(dirac.parts().weight), other_(other), own_(std::move(own)) {
  if (form == SchurForm::symmetric) {
    self_ = 1;
    last_ = dirac.parts().inverse;
  } else if (const auto& fifth = dirac.fifth_dimension(); form == SchurForm::balanced && fifth && !first_.is_number()) {
    self_ = FifthTerm<P>(fifth->diagonal, fifth->weight, fifth->mass, dirac.lattice().communicator());
    solution_ =
        FifthTerm<P>(Bidiagonal::identity(fifth->ls()), fifth->weight, fifth->mass, dirac.lattice().communicator());
    first_ = 1;
  }
}

template <Precision P>
const SpinorField<P>& Schur<P>::own() const {
  std::optional<SpinorField<P>>& field = *own_;
  return field ? *field : field.emplace(shape_, "kirac::schur::own");
}

template <Precision P>
Product<P> Schur<P>::hop_after(const Hop<P>& hop, const LocalTerm<P>& term, const SpinorField<P>& in) const {
  if (term.is_number()) {
    return term * (hop * in);
  }
  evaluate(own(), term * in);
  return hop * own();
}

template <Precision P>
Stencil<P> Schur<P>::pending(const SpinorField<P>& in, bool dagger) const {
  Stencil<P> stencil = last_kernel(in, dagger);
  if (stencil.matrix_term().twisted() == nullptr) {
    return stencil;
  }
  evaluate(own(), stencil);
  return Product<P>(own());
}

template <Precision P>
Stencil<P> Schur<P>::last_kernel(const SpinorField<P>& in, bool dagger) const {
  require_shape("the input", in.shape(), shape_);
  const auto turned = [=](const auto& term) { return dagger ? term.adjoint() : term; };
  const Hop<P> hop = turned(dirac_.hop());
  evaluate(other_, turned(dirac_.parts().transfer) * hop_after(hop, turned(dagger ? last_ : first_), in));
  Stencil<P> stencil = turned(self_) * in - turned(dagger ? first_ : last_) * (hop * other_);
  if (!stencil.is_one_kernel()) {
    evaluate(own(), turned(self_) * in);
    stencil.addend = own();
  }
  return stencil;
}

template <Precision P>
void Schur<P>::prepare(const SpinorField<P>& f, const SpinorField<P>& b) const {
  require_shape("the source", b.shape(), shape_.on(std::nullopt));
  evaluate(other_, dirac_.parts().transfer * b[opposite(parity_)]);
  evaluate(f, last_ * b[parity_] - last_ * (dirac_.hop() * other_));
}

template <Precision P>
void Schur<P>::reconstruct(const SpinorField<P>& psi, const SpinorField<P>& y, const SpinorField<P>& b) const {
  require_shape("the source", b.shape(), shape_.on(std::nullopt));
  require_shape("the solution", psi.shape(), b.shape());
  const Parity other = opposite(parity_);
  require_shape("the Schur solution", y.shape(), shape_);
  require(!y.overlaps(psi[other]), "the Schur solution must not share memory with the solution's other parity");
  evaluate(other_, b[other] - hop_after(dirac_.hop(), first_, y));
  evaluate(psi[other], dirac_.parts().inverse * other_);
  evaluate(psi[parity_], solution_ * y);
}

template <Precision P>
SpinorField<P> Schur<P>::full_residual(const SpinorField<P>& residual) const {
  if (form_ != SchurForm::symmetric) {
    return residual;
  }
  SpinorField<P> result = other_.relabelled(parity_);
  evaluate(result, dirac_.parts().diagonal * residual);
  return result;
}

// The smallest singular values of a domain-wall operator belong to modes that are bound to the walls. Scaling up the
// slices where they live raises those values more than the largest. The profile is a measured compromise for Shamir,
// Möbius and zMöbius.
template <Precision P>
Scaling Schur<P>::scaling() const {
  const auto& fifth = dirac_.fifth_dimension();
  if (!fifth || form_ != SchurForm::balanced) {
    return {};
  }
  constexpr double height = 0.35;
  constexpr double decay = 0.8;
  const int ls = fifth->ls();
  std::vector<double> from_first(ls);
  for (int s = 0; s < ls; ++s) {
    from_first[s] = 1 + height * std::pow(decay, s);
  }
  Scaling scaling{from_first, {from_first.rbegin(), from_first.rend()}};
  scaling.rows.insert(scaling.rows.end(), from_first.rbegin(), from_first.rend());
  scaling.columns.insert(scaling.columns.end(), from_first.begin(), from_first.end());
  return scaling;
}

template class Schur<Double>;
template class Schur<Single>;
template class Schur<Half>;

} // namespace kirac
