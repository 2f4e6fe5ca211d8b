#include <kirac/physics/smearing.hpp>

#include <kirac/blas/blas.hpp>
#include <kirac/dirac/stencil.hpp>

namespace kirac {

// The gamma matrices cancel between a hop and its adjoint: in space, Laplacian = -6 - H - H^dag.
void gaussian_smear(const SpinorField<Double>& field, const GaugeField& gauge, double width, int steps,
                    const Boundary& boundary) {
  gauge.lattice().communicator().require_same("the smearing", join("the width ", width, " in ", steps, " steps"));
  require(std::isfinite(width) && width >= 0, "the width must be finite and not negative, but is ", width);
  require(steps >= 1, "Gaussian smearing needs at least one step, not ", steps);
  require_shape("the field", field.shape(), {gauge.lattice(), field.shape().ls, field.shape().columns});
  const Hop<Double> hop{LinkField<Double>(gauge), {boundary[0], boundary[1], boundary[2], 1}, false, {1, 1, 1, 0}};
  const double alpha = width * width / (4.0 * steps);
  SpinorField<Double> from = field;
  SpinorField<Double> to(field.shape(), "kirac::smeared");
  for (int step = 0; step < steps; ++step) {
    evaluate(to, (1 - 6 * alpha) * from - alpha * (hop * from));
    evaluate(to, to - alpha * (hop.adjoint() * from));
    std::swap(from, to);
  }
  if (steps % 2 != 0) {
    copy(from, field);
  }
}

} // namespace kirac
