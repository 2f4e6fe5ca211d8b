#include "io/checksums.hpp"
#include "io/gauge_formats.hpp"
#include "io/link_records.hpp"
#include "io/text.hpp"

#include <iomanip>

namespace kirac {
namespace {

/// The text up to the end of the line END_HEADER.
std::string read_header(const InputFile& file) {
  const std::string start = file.bytes(0, header_limit);
  for (std::size_t line = 0, end = 0; (end = start.find('\n', line)) != std::string::npos; line = end + 1) {
    if (normalised(std::string_view(start).substr(line, end - line)) == "END_HEADER") {
      return start.substr(0, end + 1);
    }
  }
  fail(start.size() < header_limit ? "it is truncated or damaged: " : "", "its header has no END_HEADER line",
       start.size() < header_limit ? "" : " within the limit of 1 MiB");
}

Coord extents_of(const std::string& header) {
  Coord extents;
  for (int mu = 0; mu < 4; ++mu) {
    extents[mu] = *line_entry(header, join("DIMENSION_", mu + 1)).needed().integer();
  }
  return extents;
}

int rows_of(const std::string& header) {
  const std::string type = *line_entry(header, "DATATYPE").needed().text;
  require(type == "4D_SU3_GAUGE" || type == "4D_SU3_GAUGE_3X3", "its DATATYPE is ", std::quoted(type.substr(0, 80)),
          ", not 4D_SU3_GAUGE or 4D_SU3_GAUGE_3x3");
  return type == "4D_SU3_GAUGE" ? 2 : 3;
}

std::string header_text(const Coord& extents, const GaugeMeans& means, const std::string& checksum) {
  std::string header = "BEGIN_HEADER\nHDR_VERSION = 1.0\nDATATYPE = 4D_SU3_GAUGE_3x3\n";
  for (int mu = 0; mu < 4; ++mu) {
    header += join("DIMENSION_", mu + 1, " = ", extents[mu], '\n');
  }
  for (int mu = 0; mu < 4; ++mu) {
    header += join("BOUNDARY_", mu + 1, " = PERIODIC\n");
  }
  return join(header, std::setprecision(15), "LINK_TRACE = ", means.link_trace, "\nPLAQUETTE = ", means.plaquette,
              "\nCHECKSUM = ", checksum, "\nSEQUENCE_NUMBER = 0\nCREATOR = Kirac ", version,
              "\nFLOATING_POINT = IEEE64BIG\nEND_HEADER\n");
}

} // namespace

bool is_nersc(std::string_view start) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  return normalised(start.substr(start.starts_with(byte_order_mark) ? byte_order_mark.size() : 0))
      .starts_with("BEGIN_HEADER");
}

LoadedGauge read_nersc(const GaugeInput& input) {
  const std::string header = read_header(input.file);
  // MILC leaves the key out.
  const std::string floating_point = line_entry(header, "FLOATING_POINT").text.value_or("IEEE32BIG").substr(0, 80);
  const std::string byte_order = floating_point.substr(std::min<std::size_t>(6, floating_point.size()));
  require((floating_point.starts_with("IEEE32") || floating_point.starts_with("IEEE64")) &&
              (byte_order.empty() || byte_order == "BIG" || byte_order == "LITTLE"),
          "its FLOATING_POINT is ", std::quoted(floating_point), ", not IEEE32 or IEEE64 with BIG or LITTLE");
  LinkEncoding encoding{rows_of(header), {floating_point.starts_with("IEEE32") ? 4 : 8, byte_order != "LITTLE"}};
  const std::optional<unsigned> stated = line_entry(header, "CHECKSUM").hexadecimal();
  require(stated || !byte_order.empty(), "its byte order is unknown: FLOATING_POINT is ", floating_point,
          " and there is no CHECKSUM to decide it");
  // Grid and GPT write zeros where they have not computed these.
  const SumPair stated_pair{line_entry(header, "SCIDAC_CHECKSUMA").hexadecimal().value_or(0),
                            line_entry(header, "SCIDAC_CHECKSUMB").hexadecimal().value_or(0)};
  const bool has_pair = stated_pair != SumPair{};

  const GaugeField links = input.field_for(extents_of(header), encoding.site_size(), input.file.size() - header.size());
  const Lattice& lattice = links.lattice();
  const auto read = [&](bool big_endian) {
    encoding.real.big_endian = big_endian;
    WordSum sum(encoding.real);
    ScidacSums pair(lattice);
    read_links(input.file, header.size(), links, encoding, [&](const Records& records) {
      sum(records);
      if (has_pair) {
        pair(records);
      }
    });
    return std::pair(sum.total(lattice.communicator()), pair.total());
  };
  auto sums = read(encoding.real.big_endian);
  // Programs disagree on the byte order of a name without one, so the checksum decides.
  if (byte_order.empty() && sums.first != stated) {
    const auto little = read(false);
    sums = little.first == stated ? little : (input.options.ignore_checksum ? read(true) : sums);
  }
  const bool right_sum = stated && input.check_sum(hexadecimal(sums.first), hexadecimal(*stated));
  const bool right_pair = has_pair && input.check_sum(hexadecimal(sums.second), hexadecimal(stated_pair));
  LoadedGauge result(links, "nersc", right_sum || right_pair);
  result.verify(line_entry(header, "PLAQUETTE").real(), line_entry(header, "LINK_TRACE").real());
  return result;
}

void write_nersc(const std::filesystem::path& path, const GaugeField& gauge) {
  const Lattice& lattice = gauge.lattice();
  write_file(path, lattice.communicator(), [&](const OutputFile& file) {
    const GaugeMeans means = means_to_write(gauge);
    const auto header = [&](std::uint32_t sum) { return header_text(lattice.extents(), means, hexadecimal(sum)); };
    WordSum sum({});
    write_links(file, header(0).size(), gauge, {}, std::ref(sum));
    file.write(0, header(sum.total(lattice.communicator())));
  });
}

} // namespace kirac
