#include "solver/strategy.hpp"

namespace kirac {
namespace {

/// The low modes of a domain-wall operator are about 1800 / volume apart, up to a limit on small lattices. For a mass
/// well below that, they are isolated, and CG must find them again whenever its rounding errors have brought them back.
/// The lighter the quark, the longer each search takes: for the lightest, even those of single precision are too many.
Width narrowest_for_light_quarks(const Dirac<Double>& dirac, double tolerance) {
  const auto& fifth = dirac.fifth_dimension();
  const double spacing = 1800 / (static_cast<double>(dirac.lattice().volume()) + 65'000);
  if (!fifth || tolerance >= 1e-8 || std::abs(fifth->mass) >= spacing / 2) {
    return Width::half;
  }
  return std::abs(fifth->mass) >= std::max(spacing / 4, 0.0025) ? Width::single : Width::full;
}

/// In narrower packs than AVX-512's, unpacking 16-bit numbers costs more time than their size saves. On a small 4-d
/// lattice even moderately light quarks show a plateau, so 16 bits would soon give way to double.
Width default_inner(const Dirac<Double>& dirac, double tolerance) {
  const bool large = dirac.fifth_dimension() || dirac.lattice().volume() > 100'000;
  return std::max(large && (on_gpu || lanes == 16) ? Width::half : Width::single,
                  narrowest_for_light_quarks(dirac, tolerance));
}

/// In a low precision, CG must search again for the modes that have stalled BiCGStab in double. Only on the smallest
/// lattices is that brief beside the iterations before the stall.
Width inner_after_double(const Dirac<Double>& dirac) {
  return dirac.lattice().volume() <= 10'000 ? Width::single : Width::full;
}

/// BiCGStab needs a spectrum that keeps to one side of the origin.
Method fastest_method(const Dirac<Double>& dirac) {
  return dirac.fifth_dimension() || dirac.parts().diagonal.twisted() != nullptr ? Method::cg : Method::bicgstab;
}

int stored_reals(const LocalTerm<Double>& term) {
  const auto of = [](const CloverField<Double>& field) { return 2 * static_cast<int>(field.format()); };
  if (const auto* twisted = term.twisted()) {
    return (twisted->clover ? of(*twisted->clover) : 0) + (twisted->scale ? of(*twisted->scale) : 0);
  }
  return term.clover() != nullptr ? of(*term.clover()) : 0;
}

} // namespace

Plan make_plan(const Dirac<Double>& dirac, const SolveOptions& options) {
  Width inner = options.inner.value_or(default_inner(dirac, options.tolerance));
  Plan plan;
  if (options.method.value_or(fastest_method(dirac)) == Method::bicgstab) {
    plan.push_back({Method::bicgstab, inner});
    if (!options.inner && fastest_method(dirac) == Method::bicgstab) {
      plan.push_back(bicgstab_in_double);
      inner = inner_after_double(dirac);
    }
  }
  for (const Width width : {Width::half, Width::single}) {
    if (width >= inner) {
      plan.push_back({Method::cg, width});
    }
  }
  plan.push_back({Method::cg, Width::full});
  return plan;
}

double Strategy::bytes(const Dirac<Double>& dirac, int columns) const {
  return with_precision(inner, [&]<Precision P>(P) {
    const double sites = 1.0 * dirac.lattice().order().packs_per_parity() * lanes; // of one parity
    const double vectors = sites * dirac.shape().ls * columns;
    // Outside the iteration there are seven fields of one parity, and the terms of the slices' norms.
    const double outer = vectors * (7 * SpinorField<Double>::bytes_per_vector + 8);
    const int fields = (method == Method::cg ? 2 : 4) + (inner == Width::full ? 0 : 2);
    const double iteration = vectors * (fields * SpinorField<P>::bytes_per_vector + 24.0 * sizeof(typename P::Real));
    if (inner == Width::full) {
      return outer + iteration;
    }
    const int matrix = directions * static_cast<int>(dirac.hop().links.format()) +
                       stored_reals(dirac.parts().diagonal) + stored_reals(dirac.parts().inverse);
    // The links pass through a gauge field before the iteration's fields are made.
    return outer + 2 * sites * matrix * sizeof(typename P::Word) +
           std::max(iteration, 2 * sites * GaugeField::bytes_per_site);
  });
}

} // namespace kirac
