// The inverse of the fifth-dimension term on one parity, alone.

#include "harness.hpp"

namespace kirac::bench {
namespace {

template <Precision P>
Kernel dslash5inv(const Options& options, int ls, std::complex<double> b, std::complex<double> c) {
  constexpr double mass = 0.01;
  constexpr double height = 4 - 1.8;
  const Bidiagonal diagonal{std::vector(ls, height * b + 1.0), std::vector(ls, height * c - 1.0)};
  const LocalTerm<P> inverse = FifthTerm<P>(Bidiagonal::identity(ls), diagonal, mass);
  const auto in = noise<P>({make_lattice(options), ls, 1, Parity::odd}, 1);
  const SpinorField<P> out(in.shape());
  evaluate(out, inverse * in);
  evaluate(out, FifthTerm<P>(diagonal, Bidiagonal::identity(ls), mass) * out);
  require_close("dslash5 of dslash5inv", out, in);

  const auto vectors = static_cast<double>(in.shape().vectors());
  return {[=] { evaluate(out, inverse * in); }, (b.imag() == 0 ? 1 : 4) * sweep_flops * vectors,
          2 * SpinorField<P>::bytes_per_vector * vectors};
}

} // namespace

void add_rows(const Options& options) {
  for_each_precision(options, [&]<Precision P>(P, const std::string& label) {
    for (const int ls : options.ls) {
      const std::string row = join(label, "/ls:", ls);
      add_kernel("shamir_dslash5inv/" + row, [=] { return dslash5inv<P>(options, ls, 1, 0); });
      add_kernel("mobius_dslash5inv/" + row, [=] { return dslash5inv<P>(options, ls, 1.5, 0.5); });
      add_kernel("zmobius_dslash5inv/" + row, [=] { return dslash5inv<P>(options, ls, {1.5, 0.2}, {0.5, 0.2}); });
    }
  });
}

} // namespace kirac::bench
