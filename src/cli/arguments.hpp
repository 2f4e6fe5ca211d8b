#pragma once

// The command line, parsed but not yet checked against any file.

#include <kirac/solver/report.hpp>

#include <array>
#include <complex>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>

namespace kirac::cli {

using Extents = std::array<int, 4>;

/// A weight or a width, and a number of steps.
struct Smearing {
  double size;
  int steps;
};

struct LinkSmearing {
  std::optional<Smearing> stout;
  std::optional<Smearing> ape;
};

struct GaugeArguments {
  std::string file;
  std::optional<Extents> lattice;
  bool ignore_checksum = false;
  std::optional<Extents> ranks;
  std::optional<Extents> tile;
  LinkSmearing smearing;
};

struct ActionArguments {
  GaugeArguments gauge;
  std::string action;
  std::optional<double> mass;
  std::optional<double> kappa;
  std::optional<double> csw;
  std::optional<double> csw_t;
  std::optional<double> mu;
  std::optional<double> m5;
  std::optional<int> ls;
  std::optional<double> b;
  std::optional<double> c;
  std::vector<std::complex<double>> omega;
  double xi0 = 1;
  double nu = 1;
  std::array<double, 4> boundary{1, 1, 1, -1};
  std::array<double, 4> twist{};
  bool open = false;
  std::optional<double> cf;
};

struct Info {
  GaugeArguments gauge;
  bool json = false;
};

struct Convert {
  GaugeArguments gauge;
  std::string output;
  std::string format;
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

struct SourceArguments {
  std::string kind = "point"; ///< or a file
  std::optional<int> columns;
  Extents origin{};
  std::optional<std::uint64_t> seed;
  std::optional<Smearing> gaussian;
  LinkSmearing smearing;
};

struct Solve {
  ActionArguments action;
  SourceArguments source;
  SolveOptions options;
  bool mesons = false;
  std::vector<std::array<int, 3>> momenta;
  std::string output;
  std::optional<std::string> output_format;
  bool json = false;
};

/// The command line asked for help or was wrong, which has been printed.
struct Exit {
  int status;
};

inline constexpr int not_converged = 1;
inline constexpr int bad_input = 2;

using Command = std::variant<Exit, Info, Convert, Generate, Apply, Solve>;

Command parse(int argc, char** argv);

// Each returns the exit status, or throws an `Error`.
int run(const Info& arguments);
int run(const Convert& arguments);
int run(const Generate& arguments);
int run(const Apply& arguments);
int run(const Solve& arguments);

inline int run(const Exit& exit) { return exit.status; }

} // namespace kirac::cli
