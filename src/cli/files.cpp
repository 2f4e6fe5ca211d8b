#include "files.hpp"

namespace kirac::cli {
namespace {

GaugeField read_and_tile(const GaugeArguments& arguments) {
  const Ranks ranks = to_ranks(arguments.ranks);
  if (!arguments.tile) {
    return read_gauge(arguments.file, ranks, read_options(arguments));
  }
  // The period need not fit the rank grid, so each rank reads all of it.
  std::optional<GaugeField> period;
  ranks.communicator.together([&] { period = read_gauge(arguments.file, Ranks::self(), read_options(arguments)); });
  return tile(*period, lattice_for_links(*arguments.tile, ranks));
}

} // namespace

Lattice lattice_for_links(const Extents& extents, const Ranks& ranks) {
  const Coord size = to_coord(extents);
  check_extents(size);
  detail::require_memory(ranks.communicator, join("a gauge field of ", size, " sites"),
                         GaugeField::bytes_per_site * static_cast<double>(Box{{}, size}.volume()) /
                             ranks.communicator.size());
  return Lattice(size, ranks);
}

GaugeField load_gauge(const GaugeArguments& arguments) {
  return smeared(read_and_tile(arguments), arguments.smearing, Smear::all);
}

GaugeField smeared(const GaugeField& gauge, const LinkSmearing& smearing, Smear links) {
  if (smearing.stout) {
    return stout_smeared(gauge, smearing.stout->size, smearing.stout->steps, links);
  }
  return smearing.ape ? ape_smeared(gauge, smearing.ape->size, smearing.ape->steps, links) : gauge;
}

void check_output(const std::string& output, std::initializer_list<std::string> inputs) {
  const Communicator ranks;
  require_writable(output, ranks);
  ranks.together([&] {
    for (const std::string& input : inputs) {
      std::error_code missing;
      require(!std::filesystem::equivalent(output, input, missing), "the output ", std::filesystem::path(output),
              " would replace an input");
    }
  });
}

} // namespace kirac::cli
