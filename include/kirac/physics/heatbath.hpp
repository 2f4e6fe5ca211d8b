#pragma once

#include <kirac/field/gauge_field.hpp>

namespace kirac {

/// Generates quenched fields for the Wilson plaquette action. The random numbers of a link depend on the seed, the
/// sweep and its coordinates alone, so a seed gives the same field for every number of threads and every rank grid.
class Heatbath {
public:
  /// Throws unless beta is finite and not negative.
  Heatbath(double beta, std::uint64_t seed, int overrelaxations = 4);

  /// One heatbath pass over all links in three SU(2) subgroups, and then the overrelaxation passes.
  void sweep(const GaugeField& gauge);

private:
  double beta_;
  std::uint64_t seed_;
  int overrelaxations_;
  std::uint32_t sweeps_ = 0;
};

/// One overrelaxation pass, which leaves the action as it is.
void overrelax(const GaugeField& gauge);

} // namespace kirac
