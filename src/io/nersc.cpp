#include <kirac/io/gauge_file.hpp>

#include <kirac/physics/plaquette.hpp>

#include "io/files.hpp"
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

/// MILC leaves the key out. Programs disagree on the byte order of a name without one, so the checksum decides.
bool is_big_endian(const std::string& floating_point, const FileWords& words, std::optional<unsigned> checksum) {
  const bool stated = floating_point.ends_with("BIG") || floating_point.ends_with("LITTLE");
  require(stated || checksum, "its byte order is unknown: FLOATING_POINT is ", floating_point,
          " and there is no CHECKSUM to decide it");
  const bool big = !floating_point.ends_with("LITTLE");
  if (!checksum) {
    return big;
  }
  const std::uint32_t sum = word_sum(words, big);
  if (sum == *checksum) {
    return big;
  }
  require(!stated && word_sum(words, false) == *checksum, "its data are damaged: their checksum is ", std::hex, sum,
          ", but the header says ", *checksum);
  return false;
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

GaugeFile read_nersc(InputFile& file) {
  const NerscHeader header(file.head(NerscHeader::limit));
  const SiteOrder order(extents_of(header));
  const std::string floating_point = header.text("FLOATING_POINT").value_or("IEEE32BIG");
  const std::string byte_order = floating_point.substr(std::min<std::size_t>(6, floating_point.size()));
  require((floating_point.starts_with("IEEE32") || floating_point.starts_with("IEEE64")) &&
              (byte_order.empty() || byte_order == "BIG" || byte_order == "LITTLE"),
          "its FLOATING_POINT is ", std::quoted(floating_point), ", not IEEE32 or IEEE64 with BIG or LITTLE");
  LinkEncoding encoding{rows_of(header), floating_point.starts_with("IEEE32") ? 4 : 8};

  const std::uint64_t expected = order.volume() * encoding.site_size();
  const std::uint64_t held = file.size() - header.size();
  require(held == expected, held < expected ? "it is truncated" : "it is too long", ": a ", order.extents(),
          " field with ", encoding.rows, " rows of ", floating_point, " takes ", expected, " bytes, but ", held,
          " follow the header");
  const FileWords words = read_words(file, header.size(), expected);
  encoding.big_endian = is_big_endian(floating_point, words, header.hexadecimal("CHECKSUM"));

  const GaugeField links = decode_links(Lattice(order.extents()), words, encoding);
  GaugeFile result{links, "nersc", plaquette(links), link_trace(links)};
  verify(header, "PLAQUETTE", result.plaquette);
  verify(header, "LINK_TRACE", result.link_trace);
  return result;
}

} // namespace

GaugeFile read_gauge_file(const std::filesystem::path& path) {
  InputFile file(path);
  try {
    return read_nersc(file);
  } catch (const Error& error) {
    fail("cannot read ", path, ": ", error.what());
  }
}

void write_nersc(const std::filesystem::path& path, const GaugeField& gauge) {
  OutputFile file(path);
  const double mean_plaquette = plaquette(gauge);
  require(std::isfinite(mean_plaquette), "cannot write ", path, ": the links are not finite");
  const FileWords words = encode_links(gauge);
  std::ostringstream header;
  header.imbue(std::locale::classic());
  header << std::setprecision(15) << "BEGIN_HEADER\nHDR_VERSION = 1.0\nDATATYPE = 4D_SU3_GAUGE_3x3\n";
  for (int mu = 0; mu < 4; ++mu) {
    header << "DIMENSION_" << mu + 1 << " = " << gauge.lattice().extents()[mu] << '\n';
  }
  for (int mu = 0; mu < 4; ++mu) {
    header << "BOUNDARY_" << mu + 1 << " = PERIODIC\n";
  }
  header << "LINK_TRACE = " << link_trace(gauge) << "\nPLAQUETTE = " << mean_plaquette << "\nCHECKSUM = " << std::hex
         << word_sum(words, true) << "\nSEQUENCE_NUMBER = 0\nCREATOR = Kirac " << version
         << "\nFLOATING_POINT = IEEE64BIG\nEND_HEADER\n";
  const std::string text = header.str();
  file.write(std::as_bytes(std::span(text)));
  write_words(file, words);
  file.commit();
}

void require_writable(const std::filesystem::path& path) { const OutputFile trial(path); }

} // namespace kirac
