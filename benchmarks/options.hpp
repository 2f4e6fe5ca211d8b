#pragma once

#include <kirac/core/precision.hpp>

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace kirac::bench {

/// What the benchmarks take on the command line. A list gives a row for each of its values.
struct Options {
  std::array<int, 4> lattice{16, 16, 16, 32};
  std::vector<int> ranks; ///< four numbers, or none
  std::string halos;      ///< the letters of the axes that get halos even with one rank
  std::vector<int> ls{12};
  std::vector<int> columns{1};
  std::vector<int> links{12};
  std::vector<Width> precisions; ///< if empty, all for a kernel and the default for a solve

  // For solves.
  std::string gauge;
  std::string action = "mobius";
  std::optional<double> mass;
  double mu = 0;
  double xi0 = 1;
  bool open = false;
  double twist = 0;
  double tolerance = 1e-10;
  std::optional<std::string> solver;
  std::optional<int> steps; ///< if set, only this many iterations are timed
};

/// Returns the exit status if the arguments are wrong or ask for help.
std::optional<int> parse(int argc, char** argv, Options& options);

} // namespace kirac::bench
