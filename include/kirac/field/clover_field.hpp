#pragma once

#include <kirac/field/link_field.hpp>

namespace kirac {

/// The reals stored for each of a site's two Hermitian 6x6 chiral blocks. A clover term has the form
/// [d + X, Y^dag; Y, d - X] in spin, so 28 reals fix it. Its inverse needs all 36.
enum class CloverFormat : std::uint8_t { reals36 = 36, reals28 = 28 };

/// A site-diagonal Hermitian matrix that commutes with gamma_5: a clover term or its inverse. In 16-bit each chiral
/// block has a step of its own. kirac/dirac/clover_term.hpp makes such fields, and copies share the values.
template <Precision P>
class CloverField {
public:
  using Values = Storage<typename P::Word, link_chunk<P>>;
  using Steps = Storage<float, 1>;

  /// A field of zeros.
  CloverField(const Lattice& lattice, CloverFormat format);

  /// A copy in this precision.
  template <Precision From>
    requires(!std::same_as<From, P>)
  explicit CloverField(const CloverField<From>& other);

  const Lattice& lattice() const { return lattice_; }

  CloverFormat format() const { return format_; }

  const Values& values() const { return values_; }

  const Steps& steps() const { return steps_; }

  /// The Hasenbusch shift, which is added to the diagonal whenever a block is loaded.
  double rho() const { return rho_; }

  /// This matrix plus `rho`, in the same memory.
  CloverField shifted(double rho) const;

private:
  Lattice lattice_;
  CloverFormat format_;
  double rho_ = 0;
  Values values_;
  Steps steps_;
};

} // namespace kirac
