#include "solver/reliable_updates.hpp"
#include "support/fixtures.hpp"

namespace kirac::test {
namespace {

/// A CG whose residual is true but never falls. It notes the iterations at which it is restarted.
class Crawl final : public Recurrence {
public:
  Crawl(const Shape& shape, std::vector<int>& starts) : Recurrence(shape), starts_(&starts) {}

  Method method() const override { return Method::cg; }

  double update_drop() const override { return 0.1; }

  void load(const SpinorField<Double>& residual) override {
    Kokkos::deep_copy(control_, Kokkos::subview(controls(), 0));
    if (control_.restart) {
      starts_->push_back(control_.iterations);
    }
    control_.load(control_.scale * control_.scale * norm2(residual));
  }

  void iterate() override {
    control_.advance(control_.norm2, control_.estimate2);
    Kokkos::deep_copy(controls(), Kokkos::View<Control*, Kokkos::HostSpace>(&control_, 1));
  }

  void flush(const SpinorField<Double>& /*x*/) override {}

  void get_direction(const SpinorField<Double>& /*p*/) const override {}

  void set_direction(const SpinorField<Double>& /*p*/) override {}

private:
  std::vector<int>* starts_;
  Control control_;
};

TEST(CrawlingCg, IsRestartedEverLaterAndThenStalls) {
  const Wilson dirac(GaugeField(Lattice({2, 2, 2, 2})), {.mass = 0.1});
  const auto b = random_field(dirac.shape(), 1);
  const SpinorField<Double> x(b.shape());
  const SolveOptions options;
  Course course(x, b, options);
  std::vector<int> starts;
  ReliableUpdates updates(OperatorRef<Double>(dirac, b.shape()), std::make_unique<Crawl>(b.shape(), starts),
                          [](const SpinorField<Double>& residual) { return residual; });
  EXPECT_EQ(updates.solve(x, b, course, false), Outcome::stalled);
  ASSERT_EQ(starts.size(), 3);
  EXPECT_NEAR(starts[1], 3500, 100);
  EXPECT_NEAR(starts[2], 13'000, 200);
  EXPECT_NEAR(course.iterations[0], 40'500, 500);
}

} // namespace
} // namespace kirac::test
