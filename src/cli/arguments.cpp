#include <kirac/core/config.hpp>

#include "options.hpp"

namespace kirac::cli {
namespace {

void add_ranks(CLI::App& app, std::optional<Extents>& ranks) {
  add_four<int>(app, "--ranks", ranks, 'x', "The MPI ranks along each axis (default: the grid with the least surface)");
}

void add_link_smearing(CLI::App& app, const std::string& prefix, LinkSmearing& a, const std::string& links) {
  CLI::Option* const stout = add_smearing(app, prefix + "stout", "RHO", a.stout, "Stout-smear " + links);
  add_smearing(app, prefix + "ape", "ALPHA", a.ape, "APE-smear " + links)->excludes(stout);
}

void add_gauge(CLI::App& app, const std::string& name, GaugeArguments& a) {
  app.add_option(name, a.file, "The gauge field")->required()->type_name("FILE");
  add_four<int>(app, "--lattice", a.lattice, 'x', "Its extents, if the file does not state them");
  app.add_flag("--ignore-checksum", a.ignore_checksum, "Take its links although its checksum is wrong");
  add_ranks(app, a.ranks);
}

void add_changes(CLI::App& app, GaugeArguments& a) {
  add_four<int>(app, "--tile", a.tile, 'x', "Repeat the field periodically up to this lattice");
  add_link_smearing(app, "--", a.smearing, "all links");
}

void add_boundary(CLI::App& app, ActionArguments& a) {
  add_parts(app, "--boundary", "X,Y,Z,T", ',', "The fermions' boundary factors (default 1,1,1,-1); T may be 'open'",
            [&a](std::vector<std::string> parts) {
              a.open = CLI::detail::trim_copy(parts[3]) == "open";
              parts[3] = a.open ? "0" : parts[3];
              a.boundary = to_numbers<double, 4>("--boundary", parts);
            });
  add_four<double>(app, "--twist", a.twist, ',', "Multiplies those factors by exp(i pi twist)");
  add_number<double>(app, "--cf", a.cf, "The coefficient cF of open boundaries (default 1)");
}

void add_action(CLI::App& app, ActionArguments& a) {
  add_gauge(app, "--gauge", a.gauge);
  add_changes(app, a.gauge);
  app.add_option("--action", a.action, "The fermion action")
      ->required()
      ->check(CLI::IsMember({"wilson", "clover", "shamir", "mobius", "zmobius"}));
  CLI::Option* const mass = add_number<double>(app, "--mass", a.mass, "The bare quark mass");
  add_number<double>(app, "--kappa", a.kappa, "Sets the mass to 1 / (2 kappa) - 4")->excludes(mass);
  add_number<double>(app, "--mu", a.mu, "The twisted mass");
  add_number<double>(app, "--csw", a.csw, "The clover coefficient; the planes in space get csw / xi0");
  add_number<double>(app, "--csw-t", a.csw_t, "That of the planes with time (default: csw)");
  add_number<double>(app, "--m5", a.m5, "The domain-wall height (default 1.8)");
  add_number<int>(app, "--ls", a.ls, "The length of the fifth dimension");
  add_number<double>(app, "--b", a.b, "The Mobius b (default 1.5, and 1 for zmobius)");
  add_number<double>(app, "--c", a.c, "The Mobius c (default 0.5, and 0 for zmobius)");
  const auto set_omega = [&a](const std::string& text) {
    for (const std::string& part : CLI::detail::split(text, ',')) {
      a.omega.push_back(to_complex("--omega", part));
    }
  };
  app.add_option_function<std::string>("--omega", set_omega, "The zMobius omega of each slice")
      ->type_name("1.2,0.5+0.1i,...");
  add_number<double>(app, "--xi0", a.xi0, "The bare anisotropy (default 1)");
  add_number<double>(app, "--nu", a.nu, "Spatial hops are multiplied by nu / xi0 (default 1)");
  add_boundary(app, a);
}

void add_source(CLI::App& app, SourceArguments& a) {
  app.add_option("--source", a.kind, "At the origin, on its time slice, or from a file (default point)")
      ->type_name("point|wall|z2|FILE.npy");
  add_number<int>(app, "--columns", a.columns, "Solve the first N of the 12 spin-colour sources");
  add_four<int>(app, "--origin", a.origin, ',', "Where the source is (default 0,0,0,0)");
  add_number<std::uint64_t>(app, "--seed", a.seed, "The seed of a z2 source (default 1)");
  add_smearing(app, "--gaussian", "WIDTH", a.gaussian, "Smear the source");
  add_link_smearing(app, "--source-", a.smearing, "the spatial links that --gaussian uses");
}

const std::vector<Width>& widths() {
  static const std::vector all{Width::full, Width::single, Width::half};
  return all;
}

void describe(CLI::App& app, Info& a) {
  add_gauge(app, "file", a.gauge);
  app.add_flag("--json", a.json, "Print one JSON object");
}

void describe(CLI::App& app, Convert& a) {
  add_gauge(app, "input", a.gauge);
  app.add_option("output", a.output, "The file to write")->required()->type_name("FILE");
  app.add_option("--format", a.format, "Its format")->required()->check(CLI::IsMember({"nersc", "ildg", "milc"}));
  add_changes(app, a.gauge);
}

void describe(CLI::App& app, Generate& a) {
  add_four<int>(app, "--lattice", a.lattice, 'x', "The extents, all even")->required();
  add_ranks(app, a.ranks);
  add_number<double>(app, "--beta", a.beta, "The coupling of the plaquette action")->required();
  add_number<int>(app, "--sweeps", a.sweeps, "Heatbath sweeps from a cold start (default 200)");
  add_number<std::uint64_t>(app, "--seed", a.seed, "The seed of the random numbers (default 1)");
  app.add_option("--output", a.output, "The NERSC file to write")->required()->type_name("FILE");
}

void describe(CLI::App& app, Apply& a) {
  add_action(app, a.action);
  app.add_option("--op", a.op, "The operator")
      ->required()
      ->check(CLI::IsMember({"matrix", "hop", "diagonal", "diagonal-inverse"}));
  app.add_flag("--dagger", a.dagger, "Apply the adjoint");
  add_choice(app, "--precision", a.precision, widths(), "The precision of the operator (default double)");
  app.add_option("--input", a.input, "The field to apply it to")->required()->type_name("FILE.npy");
  app.add_option("--output", a.output, "The result")->required()->type_name("FILE.npy");
}

void describe(CLI::App& app, Solve& a) {
  add_action(app, a.action);
  add_source(app, a.source);
  add_number<double>(app, "--tolerance", a.options.tolerance, "The bound on |b - M x| / |b| (default 1e-10)");
  add_number<double>(app, "--slice-tolerance", a.options.slice_tolerance,
                     "The bound on a time slice's residual, relative to its share of x (default 3e-8; 1 turns it off)");
  add_number<int>(app, "--max-iterations", a.options.max_iterations, "For each column (default 100000)");
  add_choice(app, "--solver", a.options.method, std::vector{Method::cg, Method::bicgstab},
             "The method to start with (default: the fastest)");
  add_choice(app, "--inner", a.options.inner, widths(), "The inner precision to start with (default: the fastest)");
  CLI::Option* const mesons = app.add_flag("--mesons", a.mesons, "Measure all 16 meson channels");
  const auto set_momenta = [&a](const std::vector<std::string>& texts) {
    for (const std::string& text : texts) {
      a.momenta.push_back(to_numbers<int, 3>("--momentum", to_parts("--momentum", text, "X,Y,Z", ',')));
    }
  };
  app.add_option_function<std::vector<std::string>>("--momentum", set_momenta,
                                                    "Theirs, in units of 2 pi / L; may be repeated (default 0,0,0)")
      ->type_name("X,Y,Z")
      ->needs(mesons);
  CLI::Option* const output = app.add_option("--output", a.output, "Write the propagator")->type_name("FILE");
  app.add_option("--output-format", a.output_format,
                 "Default: scidac if FILE ends in .scidac, .lime or .qio, and otherwise npy")
      ->check(CLI::IsMember({"npy", "scidac"}))
      ->needs(output);
  app.add_flag("--json", a.json, "Print one JSON object");
}

template <class Arguments>
void add_command(CLI::App& app, Command& chosen, const std::string& name, const std::string& help) {
  const auto arguments = std::make_shared<Arguments>();
  CLI::App* const command = app.add_subcommand(name, help);
  describe(*command, *arguments);
  command->callback([&chosen, arguments] { chosen = *arguments; });
}

} // namespace

Command parse(int argc, char** argv) {
  CLI::App app("Solves the lattice-QCD Dirac equation.", "kirac");
  app.set_version_flag("--version", std::string("kirac ") + version);
  app.require_subcommand(0, 1);
  Command chosen = Exit{bad_input};
  add_command<Info>(app, chosen, "info", "Check a gauge file and print its plaquette");
  add_command<Convert>(app, chosen, "convert", "Write a gauge field in another format");
  add_command<Generate>(app, chosen, "generate", "Generate a quenched gauge field");
  add_command<Apply>(app, chosen, "apply", "Apply a Dirac operator to a spinor field");
  add_command<Solve>(app, chosen, "solve", "Solve for a quark propagator and print its pion correlator");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return Exit{app.exit(error) == 0 ? 0 : bad_input};
  }
  if (app.get_subcommands().empty()) {
    std::cerr << app.help();
  }
  return chosen;
}

} // namespace kirac::cli
