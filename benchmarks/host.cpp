// What a host application pays: the conversion of its arrays, which lie where kernels run, and a solve through C.

#include "harness.hpp"

#include <kirac.h>

namespace kirac::bench {
namespace {

/// Times `from_host` or `to_host`. The array has the reals of the field, and for a clover term of MILC's is two.
template <class Real, class Field>
Kernel conversion(const Field& field, const Layout& layout, std::int64_t reals, bool imports) {
  const auto array = detail::allocate<Kokkos::View<Real*>>(field.lattice().communicator(), "array", reals);
  const std::span<Real> all(array.data(), array.size());
  const auto parts =
      layout.clover == CloverOrder::milc ? std::vector{all.first(reals / 6), all.subspan(reals / 6)} : std::vector{all};
  const auto run = [=, owner = array](bool in) {
    if (!in) {
      to_host(field, parts, layout);
    } else if constexpr (std::same_as<Field, CloverField<Double>>) {
      clover_from_host(field.lattice(), parts, layout);
    } else {
      from_host(field, parts, layout);
    }
  };
  run(false);
  const std::vector<Real> first = detail::download(array);
  run(true);
  run(false);
  const auto is_close = [](Real a, Real b) { return std::abs(a - b) < 1e-5; };
  require(first.front() != 0 && first.back() != 0 && std::ranges::equal(first, detail::download(array), is_close),
          "wrong result: the round trip");
  return {[=] { run(imports); }, 0, static_cast<double>(reals) * (sizeof(Real) + sizeof(double)), 1, 1};
}

template <class Real>
void add_conversions(const Options& options, const std::string& label, const Layouts& layouts) {
  for (const bool imports : {true, false}) {
    const auto name = [&](const std::string& field) { return join(imports ? "from_" : "to_", label, '/', field); };
    for (const int ls : options.ls) {
      add_kernel(name(join("spinors/ls:", ls)), [=] {
        const Shape shape{make_lattice(options), ls};
        return conversion<Real>(noise<Double>(shape, 1), layouts.spinors, 24 * shape.vectors(), imports);
      });
    }
    add_kernel(name("links"), [=] {
      const GaugeField gauge = random_gauge(options);
      return conversion<Real>(gauge, layouts.links, 72 * gauge.lattice().box().volume(), imports);
    });
    add_kernel(name("clover"), [=] {
      const CloverField<Double> term = clover_term(random_gauge(options), 4, 1, CloverFormat::reals36);
      return conversion<Real>(term, layouts.clover, 72 * term.lattice().box().volume(), imports);
    });
  }
}

void check(kirac_status status) { require(status == KIRAC_SUCCESS, kirac_error_message()); }

/// A clover solve, or with an Ls a Möbius one, by the wall clock. Through C that includes both conversions.
Kernel solve(const Options& options, int ls, bool through_c) {
  const GaugeField gauge = thermalised_gauge(options);
  const double mass = options.mass.value_or(ls > 1 ? 0.01 : mass_from_kappa(0.1342));
  const auto b = noise<Double>({gauge.lattice(), ls}, 1);
  if (!through_c) {
    const auto solver = std::make_shared<DiracSolver>(ls > 1 ? Dirac<Double>(Mobius(gauge, {.mass = mass, .ls = ls}))
                                                             : Clover(gauge, {.mass = mass, .csw = 1.769}));
    const auto run = [=, x = SpinorField<Double>(b.shape())] { solver->solve(x, b); };
    run();
    return {run, 0, 0, 1, 1};
  }
  kirac_runtime* runtime = nullptr;
  kirac_lattice* lattice = nullptr;
  kirac_links* links = nullptr;
  kirac_operator* matrix = nullptr;
  const Coord grid = gauge.lattice().ranks().grid();
  const kirac_ranks ranks{nullptr, {grid.x, grid.y, grid.z, grid.t}, nullptr, nullptr};
  kirac_action action = kirac_default_action;
  action.kind = ls > 1 ? KIRAC_MOBIUS : KIRAC_CLOVER;
  action.mass = mass;
  action.ls = ls;
  action.csw = ls > 1 ? action.csw : 1.769;
  check(kirac_runtime_create(&runtime));
  check(kirac_lattice_create(&lattice, runtime, options.lattice.data(), &ranks));
  check(kirac_links_import(&links, lattice, to_host(gauge).data(), &kirac_c_order.links));
  check(kirac_operator_create(&matrix, links, &action));
  kirac_links_destroy(links);
  kirac_lattice_destroy(lattice);
  kirac_runtime_destroy(runtime);

  const Kokkos::View<double*> source("source", 24 * b.shape().vectors());
  const Kokkos::View<double*> solution("solution", source.size());
  to_host(b, source, layouts::qdp.spinors);
  const auto run = [=, op = std::shared_ptr<kirac_operator>(matrix, kirac_operator_destroy)] {
    check(kirac_solve(op.get(), nullptr, solution.data(), source.data(), &kirac_qdp.spinors, nullptr, nullptr));
  };
  run();
  return {run, 0, 0, 1, 1};
}

} // namespace

void add_rows(const Options& options) {
  for_each_precision(options, [&]<Precision P>(P, const std::string& label) {
    if constexpr (!is_fixed_point<P>) {
      using Real = typename P::Real;
      const std::map<std::string, Layouts> all{{"c_order", {}},
                                               {"qdp", layouts::qdp},
                                               {"milc", layouts::milc},
                                               {"cps", layouts::cps},
                                               {"quda", layouts::quda_native(16 / sizeof(Real))}};
      for (const auto& [name, layouts] : all) {
        add_conversions<Real>(options, join(name, '/', label), layouts);
      }
    }
  });
  for (const int ls : options.ls) {
    for (const bool through_c : {false, true}) {
      add_kernel(join(through_c ? "solve_in_c/" : "solve_in_cxx/", extents(options), "/ls:", ls),
                 [=] { return solve(options, ls, through_c); });
    }
  }
}

} // namespace kirac::bench
