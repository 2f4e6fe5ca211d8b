// An operator of your own under Kirac's mixed-precision CG: the Wilson matrix with a complex mass.

#include <kirac/kirac.hpp>

#include <iostream>

namespace {

/// Any type with these two functions is a `kirac::LinearOperator`.
template <kirac::Precision P>
struct Shifted {
  kirac::Dirac<P> matrix;
  std::complex<double> shift;

  void apply(const kirac::SpinorField<P>& out, const kirac::SpinorField<P>& in) const {
    matrix.apply(out, in);
    kirac::axpy(shift, in, out);
  }

  void apply_dagger(const kirac::SpinorField<P>& out, const kirac::SpinorField<P>& in) const {
    matrix.apply_dagger(out, in);
    kirac::axpy(std::conj(shift), in, out);
  }
};

} // namespace

int main(int argc, char** argv) {
  const kirac::Runtime runtime;
  try {
    const kirac::Wilson wilson(kirac::read_gauge(argc > 1 ? argv[1] : "field.nersc"), {.mass = 0.1});
    const Shifted<kirac::Double> exact{wilson, {0, 0.2}};
    const Shifted<kirac::Single> fast{kirac::in_precision<kirac::Single>(wilson), exact.shift};

    const auto b = kirac::point_source(wilson.lattice(), {0, 0, 0, 0}, 1);
    const kirac::SpinorField<> x(b.shape());
    const kirac::SolveReport report = kirac::krylov_solve<kirac::Single>(exact, fast, x, b, {.tolerance = 1e-12});
    std::cout << report.iterations[0] << " iterations to a residual of " << report.worst_residual() << '\n';
  } catch (const kirac::Error& error) { // which a solve that misses its tolerance throws too
    std::cerr << error.what() << '\n';
    return 1;
  }
}
