// Vector updates and reductions on one parity, with KokkosBlas on plain Views of the same size, and STREAM's triad,
// beside them.

#include "harness.hpp"

#include <KokkosBlas1_axpby.hpp>
#include <KokkosBlas1_dot.hpp>

namespace kirac::bench {
namespace {

/// Small enough for y to stay as it is, in size, however long a row runs.
constexpr double small = 1e-6;

template <Precision P>
Kernel own(const Shape& shape, BlasOperation operation) {
  const auto x = noise<P>(shape, 1);
  const auto y = noise<P>(shape, 2);
  const double expected = norm2(y) + dot(x, y).real() + 0.25 * norm2(x);
  const double rounding = (P::epsilon + 1e-14) * 10 * expected;
  require(std::abs(axpy_cg_norm(0.5, x, y).norm2 - expected) < rounding && std::abs(norm2(y) - expected) < rounding,
          "wrong result: axpy_cg_norm, dot or norm2");
  copy(x, y);
  axpy(-2, x, y);
  require(std::abs(dot(x, y).real() + norm2(x)) < rounding, "wrong result: copy or axpy");

  const std::map<BlasOperation, std::function<void()>> runs{
      {BlasOperation::copy, [=] { copy(x, y); }},
      {BlasOperation::axpby, [=] { axpy(small, x, y); }},
      {BlasOperation::norm2, [=] { norm2(x); }},
      {BlasOperation::dot, [=] { dot(x, y); }},
      {BlasOperation::axpy_cg_norm, [=] { axpy_cg_norm(small, x, y); }}};
  const auto vectors = static_cast<double>(shape.vectors());
  return {runs.at(operation), cost<P>(operation).flops * vectors, cost<P>(operation).bytes * vectors, shape.columns};
}

template <Precision P>
Kernel kokkos_blas(const Shape& shape, BlasOperation operation) {
  using Real = typename P::Real;
  const auto x_field = noise<P>(shape, 1);
  const auto y_field = noise<P>(shape, 2);
  const auto flat = [](const SpinorField<P>& field) {
    return Kokkos::View<Real*>(field.values().view().data(), field.values().view().size());
  };
  KokkosBlas::axpy(Real(0.5), flat(x_field), flat(y_field));
  const auto expected = noise<P>(shape, 2);
  axpy(0.5, x_field, expected);
  require_close("KokkosBlas::axpy", y_field, expected);

  const auto reals = 24 * static_cast<double>(shape.vectors());
  if (operation == BlasOperation::axpby) {
    return {[=] { KokkosBlas::axpy(Real(small), flat(x_field), flat(y_field)); }, 2 * reals, 3 * reals * sizeof(Real),
            shape.columns};
  }
  return {[=] { benchmark::DoNotOptimize(KokkosBlas::dot(flat(x_field), flat(y_field))); }, 2 * reals,
          2 * reals * sizeof(Real), shape.columns};
}

using Plain = Kokkos::View<double*>;

void run_triad(const Plain& a, const Plain& b, const Plain& c) {
  Kokkos::parallel_for("triad", a.size(), KOKKOS_LAMBDA(int i) { a(i) = b(i) + 3 * c(i); });
}

/// STREAM's a = b + 3 c, on arrays that no cache holds.
Kernel triad() {
  constexpr std::size_t size = std::size_t{1} << 26U;
  const auto a = detail::allocate<Plain>(Communicator::self(), "a", size);
  const auto b = detail::allocate<Plain>(Communicator::self(), "b", size);
  const auto c = detail::allocate<Plain>(Communicator::self(), "c", size);
  Kokkos::deep_copy(b, 1.0);
  Kokkos::deep_copy(c, 2.0);
  run_triad(a, b, c);
  require(KokkosBlas::dot(a, b) == 7.0 * size, "wrong result: the triad");
  return {[=] { run_triad(a, b, c); }, 2.0 * size, 3.0 * size * sizeof(double)};
}

template <Precision P>
void add_size(const Options& options, const std::string& label, int ls, int columns) {
  const std::string row = join(label, ls > 1 ? "/ls:" : "/columns:", ls * columns);
  const auto shape = [=] { return Shape{make_lattice(options), ls, columns, Parity::odd}; };
  for (const auto& entry : {std::pair{"copy/", BlasOperation::copy}, std::pair{"axpy/", BlasOperation::axpby},
                            std::pair{"norm2/", BlasOperation::norm2}, std::pair{"dot/", BlasOperation::dot},
                            std::pair{"axpy_cg_norm/", BlasOperation::axpy_cg_norm}}) {
    const BlasOperation operation = entry.second;
    add_kernel(entry.first + row, [=] { return own<P>(shape(), operation); });
    if constexpr (!is_fixed_point<P>) {
      if (operation == BlasOperation::axpby || operation == BlasOperation::dot) {
        add_kernel(join("KokkosBlas_", entry.first, row), [=] { return kokkos_blas<P>(shape(), operation); });
      }
    }
  }
}

} // namespace

void add_rows(const Options& options) {
  add_kernel("triad", triad);
  for_each_precision(options, [&]<Precision P>(P, const std::string& label) {
    for (const int ls : options.ls) {
      for (const int columns : ls > 1 ? std::vector{1} : options.columns) {
        add_size<P>(options, label, ls, columns);
      }
    }
  });
}

} // namespace kirac::bench
