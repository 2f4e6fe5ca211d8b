#include "ranks/split.hpp"

#include <kirac.h>

namespace kirac::test {
namespace {

using testing::HasSubstr;
using Operator = std::unique_ptr<kirac_operator, decltype(&kirac_operator_destroy)>;

void expect_success(kirac_status status) { EXPECT_EQ(status, KIRAC_SUCCESS) << kirac_error_message(); }

void expect_error(kirac_status status, const std::string& cause) {
  EXPECT_EQ(status, KIRAC_ERROR) << cause;
  EXPECT_THAT(kirac_error_message(), HasSubstr(cause));
}

/// That of `make_action`.
kirac_action c_action(const std::string& name) {
  static const ZMobiusParameters slices = zmobius_parameters();
  const std::vector<std::string> kinds{"wilson", "clover", "shamir", "mobius", "zmobius"};
  kirac_action action = kirac_default_action;
  action.kind = static_cast<int>(std::ranges::find(kinds, name) - kinds.begin());
  action.mass = 0.1;
  action.csw = name == "clover" ? 1.2 : action.csw;
  if (action.kind > KIRAC_CLOVER) {
    action.m5 = 1.6;
    action.ls = 4;
  }
  if (name == "zmobius") {
    action.b_s = reinterpret_cast<const double*>(slices.b.data());
    action.c_s = reinterpret_cast<const double*>(slices.c.data());
  }
  return action;
}

class Handles {
public:
  Handles(const GaugeField& gauge, const kirac_ranks* ranks) {
    const Coord size = gauge.lattice().extents();
    kirac_runtime* runtime = nullptr;
    expect_success(kirac_runtime_create(&runtime));
    expect_success(kirac_lattice_create(&lattice, runtime, std::array{size.x, size.y, size.z, size.t}.data(), ranks));
    kirac_runtime_destroy(runtime);
    expect_success(kirac_links_import(&links, lattice, to_host(gauge).data(), &kirac_c_order.links));
  }

  Handles(const Handles&) = delete;
  Handles(Handles&&) = delete;
  Handles& operator=(const Handles&) = delete;
  Handles& operator=(Handles&&) = delete;

  ~Handles() {
    kirac_lattice_destroy(lattice);
    kirac_links_destroy(links);
  }

  Operator make(const kirac_action& action) const {
    kirac_operator* op = nullptr;
    expect_success(kirac_operator_create(&op, links, &action));
    return {op, kirac_operator_destroy};
  }

  kirac_lattice* lattice = nullptr;
  kirac_links* links = nullptr;
};

Array applied(const Operator& op, const Array& in, const kirac_system* system = nullptr, int dagger = 0,
              const kirac_layout& layout = kirac_c_order.spinors) {
  Array out(in.size());
  expect_success(kirac_apply(op.get(), system, dagger, out.data(), in.data(), &layout));
  return out;
}

class CAction : public ActionTest {
protected:
  /// The matrix that a system names, from the definition of M.
  Array reference_system(const kirac_system& system, double divisor, const Array& in) const {
    if (system.matrix == KIRAC_FULL) {
      return combine(1 / divisor, reference_matrix(GetParam(), links, in), 0, in);
    }
    const auto parity = static_cast<Parity>(system.parity);
    const auto part = [&](const Array& all, Parity on) { return to_field(dirac.shape().on(on), all); };
    const Array other = values(dirac.parts().inverse * part(reference_matrix(GetParam(), links, in), opposite(parity)));
    const auto complement = part(reference_matrix(GetParam(), links, combine(1, in, -1, other)), parity);
    return values(system.matrix == KIRAC_SCHUR_SYMMETRIC ? dirac.parts().inverse * complement
                                                         : 1 / divisor * complement);
  }

  Handles handles{to_field(links), nullptr};
};

INSTANTIATE_TEST_SUITE_P(C, CAction, every_action, action_name);

TEST_P(CAction, AppliesAndSolvesEverySystemInBothNormalisations) {
  const std::map<std::string, double> divisors{{"wilson", 4.1}, {"clover", 4.1}, {"shamir", 3.4}, {"mobius", 4.6}};
  for (int kappa = 0; kappa <= (divisors.contains(GetParam()) ? 1 : 0); ++kappa) {
    kirac_action action = c_action(GetParam());
    action.normalisation = kappa;
    const Operator op = handles.make(action);
    const double divisor = kappa == 0 ? 1 : divisors.at(GetParam());
    for (int k = 1; k < 6; ++k) {
      const kirac_system system{k / 2, k % 2, 1};
      SCOPED_TRACE(join("matrix ", system.matrix, ", parity ", system.parity, ", divisor ", divisor));
      const Shape shape = k < 2 ? dirac.shape() : dirac.shape().on(static_cast<Parity>(system.parity));
      const Array b = values(random_field(shape, 2));
      const Array product = applied(op, b, &system);
      EXPECT_LT(distance(product, reference_system(system, divisor, b)), tolerance<Double>);
      EXPECT_LT(std::abs(reference::dot(applied(op, product, &system, 1), b) / reference::dot(product, product) - 1.0),
                1e-13);

      Array x(b.size());
      kirac_report report{};
      expect_success(kirac_solve(op.get(), &system, x.data(), b.data(), &kirac_c_order.spinors, nullptr, &report));
      EXPECT_LE(report.residual, 1e-10);
      EXPECT_NEAR(relative_residual(b, reference_system(system, divisor, x)), report.residual, 1e-14);

      kirac_options options = kirac_default_options;
      options.use_guess = 1;
      expect_success(kirac_solve(op.get(), &system, x.data(), b.data(), &kirac_c_order.spinors, &options, &report));
      EXPECT_EQ(report.iterations, 0);
    }
  }
}

class CInterface : public testing::Test {
protected:
  reference::Gauge links = random_gauge(uneven, 1, 0.4);
  GaugeField gauge = to_field(links);
  Handles handles{gauge, nullptr};
  Array b = values(random_field({gauge.lattice()}, 2));
  Array x = Array(b.size());
};

// MILC hops forwards with 1 + gamma.
TEST_F(CInterface, GivesMilcItsOwnMatrix) {
  kirac_layout layout = kirac_milc.spinors;
  layout.sites = KIRAC_LEXICOGRAPHIC;
  EXPECT_LT(distance(applied(handles.make(c_action("wilson")), b, nullptr, 0, layout),
                     combine(4.1, b, 1, reference::hop(links, antiperiodic_in_time, b, true))),
            tolerance<Double>);
}

TEST_F(CInterface, TakesACopyOfTheHostsCloverTermInItsNormalisation) {
  std::array<std::vector<double>, 2> term{std::vector<double>(std::size_t{12} * links.volume()),
                                          std::vector<double>(std::size_t{60} * links.volume())};
  Layout scaled = layouts::milc.clover;
  scaled.factor = 1 / 4.1;
  to_host(clover_term(gauge, 4.1, 1.2), term, scaled);
  const std::array list{term[0].data(), term[1].data()};
  kirac_action action = c_action("wilson");
  action.kind = KIRAC_CLOVER;
  action.normalisation = KIRAC_KAPPA_NORMALISATION;
  action.clover = static_cast<const void*>(list.data());
  action.clover_layout = &kirac_milc.clover;
  const Operator op = handles.make(action);
  std::ranges::fill(term[0], unset);
  expect_success(kirac_solve(op.get(), nullptr, x.data(), b.data(), &kirac_c_order.spinors, nullptr, nullptr));
  EXPECT_LE(relative_residual(combine(4.1, b, 0, b), reference_matrix("clover", links, x)), 1e-10);
}

TEST_F(CInterface, PassesOnTheVariantsAndSolvesColumnsInDeviceMemory) {
  kirac_action action = c_action("clover");
  action.csw_t = 1.4;
  action.boundary[0][1] = 0.5;
  action.xi0 = 2;
  action.nu = 1.1;
  action.twisted_mass = 0.2;
  action.open = 1;
  action.cf = 0.9;
  const Clover dirac(gauge, {0.1, 1.2, 1.4, 0, {Number(1, 0.5), 1, 1, -1}, {2, 1.1}, 0.2, OpenBoundary{0.9}});
  const auto field = random_field(dirac.shape(3), 3);
  const Kokkos::View<float*> source("source", 24 * field.shape().vectors());
  const Kokkos::View<float*> solution("solution", source.size());
  const auto product = random_field(field.shape(), 4);
  dirac.apply(product, field);
  to_host(product, source, layouts::quda_native(4).spinors);
  const kirac_system system{KIRAC_FULL, 0, 3};
  expect_success(kirac_solve(handles.make(action).get(), &system, solution.data(), source.data(),
                             &kirac_quda_single.spinors, nullptr, nullptr));
  from_host(product, solution, layouts::quda_native(4).spinors);
  EXPECT_LT(distance(values(product), values(field)), tolerance<Single>);
}

TEST_F(CInterface, NamesWhatIsWrongAndGoesOn) {
  const Operator op = handles.make(c_action("wilson"));
  kirac_options options = kirac_default_options;
  kirac_layout layout = kirac_c_order.spinors;
  kirac_system system{};
  kirac_report report{};
  const auto solve = [&] { return kirac_solve(op.get(), &system, x.data(), b.data(), &layout, &options, &report); };
  const auto solve_with = [&](auto& member, auto value) {
    const auto before = std::exchange(member, value);
    const kirac_status status = solve();
    member = before;
    return status;
  };
  expect_error(solve_with(options.tolerance, 1e-17), "but is 1e-17");
  expect_error(solve_with(options.inner, 7), "the inner precision must be between 0 and 2, but is 7");
  expect_error(solve_with(layout.precision, KIRAC_HALF), "not half");
  expect_error(solve_with(layout.basis, -1), "basis must be between 0 and 3, but is -1");
  expect_error(solve_with(system.matrix, 3), "matrix must be between 0 and 2, but is 3");
  expect_error(solve_with(system.columns, -2), "columns must be between 1 and 192, but is -2");
  expect_error(solve_with(b[5], Number(unset)), "the source is not finite");
  expect_error(kirac_solve(op.get(), nullptr, b.data(), b.data(), &layout, nullptr, nullptr), "must not share memory");
  expect_error(kirac_apply(op.get(), nullptr, 0, nullptr, b.data(), &layout), "out is null");
  expect_error(kirac_apply(nullptr, nullptr, 0, x.data(), b.data(), &layout), "op is null");
  EXPECT_THAT(x, testing::Each(Number(0)));

  kirac_operator* none = nullptr;
  const auto create_with = [&](const char* name, auto kirac_action::* member, auto value) {
    kirac_action action = c_action(name);
    action.*member = value;
    return kirac_operator_create(&none, handles.links, &action);
  };
  expect_error(kirac_operator_create(&none, handles.links, &kirac_default_action),
               "the mass must be finite, but is nan");
  expect_error(create_with("wilson", &kirac_action::csw, 1), "the Wilson action has no use for csw");
  expect_error(create_with("mobius", &kirac_action::ls, 1), "Ls must be between 2 and 192, but is 1");
  expect_error(create_with("zmobius", &kirac_action::normalisation, 1), "no use for kappa normalisation");
  expect_error(kirac_links_read(&handles.links, handles.lattice, "absent"), "No such file");
  EXPECT_EQ(none, nullptr);

  EXPECT_EQ(solve_with(options.max_iterations, 3), KIRAC_NOT_CONVERGED);
  EXPECT_THAT(kirac_error_message(), HasSubstr("iteration limit"));
  EXPECT_NEAR(report.residual, relative_residual(b, reference_matrix("wilson", links, x)), 1e-14);
  expect_success(solve());
}

TEST(SplitC, FollowsTheHostsRanksAndSharesErrors) {
  int size = Communicator().size();
  const auto place = [](int rank, int* coordinates, void* context) {
    coordinates[2] = *static_cast<int*>(context) - 1 - rank;
  };
  kirac_ranks ranks{nullptr, {1, 1, size, 1}, place, &size};
#ifdef KIRAC_USE_MPI
  MPI_Comm world = MPI_COMM_WORLD;
  ranks.communicator = size > 1 ? static_cast<const void*>(&world) : nullptr;
#endif
  const Lattice lattice({2, 4, 2 * size, 4}, {.grid = Coord{1, 1, size, 1},
                                              .place = [=](int rank) { return Coord{0, 0, size - 1 - rank, 0}; }});
  const GaugeField gauge = smooth_gauge(lattice);
  Handles handles(gauge, &ranks);
  std::array<int, 4> origin{};
  std::array<int, 4> extents{};
  expect_success(kirac_lattice_box(handles.lattice, origin.data(), extents.data()));
  EXPECT_THAT(origin, testing::ElementsAre(0, 0, lattice.box().origin.z, 0));
  EXPECT_THAT(extents, testing::ElementsAre(2, 4, 2, 4));

  const SharedFolder folder;
  write_ildg(folder / "gauge", gauge);
  kirac_links_destroy(handles.links);
  expect_success(kirac_links_read(&handles.links, handles.lattice, (folder / "gauge").c_str()));
  Array exported(to_host(gauge).size());
  double mean = 0;
  expect_success(kirac_links_export(handles.links, exported.data(), &kirac_c_order.links));
  expect_success(kirac_links_plaquette(handles.links, &mean));
  EXPECT_EQ(exported, to_host(gauge));
  EXPECT_EQ(mean, plaquette(gauge));

  const Operator op = handles.make(c_action("mobius"));
  const Array b = values(noise({lattice, 4}));
  Array x(b.size());
  const auto solve = [&](const void* source) {
    return kirac_solve(op.get(), nullptr, x.data(), source, &kirac_c_order.spinors, nullptr, nullptr);
  };
  expect_error(solve(is_last_rank() ? nullptr : b.data()), "b is null");
  expect_success(solve(b.data()));
  const SpinorField<Double> expected({lattice, 4});
  kirac::solve(make_action("mobius", gauge), expected, noise(expected.shape()));
  EXPECT_EQ(x, values(expected));
}

} // namespace
} // namespace kirac::test
