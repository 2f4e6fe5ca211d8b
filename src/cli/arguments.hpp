#pragma once

// The command line, parsed but not yet checked against any file.

#include <kirac/solver/report.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>

namespace kirac::cli {

using Extents = std::array<int, 4>;

struct ActionArguments {
  std::string gauge;
  std::optional<Extents> tile;
  std::optional<Extents> ranks;
  std::string action;
  std::optional<double> mass;
  std::optional<double> kappa;
  std::optional<double> csw;
  std::optional<double> m5;
  std::optional<int> ls;
  std::optional<double> b;
  std::optional<double> c;
  std::array<double, 4> boundary{1, 1, 1, -1};
};

struct Info {
  std::string file;
  std::optional<Extents> ranks;
  bool json = false;
};

struct Generate {
  Extents lattice{};
  std::optional<Extents> ranks;
  double beta = 0;
  int sweeps = 200;
  std::uint64_t seed = 1;
  std::string output;
};

struct Apply {
  ActionArguments action;
  std::string op;
  bool dagger = false;
  Width precision = Width::full;
  std::string input;
  std::string output;
};

struct Solve {
  ActionArguments action;
  std::string source = "point";
  std::optional<int> columns;
  SolveOptions options;
  std::string output;
  bool json = false;
};

/// The command line asked for help or was wrong, which has been printed.
struct Exit {
  int status;
};

inline constexpr int not_converged = 1;
inline constexpr int bad_input = 2;

using Command = std::variant<Exit, Info, Generate, Apply, Solve>;

Command parse(int argc, char** argv);

// Each returns the exit status, or throws an `Error`.
int run(const Info& arguments);
int run(const Generate& arguments);
int run(const Apply& arguments);
int run(const Solve& arguments);

inline int run(const Exit& exit) { return exit.status; }

} // namespace kirac::cli
