#include <kirac/io/gauge_file.hpp>

#include "files.hpp"
#include "json.hpp"

namespace kirac::cli {

int run(const Info& arguments) {
  const GaugeFile file =
      read_gauge_file(arguments.gauge.file, to_ranks(arguments.gauge.ranks), read_options(arguments.gauge));
  const Coord extents = file.links.lattice().extents();
  if (arguments.json) {
    JsonObject()
        .add("format", file.format)
        .add("lattice", std::vector{extents.x, extents.y, extents.z, extents.t})
        .add("plaquette", file.plaquette)
        .add("link_trace", file.link_trace)
        .add("verified", file.verified)
        .print();
  } else {
    const std::string list = listed(file.verified);
    std::cout << std::fixed << std::setprecision(12) << "format      " << file.format << "\nlattice     " << extents
              << "\nplaquette   " << file.plaquette << "\nlink trace  " << file.link_trace << "\nverified    "
              << (list.size() > 2 ? list.substr(1, list.size() - 2) : "nothing") << '\n';
  }
  return 0;
}

} // namespace kirac::cli
