#include "files.hpp"

#include <iostream>

namespace kirac::cli {

int run(const Convert& arguments) {
  check_output(arguments.output, {arguments.gauge.file});
  const GaugeField gauge = load_gauge(arguments.gauge);
  const bool milc = arguments.format == "milc";
  (milc ? write_milc : (arguments.format == "ildg" ? write_ildg : write_nersc))(arguments.output, gauge);
  std::cout << "wrote " << arguments.output << ": " << gauge.lattice().extents() << " as " << arguments.format << " in "
            << (milc ? "single" : "double") << " precision\n";
  return 0;
}

} // namespace kirac::cli
