#pragma once

#include <kirac/io/gauge_file.hpp>
#include <kirac/physics/smearing.hpp>

#include "arguments.hpp"

namespace kirac::cli {

inline Coord to_coord(const Extents& extents) { return {extents[0], extents[1], extents[2], extents[3]}; }

inline std::optional<Coord> to_coord(const std::optional<Extents>& extents) {
  return extents ? std::optional(to_coord(*extents)) : std::nullopt;
}

inline Ranks to_ranks(const std::optional<Extents>& grid) { return {.grid = to_coord(grid)}; }

/// Throws at once if a gauge field would not fit, before the time that a huge lattice takes to set up.
Lattice lattice_for_links(const Extents& extents, const Ranks& ranks);

inline ReadOptions read_options(const GaugeArguments& arguments) {
  return {to_coord(arguments.lattice), arguments.ignore_checksum};
}

/// Reads, tiles and smears.
GaugeField load_gauge(const GaugeArguments& arguments);

GaugeField smeared(const GaugeField& gauge, const LinkSmearing& smearing, Smear links);

/// Throws if the output cannot be written, or would replace an input.
void check_output(const std::string& output, std::initializer_list<std::string> inputs);

} // namespace kirac::cli
