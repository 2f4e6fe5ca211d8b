#pragma once

#include <kirac/field/accessor.hpp>
#include <kirac/field/shape.hpp>

namespace kirac {

/// A field of `Spins` x `Colours` complex numbers for each site and vector. Like a View it is a handle: copies share
/// the values, and a const handle can be written through. `copy` in kirac/blas/blas.hpp copies and converts values.
template <Precision P, int Spins, int Colours>
class ColourSpinorField {
public:
  using Values = Storage<typename P::Word, spinor_chunk<P>>;
  using Steps = Storage<float, 1>;

  static constexpr int bytes_per_vector = 2 * Spins * Colours * sizeof(typename P::Word) + (is_fixed_point<P> ? 4 : 0);

  /// What a field of this shape takes on each rank.
  static double bytes_for(const Shape& shape) {
    return (shape.parity ? 1.0 : 2.0) * shape.lattice.order().packs_per_parity() * shape.inner() * lanes *
           bytes_per_vector;
  }

  /// A field of zeros. The label shows in Kokkos Tools.
  explicit ColourSpinorField(const Shape& shape, const std::string& label = "kirac::spinor")
      : shape_(shape.checked()),
        values_(lattice().communicator(), label, shape.parity ? 1 : 2, shape.items(), 2 * Spins * Colours) {
    if constexpr (is_fixed_point<P>) {
      steps_ = Steps(lattice().communicator(), label + "::steps", shape.parity ? 1 : 2, shape.items(), 1);
    }
  }

  const Shape& shape() const { return shape_; }

  const Lattice& lattice() const { return shape_.lattice; }

  const Values& values() const { return values_; }

  /// The step of each site and vector. Empty unless the precision is 16-bit.
  const Steps& steps() const { return steps_; }

  Accessor<P, Spins, Colours> accessor() const {
    return {lattice().order(), shape_.inner(), values_.words(), steps_.words()};
  }

  /// The sites of one parity, in the same memory. Throws if the field does not hold them.
  ColourSpinorField operator[](Parity parity) const {
    require(shape_.parity != opposite(parity), "the field (", shape_, ") does not hold the other parity");
    ColourSpinorField part = *this;
    if (!shape_.parity) {
      part.shape_.parity = parity;
      part.values_ = values_[parity];
      part.steps_ = steps_[parity];
    }
    return part;
  }

  /// The memory of a field of one parity, to be used for the parity given.
  ColourSpinorField relabelled(Parity parity) const {
    require(shape_.parity.has_value(), "only a field of one parity can be relabelled");
    ColourSpinorField other = *this;
    other.shape_.parity = parity;
    return other;
  }

  bool overlaps(const ColourSpinorField& other) const {
    const auto& mine = values_.view();
    const auto& theirs = other.values_.view();
    return std::less{}(mine.data(), theirs.data() + theirs.size()) &&
           std::less{}(theirs.data(), mine.data() + mine.size());
  }

  void set_zero() const {
    Kokkos::deep_copy(ExecutionSpace(), values_.view(), typename P::Word{0});
    if constexpr (is_fixed_point<P>) {
      Kokkos::deep_copy(ExecutionSpace(), steps_.view(), 0.0F);
    }
  }

private:
  Shape shape_;
  Values values_;
  Steps steps_;
};

/// A Dirac spinor field: 4-d or 5-d, one column or a batch, whole or of one parity.
template <Precision P = Double>
using SpinorField = ColourSpinorField<P, 4, 3>;

} // namespace kirac
