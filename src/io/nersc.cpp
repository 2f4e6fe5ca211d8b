#include <kirac/io/gauge_file.hpp>

#include <kirac/physics/plaquette.hpp>

#include "io/checksums.hpp"
#include "io/link_records.hpp"
#include "io/nersc_header.hpp"

#include <iomanip>

namespace kirac {
namespace {

template <class T>
T needed(const std::optional<T>& value, const std::string& key) {
  if (!value) {
    fail("the header has no ", key);
  }
  return *value;
}

Coord extents_of(const NerscHeader& header) {
  Coord extents;
  for (int mu = 0; mu < 4; ++mu) {
    const std::string key = join("DIMENSION_", mu + 1);
    extents[mu] = needed(header.integer(key), key);
  }
  return extents;
}

int rows_of(const NerscHeader& header) {
  const std::string type = needed(header.text("DATATYPE"), "DATATYPE");
  require(type == "4D_SU3_GAUGE" || type == "4D_SU3_GAUGE_3X3", "its DATATYPE is ", std::quoted(type),
          ", not 4D_SU3_GAUGE or 4D_SU3_GAUGE_3x3");
  return type == "4D_SU3_GAUGE" ? 2 : 3;
}

/// Returns the checksum.
std::uint32_t read_with_sum(const InputFile& file, std::uint64_t offset, const GaugeField& links,
                            const LinkEncoding& encoding) {
  WordSum sum(encoding.real);
  read_links(file, offset, links, encoding, std::ref(sum));
  return sum.total(links.lattice().communicator());
}

void verify(const NerscHeader& header, const std::string& key, double measured) {
  require(std::isfinite(measured), "its links are not finite");
  // Some programs write ten digits of which seven are right.
  constexpr double tolerance = 1e-6;
  if (const auto stated = header.real(key)) {
    require(std::abs(measured - *stated) <= tolerance, "its links give a ", key, " of ", measured,
            ", but the header says ", *stated);
  }
}

GaugeFile read_nersc(const InputFile& file, const Ranks& ranks) {
  const NerscHeader header(file.bytes(0, NerscHeader::limit));
  const Coord extents = extents_of(header);
  check_extents(extents);
  // MILC leaves the key out.
  const std::string floating_point = header.text("FLOATING_POINT").value_or("IEEE32BIG");
  const std::string byte_order = floating_point.substr(std::min<std::size_t>(6, floating_point.size()));
  require((floating_point.starts_with("IEEE32") || floating_point.starts_with("IEEE64")) &&
              (byte_order.empty() || byte_order == "BIG" || byte_order == "LITTLE"),
          "its FLOATING_POINT is ", std::quoted(floating_point), ", not IEEE32 or IEEE64 with BIG or LITTLE");
  LinkEncoding encoding{rows_of(header), {floating_point.starts_with("IEEE32") ? 4 : 8, byte_order != "LITTLE"}};

  const std::uint64_t expected = Box{{}, extents}.volume() * encoding.site_size();
  const std::uint64_t held = file.size() - header.size();
  require(held == expected, held < expected ? "it is truncated" : "it is too long", ": a ", extents, " field with ",
          encoding.rows, " rows of ", floating_point, " takes ", expected, " bytes, but ", held, " follow the header");
  // Programs disagree on the byte order of a name without one, so the checksum decides.
  const std::optional<unsigned> checksum = header.hexadecimal("CHECKSUM");
  require(checksum || !byte_order.empty(), "its byte order is unknown: FLOATING_POINT is ", floating_point,
          " and there is no CHECKSUM to decide it");
  const GaugeField links{Lattice(extents, ranks)};
  if (const std::uint32_t sum = read_with_sum(file, header.size(), links, encoding); checksum && sum != *checksum) {
    encoding.real.big_endian = false;
    require(byte_order.empty() && read_with_sum(file, header.size(), links, encoding) == *checksum,
            "its data are damaged: their checksum is ", std::hex, sum, ", but the header says ", *checksum);
  }
  GaugeFile result{links, "nersc", plaquette(links), link_trace(links)};
  verify(header, "PLAQUETTE", result.plaquette);
  verify(header, "LINK_TRACE", result.link_trace);
  return result;
}

std::string header_text(const Coord& extents, double trace, double mean_plaquette, std::uint32_t checksum) {
  std::ostringstream header;
  header.imbue(std::locale::classic());
  header << std::setprecision(15) << "BEGIN_HEADER\nHDR_VERSION = 1.0\nDATATYPE = 4D_SU3_GAUGE_3x3\n";
  for (int mu = 0; mu < 4; ++mu) {
    header << "DIMENSION_" << mu + 1 << " = " << extents[mu] << '\n';
  }
  for (int mu = 0; mu < 4; ++mu) {
    header << "BOUNDARY_" << mu + 1 << " = PERIODIC\n";
  }
  header << "LINK_TRACE = " << trace << "\nPLAQUETTE = " << mean_plaquette << "\nCHECKSUM = " << std::hex
         << std::setfill('0') << std::setw(8) << checksum << "\nSEQUENCE_NUMBER = 0\nCREATOR = Kirac " << version
         << "\nFLOATING_POINT = IEEE64BIG\nEND_HEADER\n";
  return header.str();
}

} // namespace

GaugeFile read_gauge_file(const std::filesystem::path& path, const Ranks& ranks) {
  return read_file(path, ranks.communicator, [&](const InputFile& file) { return read_nersc(file, ranks); });
}

void write_nersc(const std::filesystem::path& path, const GaugeField& gauge) {
  const Lattice& lattice = gauge.lattice();
  write_file(path, lattice.communicator(), [&](const OutputFile& file) {
    const double mean_plaquette = plaquette(gauge);
    const double trace = link_trace(gauge);
    require(std::isfinite(mean_plaquette), "the links are not finite");
    WordSum sum({});
    write_links(file, header_text(lattice.extents(), trace, mean_plaquette, 0).size(), gauge, {}, std::ref(sum));
    file.write(0, header_text(lattice.extents(), trace, mean_plaquette, sum.total(lattice.communicator())));
  });
}

void require_writable(const std::filesystem::path& path, const Communicator& ranks) {
  try {
    OutputFile(path, ranks).open({0, {{1}}, 1});
  } catch (const Error& error) {
    fail("cannot write ", path, ": ", error.what());
  }
}

} // namespace kirac
