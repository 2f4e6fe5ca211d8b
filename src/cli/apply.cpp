#include <kirac/blas/blas.hpp>
#include <kirac/io/npy.hpp>

#include "action.hpp"
#include "files.hpp"

namespace kirac::cli {
namespace {

template <Precision P>
SpinorField<Double> apply_in(const Dirac<P>& dirac, const Apply& arguments, const SpinorField<Double>& input) {
  const SpinorField<P> in = copy_as<P>(input);
  const SpinorField<P> out(in.shape());
  if (arguments.op == "matrix") {
    arguments.dagger ? dirac.apply_dagger(out, in) : dirac.apply(out, in);
  } else if (arguments.op == "hop") {
    arguments.dagger ? dirac.apply_hop_dagger(out, in) : dirac.apply_hop(out, in);
  } else {
    const LocalTerm<P>& term = arguments.op == "diagonal" ? dirac.parts().diagonal : dirac.parts().inverse;
    evaluate(out, (arguments.dagger ? term.adjoint() : term) * in);
  }
  return copy_as<Double>(out);
}

} // namespace

int run(const Apply& arguments) {
  check_output(arguments.output, {arguments.action.gauge.file, arguments.input});
  const Dirac<Double> dirac = make_dirac(arguments.action, load_gauge(arguments.action));
  const SpinorField<Double> input = read_npy(arguments.input, dirac.shape());

  // The operator is linear, so a field of any size can be brought into the range of floats and back.
  const double norm = std::sqrt(norm2(input));
  const int exponent = std::isnormal(norm) ? std::ilogb(norm) : 0;
  scale(std::ldexp(1.0, -exponent), input);
  const SpinorField<Double> output = with_precision(
      arguments.precision, [&]<Precision P>(P) { return apply_in(in_precision<P>(dirac), arguments, input); });
  require(std::isfinite(norm2(output)), "the result overflows ", name(arguments.precision), " precision");
  scale(std::ldexp(1.0, exponent), output);
  write_npy(arguments.output, output);
  return 0;
}

} // namespace kirac::cli
