#include "ranks/split.hpp"

namespace kirac::test {
namespace {

std::vector<double> correlators(const char* action, const Lattice& lattice, const SolveOptions& options) {
  const Dirac<Double> dirac = make_action(action, smooth_gauge(lattice));
  const Coord last = lattice.extents() - Coord{1, 1, 1, 1};
  const Propagator quark = propagator(dirac, point_source(lattice, last, dirac.fifth_dimension() ? 1 : 4), options);
  std::vector<double> all = pion_correlator(quark);
  if (quark.midpoint) {
    std::ranges::copy(midpoint_correlator(quark), std::back_inserter(all));
  }
  return all;
}

TEST(SplitSolve, CorrelatorsMatchOneRankOnEveryGrid) {
  for (const Lattice& lattice : split_lattices({2, 4, 2, 2})) {
    for (const char* action : {"clover", "mobius"}) {
      EXPECT_THAT(correlators(action, lattice, {.tolerance = 1e-13}),
                  testing::Pointwise(is_within_share(1e-9), correlators(action, whole(lattice), {.tolerance = 1e-13})))
          << action << " on " << describe(lattice);
    }
  }
}

TEST(SplitSolve, EveryMethodAndPrecisionKeepsItsPaceWithAnInterior) {
  const Lattice lattice = split_lattice({12, 4, 4, 4});
  for (const char* action : {"clover", "shamir"}) {
    const auto solved = [&](const Lattice& on, const SolveOptions& options) {
      const Dirac<Double> dirac = make_action(action, smooth_gauge(on));
      const auto b = noise(dirac.shape(action[0] == 'c' ? 5 : 1));
      const SpinorField<Double> x(b.shape());
      const SolveReport report = solve(dirac, x, b, options);
      return std::pair(values(x), report);
    };
    for (const Method method : action[0] == 's' ? std::vector{Method::cg} : std::vector{Method::cg, Method::bicgstab}) {
      for (const Width inner : {Width::half, Width::single, Width::full}) {
        SCOPED_TRACE(join(action, ", ", name(method), ", ", name(inner)));
        const SolveOptions options{.tolerance = 1e-12, .method = method, .inner = inner};
        const auto [x, report] = solved(lattice, options);
        const auto [expected, single] = solved(whole(lattice), options);
        EXPECT_LT(distance(x, own_part(expected, lattice)), 1e-9);
        EXPECT_EQ(report.method, method);
        EXPECT_EQ(report.inner, inner);
        EXPECT_NEAR(report.iterations[0], single.iterations[0], 0.2 * single.iterations[0] + 8);
      }
    }
  }
}

TEST(SplitSolve, MultishiftMatchesOneRank) {
  const auto solution = [](const Lattice& lattice) {
    const Schur schur(make_action("clover", smooth_gauge(lattice)), SchurForm::asymmetric);
    const std::vector x{noise(schur.shape()), noise(schur.shape())};
    multishift_cg(schur, {0.01, 2}, x, noise(schur.shape()), {.tolerance = 1e-12});
    return values(x[1]);
  };
  const Lattice lattice = split_lattice({2, 2, 2, 4});
  EXPECT_LT(distance(solution(lattice), own_part(solution(whole(lattice)), lattice)), 1e-9);
}

TEST(SplitSolve, HeavyQuarksMatchOneRankOnEveryTimeSlice) {
  const auto pion = [](const Lattice& lattice) {
    return pion_correlator(propagator(Wilson(smooth_gauge(lattice), {.mass = 5}), point_source(lattice, {}, 2)));
  };
  const Lattice lattice({2, 2, 2, 48});
  EXPECT_THAT(pion(lattice), testing::Pointwise(is_within_share(1e-6), pion(whole(lattice))));
}

TEST(SplitSolve, SourcesLieWhereTheyAreAskedFor) {
  const Lattice lattice = split_lattice({2, 2, 2, 4});
  const int t = lattice.extents().t - 2;
  EXPECT_EQ(values(wall_source(lattice, t, 2)), own_part(values(wall_source(whole(lattice), t, 2)), lattice));
  EXPECT_EQ(time_slice_norm2(wall_source(lattice, t)), time_slice_norm2(wall_source(whole(lattice), t)));
}

/// Only the last rank meets each fault. All must learn of it, and be able to go on.
class SplitFault : public testing::Test {
protected:
  void TearDown() override { EXPECT_TRUE(solve(Wilson(gauge, {.mass = 0.1}), x, b).converged); }

  Lattice lattice = split_lattice({2, 2, 2, 4});
  GaugeField gauge = smooth_gauge(lattice);
  SpinorField<Double> b = noise({lattice});
  SpinorField<Double> x{b.shape()};
};

TEST_F(SplitFault, InAFieldReachesAllRanks) {
  const GaugeField broken(lattice);
  Array links = to_host(gauge);
  links.back() = is_last_rank() ? unset : links.back();
  from_host(broken, links);
  EXPECT_THAT([&] { Wilson(broken, {.mass = 0.1}); }, refuses("not finite"));
  EXPECT_THAT([&] { inverse(clover_term(broken, 4, 1)); }, refuses("singular or not finite at the site"));
  links.resize(links.size() - (is_last_rank() ? 1 : 0));
  EXPECT_THAT([&] { from_host(broken, links); }, refuses("but the array has"));

  Array source = values(b);
  source[0] = is_last_rank() ? unset : 0;
  EXPECT_THAT([&] { solve(Wilson(gauge, {.mass = 0.1}), x, to_field(b.shape(), source)); }, refuses("not finite"));
}

TEST_F(SplitFault, InAnArgumentReachesAllRanks) {
  const bool last = is_last_rank();
  const Wilson dirac(gauge, {.mass = 0.1});
  EXPECT_THAT([&] { Clover(gauge, {.mass = 0.1, .csw = last ? unset : 1}); }, refuses("nan"));
  EXPECT_THAT([&] { Mobius(gauge, {.mass = 0.1, .ls = last ? 1 : 4}); }, refuses("Ls"));
  EXPECT_THAT([&] { solve(dirac, x, b, {.tolerance = last ? 2 : 1e-8}); }, refuses("tolerance"));
  EXPECT_THAT([&] { solve(dirac, last ? b : x, b); }, refuses("must not share memory"));
  EXPECT_THAT([&] { point_source(lattice, {0, 0, last ? 2 : 0, 0}); }, refuses("source"));
  EXPECT_THAT([&] { SpinorField<Double>({.lattice = lattice, .columns = last ? 0 : 1}); }, refuses("columns"));
}

TEST_F(SplitFault, InACallbackReachesAllRanks) {
  SolveOptions options;
  if (is_last_rank()) {
    options.progress = [](const Progress&) { fail("the time is up"); };
  }
  EXPECT_THAT([&] { solve(Wilson(gauge, {.mass = 0.1}), x, b, options); }, refuses("the time is up"));
  EXPECT_THAT([&] { solve(Wilson(gauge, {.mass = 0.1}), x, b, {.max_iterations = 1}); }, testing::Throws<SolveError>());
}

TEST_F(SplitFault, InAnAllocationReachesAllRanks) {
  const auto allocate = [&](double size) {
    detail::with_memory(lattice.communicator(), "a field", size,
                        [] { is_last_rank() ? throw std::bad_alloc() : void(); });
  };
  EXPECT_THAT([&] { allocate(8); }, refuses("out of memory: a field"));
  EXPECT_THAT([&] { allocate(is_last_rank() ? 1e18 : 8); }, refuses("MB are free"));
}

} // namespace
} // namespace kirac::test
