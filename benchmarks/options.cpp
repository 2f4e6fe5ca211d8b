#include "options.hpp"

#include <CLI/CLI.hpp>

namespace kirac::bench {

std::optional<int> parse(int argc, char** argv, Options& options) {
  CLI::App app("Times a part of Kirac. Google Benchmark's options, such as --benchmark_out=FILE.json, also apply.");
  const std::map<std::string, Width> widths{{"double", Width::full}, {"single", Width::single}, {"half", Width::half}};
  std::vector<std::string> precisions;
  std::vector<int> extents;
  app.add_option("--lattice", extents, "The extents (default 16x16x16x32)")
      ->delimiter('x')
      ->expected(4)
      ->type_name("XxYxZxT");
  app.add_option("--ranks", options.ranks, "The MPI ranks along each axis")
      ->delimiter('x')
      ->expected(4)
      ->type_name("XxYxZxT");
  app.add_option("--halos", options.halos, "Axes that get halos even with one rank, such as xyzt")
      ->check([](const std::string& axes) {
        return axes.find_first_not_of("xyzt") == std::string::npos ? "" : "the axes are x, y, z and t";
      });
  app.add_option("--ls", options.ls, "Fifth-dimension lengths; 1 for 4-d fields (default 12)")->delimiter(',');
  app.add_option("--columns", options.columns, "Batch sizes of 4-d fields (default 1)")->delimiter(',');
  app.add_option("--links", options.links, "Reals stored for a link in kernel rows (default 12)")
      ->delimiter(',')
      ->check(CLI::IsMember({8, 12, 18}));
  app.add_option("--precision", precisions, "Of a kernel, or of a solve's iteration")
      ->delimiter(',')
      ->check(CLI::IsMember(widths));
  app.add_option("--gauge", options.gauge, "Solves: a field to tile (default: a quenched one, generated)");
  app.add_option("--action", options.action, "Solves: the action (default mobius)")
      ->check(CLI::IsMember({"wilson", "clover", "shamir", "mobius", "zmobius"}));
  app.add_option("--mass", options.mass, "Solves: the quark mass (default: a light one)");
  app.add_option("--mu", options.mu, "Solves: a twisted mass, for Wilson and clover");
  app.add_flag("--open", options.open, "Solves: open boundaries in time, for Wilson and clover");
  app.add_option("--xi0", options.xi0, "Solves: the bare anisotropy");
  app.add_option("--twist", options.twist, "Solves: the angle of the boundary factor along x, in radians");
  app.add_option("--tolerance", options.tolerance, "Solves: the residual to reach (default 1e-10)");
  app.add_option("--solver", options.solver, "Solves: the method")->check(CLI::IsMember({"cg", "bicgstab"}));
  app.add_option("--steps", options.steps, "Solves: time a single iteration, as the mean of this many")
      ->check(CLI::Range(1, 100'000));
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  std::ranges::copy(extents, options.lattice.begin());
  for (const std::string& precision : precisions) {
    options.precisions.push_back(widths.at(precision));
  }
  return std::nullopt;
}

} // namespace kirac::bench
