#include <kirac/io/gauge_file.hpp>
#include <kirac/physics/heatbath.hpp>
#include <kirac/physics/plaquette.hpp>

#include "files.hpp"
#include "progress_bar.hpp"

#include <iostream>

namespace kirac::cli {

int run(const Generate& arguments) {
  require(arguments.sweeps >= 0, "--sweeps must not be negative, but is ", arguments.sweeps);
  Heatbath heatbath(arguments.beta, arguments.seed);
  require_writable(arguments.output);
  const GaugeField gauge{lattice_for_links(arguments.lattice, to_ranks(arguments.ranks))};
  {
    ProgressBar bar;
    for (int sweep = 1; sweep <= arguments.sweeps; ++sweep) {
      heatbath.sweep(gauge);
      Kokkos::fence("kirac generate: progress");
      bar.show(static_cast<double>(sweep) / arguments.sweeps, join("sweep ", sweep, " of ", arguments.sweeps));
    }
  }
  write_nersc(arguments.output, gauge);
  std::cout << join("wrote ", arguments.output, ": ", gauge.lattice().extents(), " at beta ", arguments.beta, " after ",
                    arguments.sweeps, " sweeps, plaquette ", plaquette(gauge), '\n');
  return 0;
}

} // namespace kirac::cli
