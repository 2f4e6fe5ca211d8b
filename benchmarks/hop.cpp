// The hop on one parity: Wilson if Ls is 1, and otherwise domain wall, alone and within the Möbius operator.

#include "harness.hpp"

namespace kirac::bench {
namespace {

template <Precision P>
Kernel hop(const Options& options, int reals, int ls, int columns) {
  const GaugeField gauge = random_gauge(options);
  const Hop<P> h{LinkField<P>(gauge, static_cast<LinkFormat>(reals))};
  const Shape shape{gauge.lattice(), ls, columns, Parity::odd};
  const auto in = noise<P>(shape.on(Parity::even), 1);
  const SpinorField<P> out(shape);
  evaluate(out, h * in);

  // The adjoint in double, on uncompressed links, must give <H in, H in> back.
  const SpinorField<Double> back(in.shape());
  evaluate(back, Hop<Double>{LinkField<Double>(gauge, LinkFormat::reals18)}.adjoint() * copy_as<Double>(out));
  const double norm = norm2(out);
  require(std::abs(dot(back, in) - norm) < (P::epsilon + 1e-14) * 10 * norm && norm > norm2(in),
          "wrong result: the hop");

  const auto vectors = static_cast<double>(shape.vectors());
  return {[=] { evaluate(out, h * in); }, hop_flops * vectors,
          vectors * (2 * SpinorField<P>::bytes_per_vector + link_bytes<P>(reals) / shape.inner()), columns};
}

/// N^dag N: four hops, each fused with a fifth-dimension term.
template <Precision P>
Kernel mobius_normal(const Options& options, int reals, int ls) {
  const Mobius exact(random_gauge(options), {.mass = 0.01, .ls = ls});
  const SchurForm form = best_schur_form(exact);
  const Schur<P> schur(Dirac<P>(exact, static_cast<LinkFormat>(reals)), form);
  const auto in = noise<P>(schur.shape(), 1);
  const SpinorField<P> middle(in.shape());
  const SpinorField<P> out(in.shape());
  const auto run = [=] {
    schur.apply(middle, in);
    schur.apply_dagger(out, middle);
  };
  run();
  const SpinorField<Double> expected(in.shape());
  Schur(exact, form).apply(expected, copy_as<Double>(in));
  require_close("the Schur operator", middle, expected);
  require(std::abs(dot(in, out) / norm2(middle) - 1.0) < (P::epsilon + 1e-14) * 10, "wrong result: the adjoint");

  const auto vectors = static_cast<double>(in.shape().vectors());
  return {run, 4 * (hop_flops + sweep_flops) * vectors,
          vectors * (10 * SpinorField<P>::bytes_per_vector + 4 * link_bytes<P>(reals) / ls)};
}

} // namespace

void add_rows(const Options& options) {
  for_each_precision(options, [&]<Precision P>(P, const std::string& label) {
    for (const int reals : options.links) {
      for (const int ls : options.ls) {
        const std::string links = join(label, "/links:", reals);
        if (ls > 1) {
          add_kernel(join("domain_wall_hop/", links, "/ls:", ls), [=] { return hop<P>(options, reals, ls, 1); });
          add_kernel(join("mobius_normal/", links, "/ls:", ls), [=] { return mobius_normal<P>(options, reals, ls); });
          continue;
        }
        for (const int columns : options.columns) {
          add_kernel(join("wilson_hop/", links, "/columns:", columns),
                     [=] { return hop<P>(options, reals, 1, columns); });
        }
      }
    }
  });
}

} // namespace kirac::bench
