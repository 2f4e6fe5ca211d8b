#include <kirac/physics/walls.hpp>

#include <kirac/field/slices.hpp>

namespace kirac {
namespace {

/// Returns Ls.
int check_dimensions(const Shape& four, const Shape& five) {
  require(four.ls == 1 && five.ls > 1, "the walls join a 4-d field and a 5-d one, but Ls is ", four.ls, " and ",
          five.ls);
  return five.ls;
}

} // namespace

void import_source(const Dirac<Double>& dirac, const SpinorField<Double>& b, const SpinorField<Double>& eta, int column,
                   const SpinorField<Double>& work) {
  const auto& fifth = dirac.fifth_dimension();
  if (!fifth) {
    fail("only a domain-wall action has walls to put a source on");
  }
  require_shape("the work field", work.shape(), dirac.shape());
  check_dimensions(eta.shape(), work.shape());
  work.set_zero();
  copy_vectors(eta, column, work, 0, 1, Chirality::plus);
  copy_vectors(eta, column, work, fifth->ls() - 1, 1, Chirality::minus);

  const Bidiagonal one = Bidiagonal::identity(fifth->ls());
  const Bidiagonal c{fifth->weight.shifted, one.shifted};
  Bidiagonal diagonal = one;
  for (int s = 0; s < fifth->ls(); ++s) {
    diagonal.same[s] -= fifth->kernel_diagonal * c.same[s];
  }
  const Communicator& ranks = dirac.lattice().communicator();
  const LocalTerm<Double> local = FifthTerm<Double>(diagonal, one, 0, ranks);
  evaluate(b, local * work - FifthTerm<Double>(c, one, 0, ranks) * (dirac.hop() * work));
}

void export_solution(const SpinorField<Double>& q, int column, const SpinorField<Double>& psi) {
  copy_vectors(psi, check_dimensions(q.shape(), psi.shape()) - 1, q, column, 1, Chirality::plus);
  copy_vectors(psi, 0, q, column, 1, Chirality::minus);
}

void export_midpoint(const SpinorField<Double>& p, int column, const SpinorField<Double>& psi) {
  const int ls = check_dimensions(p.shape(), psi.shape());
  copy_vectors(psi, ls / 2 - 1, p, column, 1, Chirality::plus);
  copy_vectors(psi, ls / 2, p, column, 1, Chirality::minus);
}

} // namespace kirac
