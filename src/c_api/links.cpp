#include <kirac/io/gauge_file.hpp>
#include <kirac/physics/plaquette.hpp>

#include "c_api/calls.hpp"

using namespace kirac;
using namespace kirac::c_api;

kirac_status kirac_links_import(kirac_links** links, const kirac_lattice* lattice, const void* data,
                                const kirac_layout* layout) {
  return create(links, [&] {
    const auto [arrays, order] = describe(given("lattice", lattice).lattice.communicator(), "data", data, layout);
    const GaugeField field(lattice->lattice, Contents::unset);
    from_host(field, arrays, order);
    return kirac_links{lattice->runtime, field};
  });
}

kirac_status kirac_links_read(kirac_links** links, const kirac_lattice* lattice, const char* path) {
  return create(links, [&] {
    const RankGrid& grid = given("lattice", lattice).lattice.ranks();
    grid.communicator().together([&] { given("path", path); });
    const Ranks ranks{grid.communicator(), grid.grid(), [&](int rank) { return grid.place(rank); }};
    return kirac_links{lattice->runtime, read_gauge(path, ranks, {lattice->lattice.extents()})};
  });
}

kirac_status kirac_links_export(const kirac_links* links, void* data, const kirac_layout* layout) {
  return guarded([&] {
    const GaugeField& field = given("links", links).field;
    const auto [arrays, order] = describe(field.lattice().communicator(), "data", data, layout);
    to_host(field, arrays, order);
  });
}

kirac_status kirac_links_plaquette(const kirac_links* links, double* plaquette) {
  return guarded([&] {
    given("links", links).field.lattice().communicator().together([&] { given("plaquette", plaquette); });
    *plaquette = kirac::plaquette(links->field);
  });
}

void kirac_links_destroy(kirac_links* links) { destroy(links); }
