#pragma once

#include <kirac/field/spinor_field.hpp>

namespace kirac {

/// Measures spinor fields of one shape, or their parities, slice by slice. Lists of slices run through the whole
/// lattice's time for each column in turn.
class SliceNorms {
public:
  /// Collective.
  explicit SliceNorms(const Shape& shape);

  /// Collective. The sums of |field|^2.
  std::vector<double> operator()(const SpinorField<Double>& field) const;

private:
  Kokkos::View<double*> terms_;
  Kokkos::View<double*> sums_;
};

/// Collective. Multiplies each slice of each column by its factor.
void scale_slices(const SpinorField<Double>& field, const std::vector<double>& factors);

} // namespace kirac
