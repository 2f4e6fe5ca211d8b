#include <kirac/dirac/dirac.hpp>

namespace kirac {
namespace {

template <Precision P>
LocalParts<P> convert_parts(const LocalParts<Double>& parts) {
  const LocalTerm<P> inverse(parts.inverse);
  return {LocalTerm<P>(parts.diagonal), inverse, LocalTerm<P>(parts.weight),
          parts.transfer == parts.inverse ? inverse : LocalTerm<P>(parts.transfer)};
}

} // namespace

template <Precision P>
Dirac<P>::Dirac(Hop<P> hop, LocalParts<P> parts, std::optional<FifthDimension> fifth, bool open)
    : hop_(std::move(hop)), parts_(std::move(parts)), fifth_(std::move(fifth)), open_(open) {
  hop_.check();
}

template <Precision P>
Dirac<P>::Dirac(const Dirac<Double>& other, std::optional<LinkFormat> format)
    : Dirac({LinkField<P>(other.hop().links.expanded(), format), other.hop().boundary, other.hop().dagger,
             other.hop().weights},
            convert_parts<P>(other.parts()), other.fifth_dimension(), other.is_open()) {}

template <Precision P>
Product<P> Dirac<P>::weighted_hop(const SpinorField<P>& in, const std::optional<SpinorField<P>>& scratch) const {
  require_shape("the input", in.shape(), shape(in.shape().columns).on(in.shape().parity));
  if (parts_.weight.is_number()) {
    return parts_.weight * (hop_ * in);
  }
  const SpinorField<P> weighted = scratch ? scratch->relabelled(in.shape().parity.value()) : SpinorField<P>(in.shape());
  evaluate(weighted, parts_.weight * in);
  return hop_ * weighted;
}

template <Precision P>
void Dirac<P>::apply(const SpinorField<P>& out, const SpinorField<P>& in,
                     const std::optional<SpinorField<P>>& scratch) const {
  require_shape("the input", in.shape(), shape(in.shape().columns));
  require_shape("the output", out.shape(), in.shape());
  require(!out.overlaps(in), "the input and the output of a Dirac matrix must not share memory");
  require(!scratch || !(scratch->overlaps(in) || scratch->overlaps(out)),
          "the scratch field of a Dirac matrix must not share memory with its input or output");
  for (const Parity parity : {Parity::even, Parity::odd}) {
    evaluate(out[parity], parts_.diagonal * in[parity] + weighted_hop(in[opposite(parity)], scratch));
  }
}

template <Precision P>
void Dirac<P>::apply_dagger(const SpinorField<P>& out, const SpinorField<P>& in) const {
  require_shape("the input", in.shape(), shape(in.shape().columns));
  evaluate(out, parts_.diagonal.adjoint() * in + parts_.weight.adjoint() * (hop_.adjoint() * in));
}

template <Precision P>
void Dirac<P>::apply_hop(const SpinorField<P>& out, const SpinorField<P>& in) const {
  evaluate(out, weighted_hop(in, std::nullopt));
}

template <Precision P>
void Dirac<P>::apply_hop_dagger(const SpinorField<P>& out, const SpinorField<P>& in) const {
  require_shape("the input", in.shape(), shape(in.shape().columns).on(in.shape().parity));
  evaluate(out, parts_.weight.adjoint() * (hop_.adjoint() * in));
}

template class Dirac<Double>;
template class Dirac<Single>;
template class Dirac<Half>;

} // namespace kirac
