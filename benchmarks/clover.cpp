// The clover term and its inverse on one parity, and the clover Schur operator.

#include "harness.hpp"

namespace kirac::bench {
namespace {

constexpr CloverParameters parameters{.mass = 0.1, .csw = 1.2};

template <Precision P>
double clover_bytes(CloverFormat format) {
  return 2.0 * (static_cast<int>(format) * sizeof(typename P::Word) + (is_fixed_point<P> ? sizeof(float) : 0));
}

template <Precision P>
Kernel multiply(const Options& options, int columns, bool inverted) {
  const Dirac<P> dirac = in_precision<P>(Clover(random_gauge(options), parameters));
  const LocalTerm<P> term = inverted ? dirac.parts().inverse : dirac.parts().diagonal;
  const auto in = noise<P>(dirac.shape(columns).on(Parity::odd), 1);
  const SpinorField<P> out(in.shape());
  evaluate(out, dirac.parts().diagonal * in);
  evaluate(out, dirac.parts().inverse * out);
  require_close("the inverse of the clover term", out, in);

  const auto vectors = static_cast<double>(in.shape().vectors());
  return {[=] { evaluate(out, term * in); }, clover_flops * vectors,
          vectors * (2 * SpinorField<P>::bytes_per_vector + clover_bytes<P>(term.clover()->format()) / columns),
          columns};
}

template <Precision P>
Kernel schur(const Options& options, int reals, int columns) {
  const Clover exact(random_gauge(options), parameters);
  const Schur<P> op(Dirac<P>(exact, static_cast<LinkFormat>(reals)), SchurForm::symmetric, Parity::odd, columns);
  const auto in = noise<P>(op.shape(), 1);
  const SpinorField<P> out(in.shape());
  op.apply(out, in);
  const SpinorField<Double> expected(in.shape());
  Schur(exact, SchurForm::asymmetric, Parity::odd, columns).apply(expected, copy_as<Double>(in));
  evaluate(expected, exact.parts().inverse * expected);
  require_close("the Schur operator", out, expected);

  const auto vectors = static_cast<double>(in.shape().vectors());
  const double matrices = 2 * (link_bytes<P>(reals) + clover_bytes<P>(CloverFormat::reals36));
  return {[=] { op.apply(out, in); }, 2 * (hop_flops + clover_flops) * vectors,
          vectors * (5 * SpinorField<P>::bytes_per_vector + matrices / columns), columns};
}

} // namespace

void add_rows(const Options& options) {
  for_each_precision(options, [&]<Precision P>(P, const std::string& label) {
    for (const int columns : options.columns) {
      const std::string row = join(label, "/columns:", columns);
      add_kernel("clover/" + row, [=] { return multiply<P>(options, columns, false); });
      add_kernel("clover_inverse/" + row, [=] { return multiply<P>(options, columns, true); });
      for (const int reals : options.links) {
        add_kernel(join("clover_schur/", row, "/links:", reals), [=] { return schur<P>(options, reals, columns); });
      }
    }
  });
}

} // namespace kirac::bench
