#include "arguments.hpp"

#include <kirac/core/config.hpp>

#include <CLI/CLI.hpp>

#include <charconv>

namespace kirac::cli {
namespace {

/// A whole text as one decimal number. CLI11 would take "010" for octal, "" for zero and "-1" for a large seed.
template <class Number>
Number to_number(const std::string& option, const std::string& text) {
  const std::string digits = CLI::detail::trim_copy(text);
  const char* const end = digits.data() + digits.size();
  Number number{};
  const auto [stop, error] = std::from_chars(digits.data() + (digits.starts_with('+') ? 1 : 0), end, number);
  if (error != std::errc() || stop != end || !std::isfinite(static_cast<double>(number))) {
    const char* const kind = std::is_floating_point_v<Number> ? "a finite number"
                             : std::is_signed_v<Number>       ? "a whole number"
                                                              : "a whole number that is not negative";
    throw CLI::ValidationError(option, "'" + text + "' is not " + kind);
  }
  return number;
}

template <class Number, class Target>
CLI::Option* add_number(CLI::App& app, const std::string& name, Target& target, const std::string& help) {
  return app
      .add_option_function<std::string>(
          name, [&target, name](const std::string& text) { target = to_number<Number>(name, text); }, help)
      ->type_name(std::is_floating_point_v<Number> ? "NUMBER" : "N");
}

/// An option with four numbers, such as 8x8x8x16 or 1,1,1,-1.
template <class Number, class Target>
CLI::Option* add_four(CLI::App& app, const std::string& name, Target& target, char separator, const std::string& help) {
  const std::string form = join('X', separator, 'Y', separator, 'Z', separator, 'T');
  const auto assign = [&target, name, separator, form](const std::string& text) {
    const std::vector<std::string> parts = CLI::detail::split(CLI::detail::to_lower(text), separator);
    if (parts.size() != 4 || text.ends_with(separator)) {
      throw CLI::ValidationError(name, "'" + text + "' does not have the form " + form);
    }
    std::array<Number, 4> numbers{};
    std::ranges::transform(parts, numbers.begin(), [&](const auto& part) { return to_number<Number>(name, part); });
    target = numbers;
  };
  return app.add_option_function<std::string>(name, assign, help)->type_name(form);
}

/// An option that names one of some values.
template <class Value, class Target>
void add_choice(CLI::App& app, const std::string& option, Target& target, const std::vector<Value>& values,
                const std::string& help) {
  std::map<std::string, Value> names;
  for (const Value value : values) {
    names[name(value)] = value;
  }
  app.add_option_function<std::string>(
         option, [&target, names](const std::string& text) { target = names.at(text); }, help)
      ->check(CLI::IsMember(names));
}

void add_ranks(CLI::App& app, std::optional<Extents>& ranks) {
  add_four<int>(app, "--ranks", ranks, 'x', "The MPI ranks along each axis (default: the grid with the least surface)");
}

void add_action(CLI::App& app, ActionArguments& a) {
  app.add_option("--gauge", a.gauge, "The gauge field")->required()->type_name("FILE");
  add_four<int>(app, "--tile", a.tile, 'x', "Repeat the field periodically up to this lattice");
  add_ranks(app, a.ranks);
  app.add_option("--action", a.action, "The fermion action")
      ->required()
      ->check(CLI::IsMember({"wilson", "clover", "shamir", "mobius"}));
  CLI::Option* const mass = add_number<double>(app, "--mass", a.mass, "The bare quark mass");
  add_number<double>(app, "--kappa", a.kappa, "Sets the mass to 1 / (2 kappa) - 4")->excludes(mass);
  add_number<double>(app, "--csw", a.csw, "The clover coefficient");
  add_number<double>(app, "--m5", a.m5, "The domain-wall height (default 1.8)");
  add_number<int>(app, "--ls", a.ls, "The length of the fifth dimension");
  add_number<double>(app, "--b", a.b, "The Mobius b (default 1.5)");
  add_number<double>(app, "--c", a.c, "The Mobius c (default 0.5)");
  add_four<double>(app, "--boundary", a.boundary, ',', "The fermions' boundary factors (default 1,1,1,-1)");
}

const std::vector<Width>& widths() {
  static const std::vector all{Width::full, Width::single, Width::half};
  return all;
}

void describe(CLI::App& app, Info& a) {
  app.add_option("file", a.file, "The gauge field")->required()->type_name("FILE");
  add_ranks(app, a.ranks);
  app.add_flag("--json", a.json, "Print one JSON object");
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
  app.add_option("--source", a.source, "At the origin, on t = 0, or one 4-d field (default point)")
      ->type_name("point|wall|FILE.npy");
  add_number<int>(app, "--columns", a.columns, "Solve the first N of the 12 spin-colour sources");
  add_number<double>(app, "--tolerance", a.options.tolerance, "The bound on |b - M x| / |b| (default 1e-10)");
  add_number<int>(app, "--max-iterations", a.options.max_iterations, "For each column (default 100000)");
  add_choice(app, "--solver", a.options.method, std::vector{Method::cg, Method::bicgstab},
             "The method to start with (default: the fastest)");
  add_choice(app, "--inner", a.options.inner, widths(), "The inner precision to start with (default: the fastest)");
  app.add_option("--output", a.output, "Write the propagator")->type_name("FILE.npy");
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
