#include "ranks/split.hpp"

namespace kirac::test {
namespace {

Lattice lattice_of(const Coord& box, const Coord& grid, const Axes& forced) {
  return Lattice({box.x * grid.x, box.y * grid.y, box.z * grid.z, box.t * grid.t},
                 {.grid = grid, .forced_halos = forced});
}

} // namespace

std::vector<Lattice> split_lattices(const Coord& box) {
  const int size = Communicator().size();
  std::vector<Lattice> lattices;
  if (size == 1) {
    for (const unsigned axes : {1U, 2U, 4U, 8U, 6U, 15U}) {
      lattices.push_back(
          lattice_of(box, {1, 1, 1, 1}, {(axes & 1U) != 0, (axes & 2U) != 0, (axes & 4U) != 0, (axes & 8U) != 0}));
    }
    return lattices;
  }
  for (const Coord& grid : fitting_grids({2 * size, 2 * size, 2 * size, 2 * size}, size)) {
    lattices.push_back(lattice_of(box, grid, {}));
  }
  lattices.push_back(lattice_of(box, {1, size, 1, 1}, {true, true, true, true}));
  return lattices;
}

Lattice split_lattice(const Coord& box) {
  const int size = Communicator().size();
  return lattice_of(box, size == 4 ? Coord{2, 1, 1, 2} : Coord{size, 1, 1, 1}, {true, false, false, false});
}

std::string describe(const Lattice& lattice) {
  return join(lattice, " with the halos ", testing::PrintToString(lattice.ranks().halos()));
}

Array own_part(const Array& array, const Lattice& lattice, int length) {
  Array part;
  for (auto vector = array.begin(); vector != array.end(); vector += lattice.volume() * length) {
    for (std::int64_t site = 0; site < lattice.box().volume(); ++site) {
      const auto first = vector + lattice.order().lexicographic(lattice.box().position(site)) * length;
      part.insert(part.end(), first, first + length);
    }
  }
  return part;
}

GaugeField smooth_gauge(const Lattice& lattice) {
  const GaugeField original(whole(lattice));
  Heatbath(8, 1, 0).sweep(original);
  GaugeField gauge(lattice);
  from_host(gauge, own_part(to_host(original), lattice, 9));
  return gauge;
}

} // namespace kirac::test
