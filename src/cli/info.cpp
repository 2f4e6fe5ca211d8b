#include <kirac/io/gauge_file.hpp>

#include "action.hpp"
#include "json.hpp"

namespace kirac::cli {

int run(const Info& arguments) {
  const GaugeFile file = read_gauge_file(arguments.file, to_ranks(arguments.ranks));
  const Coord extents = file.links.lattice().extents();
  if (arguments.json) {
    JsonObject()
        .add("format", file.format.c_str())
        .add("lattice", std::vector{extents.x, extents.y, extents.z, extents.t})
        .add("plaquette", file.plaquette)
        .add("link_trace", file.link_trace)
        .print();
  } else {
    std::cout << std::fixed << std::setprecision(12) << "format      " << file.format << "\nlattice     " << extents
              << "\nplaquette   " << file.plaquette << "\nlink trace  " << file.link_trace << '\n';
  }
  return 0;
}

} // namespace kirac::cli
