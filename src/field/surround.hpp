#pragma once

// Links from other ranks, for the kernels that walk along paths.

#include <kirac/field/gauge_field.hpp>

namespace kirac {

/// This rank's links and those one step around its box, corners included, as a periodic field of one process. The box
/// starts at its origin, so the layers below the box are its last ones. Paths that keep within one step of the box
/// along each axis find the right links. Without halos it is the field itself.
class Surround {
public:
  /// Collective.
  explicit Surround(const GaugeField& gauge);

  const GaugeField& links() const { return links_; }

  /// Where this rank's own sites lie in `links()`.
  Box own() const { return {{}, lattice_.order().box().extents}; }

  bool is_copy() const { return lattice_.ranks().has_halos(); }

  /// Collective. Fetches the links along `count` axes, from `first` on, for the layers around the box.
  void refresh(int first, int count) const;

  /// Copies this rank's sites from a field on the lattice of `links()` to one on the split lattice.
  void copy_out(const Storage<double, gauge_chunk>& from, const Storage<double, gauge_chunk>& to) const;

  /// Brings changes to `links()` back to the field that this was made from.
  void keep(const GaugeField& gauge) const;

  /// Collective. Another field like `links()`.
  GaugeField spare() const;

private:
  Lattice lattice_;
  GaugeField links_;
};

/// Collective. A field in which the links that lead forwards out of this rank's box are those that lead into it from
/// below. A step back that wraps around the box then finds the right link.
GaugeField with_entering_links(const GaugeField& gauge);

/// Collective. Undoes that in place, for the links that start on one parity.
void return_entering_links(const GaugeField& gauge, Parity parity);

} // namespace kirac
