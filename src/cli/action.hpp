#pragma once

#include <kirac/dirac/dirac.hpp>

#include "arguments.hpp"

namespace kirac::cli {

inline Coord to_coord(const Extents& extents) { return {extents[0], extents[1], extents[2], extents[3]}; }

inline Ranks to_ranks(const std::optional<Extents>& grid) {
  return {.grid = grid ? std::optional(to_coord(*grid)) : std::nullopt};
}

/// Reads the gauge field and makes the matrix. Throws if the action lacks a parameter or gets one that it has no use
/// for.
Dirac<Double> make_dirac(const ActionArguments& arguments);

/// Throws if the output cannot be written, or would replace an input.
void check_output(const std::string& output, std::initializer_list<std::string> inputs);

} // namespace kirac::cli
