#include "io/gauge_formats.hpp"
#include "io/lime.hpp"

#include <ctime>
#include <iomanip>

namespace kirac {
namespace {

[[noreturn]] void refuse_unknown(std::string_view start) {
  using namespace std::string_view_literals;
  for (const auto& [magic, kind] : {std::pair{"\x1f\x8b"sv, "compressed with gzip"},
                                    {"BZh"sv, "compressed with bzip2"},
                                    {"\xfd\x37zXZ"sv, "compressed with xz"},
                                    {"\x28\xb5\x2f\xfd"sv, "compressed with zstd"},
                                    {"\x89HDF"sv, "an HDF5 file"},
                                    {"\x93NUMPY"sv, "a NumPy file"},
                                    {"\xff\xfe"sv, "UTF-16 text"},
                                    {"version https://git-lfs"sv, "a Git LFS pointer"}}) {
    require(!start.starts_with(magic), "it is ", kind, ", not a gauge file");
  }
  require(!start.empty(), "it is empty");
  fail("it is not a NERSC, ILDG, SciDAC, MILC or openQCD gauge file, or its start is truncated or damaged");
}

LoadedGauge read_any(const GaugeInput& input) {
  const std::string start = input.file.bytes(0, 4096);
  if (is_lime(start)) {
    return read_lime_gauge(input);
  }
  if (is_nersc(start)) {
    return read_nersc(input);
  }
  if (is_milc(start)) {
    return read_milc(input);
  }
  if (is_openqcd(start)) {
    return read_openqcd(input);
  }
  refuse_unknown(start);
}

LoadedGauge load(const std::filesystem::path& path, const Ranks& ranks, const ReadOptions& options) {
  ranks.communicator.require_same("the options for reading",
                                  join(options.extents.value_or(Coord{}), ' ', options.ignore_checksum));
  return read_file(path, ranks.communicator, [&](const InputFile& file) { return read_any({file, ranks, options}); });
}

} // namespace

GaugeField GaugeInput::field_for(const Coord& extents, int site_size, std::uint64_t bytes) const {
  check_extents(extents);
  require(options.extents.value_or(extents) == extents, "its lattice is ", extents, ", not ",
          options.extents.value_or(extents));
  const std::uint64_t expected = Box{{}, extents}.volume() * site_size;
  require(bytes == expected, bytes < expected ? "it is truncated" : "it is too long", ": the links of a ", extents,
          " lattice take ", expected, " bytes at ", site_size, " a site, but it has ", bytes);
  return GaugeField(Lattice(extents, ranks), Contents::unset);
}

bool GaugeInput::check_sum(const std::string& computed, const std::string& stated) const {
  require(computed == stated || options.ignore_checksum, "its data are damaged: their checksum is ", computed,
          ", but the file says ", stated);
  return computed == stated;
}

LoadedGauge::LoadedGauge(GaugeField links, std::string format, bool has_right_checksum)
    : links_(std::move(links)), format_(std::move(format)) {
  if (has_right_checksum) {
    verified_.emplace_back("checksum");
  }
}

GaugeMeans LoadedGauge::means() {
  const GaugeMeans measured = means_ ? *means_ : means_.emplace(gauge_means(links_));
  require(std::isfinite(measured.plaquette), "its links are not finite");
  return measured;
}

void LoadedGauge::verify(std::optional<double> plaquette, std::optional<double> link_trace) {
  const auto compare = [&](const char* name, double value, std::optional<double> stated) {
    require(!stated || std::abs(value - *stated) <= stated_tolerance, "its links give a ", name, " of ", value,
            ", but the file says ", stated.value_or(0));
    if (stated && std::ranges::count(verified_, name) == 0) {
      verified_.emplace_back(name);
    }
  };
  compare("plaquette", means().plaquette, plaquette);
  compare("link trace", means().link_trace, link_trace);
}

GaugeFile LoadedGauge::described() { return {links_, format_, means().plaquette, means().link_trace, verified_}; }

GaugeMeans means_to_write(const GaugeField& gauge) {
  const GaugeMeans means = gauge_means(gauge);
  require(std::isfinite(means.plaquette), "the links are not finite");
  return means;
}

std::string date_text() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  return join(std::put_time(gmtime_r(&now, &parts), "%a %b %e %T %Y UTC"));
}

GaugeFile read_gauge_file(const std::filesystem::path& path, const Ranks& ranks, const ReadOptions& options) {
  return load(path, ranks, options).described();
}

GaugeField read_gauge(const std::filesystem::path& path, const Ranks& ranks, const ReadOptions& options) {
  return load(path, ranks, options).links();
}

void require_writable(const std::filesystem::path& path, const Communicator& ranks) {
  naming_file("write", path, [&] { OutputFile(path, ranks).open({0, {{1}}, 1}); });
}

} // namespace kirac
