// Gauge fields in LIME files: ILDG, SciDAC, or both at once.

#include "io/gauge_formats.hpp"
#include "io/link_records.hpp"
#include "io/scidac.hpp"
#include "io/text.hpp"

#include <iomanip>

namespace kirac {
namespace {

bool is_ildg(const ScidacField& field) { return field.data.type == "ILDG-BINARY-DATA"; }

const ScidacField& gauge_field(const ScidacFile& file) {
  const auto is_gauge = [](const ScidacField& field) {
    return is_ildg(field) || field.site_size() == 72 * field.real_size().value_or(8);
  };
  const auto count = std::ranges::count_if(file.fields, is_gauge);
  require(!file.fields.empty(), "it is a LIME file without data, perhaps truncated");
  require(count > 0, "it is a LIME file with no SU(3) gauge field, perhaps a propagator");
  require(count == 1, "it is ambiguous: it holds ", count, " gauge fields");
  return *std::ranges::find_if(file.fields, is_gauge);
}

/// What the ILDG records say, or else the SciDAC ones.
template <class Value>
std::optional<Value> agreed(const char* name, const std::optional<Value>& ildg, const std::optional<Value>& scidac) {
  if (ildg && scidac && *ildg != *scidac) {
    fail("it is ambiguous: its ILDG record gives ", name, " as ", *ildg, ", and its SciDAC record as ", *scidac);
  }
  return ildg ? ildg : scidac;
}

Coord extents_of(const ScidacFile& file, const ScidacField& field, const ReadOptions& options) {
  std::optional<Coord> ildg;
  if (!field.ildg_format.empty()) {
    const auto extent = [&](const char* tag) { return *xml_entry(field.ildg_format, tag).needed().integer(); };
    ildg = {extent("lx"), extent("ly"), extent("lz"), extent("lt")};
  }
  const std::optional<Coord> stated = agreed("the lattice", ildg, file.extents);
  require(stated || options.extents, "it is a bare ILDG file, which does not state its size: give the lattice's "
                                     "extents (--lattice, or ReadOptions::extents)");
  return stated ? *stated : *options.extents;
}

LinkEncoding encoding_of(const ScidacField& field, const Coord& extents) {
  const std::string kind = xml_entry(field.ildg_format, "field").text.value_or("SU3GAUGE");
  require(kind == "SU3GAUGE", "its field is ", kind.substr(0, 80), ", not su3gauge");
  const int rows = xml_entry(field.ildg_format, "rows").integer().value_or(3);
  require(rows == 2 || rows == 3, "its <rows> are ", rows, ", not 2 or 3");
  const std::optional<int> scidac_size = field.real_size();
  const std::optional<int> bits = agreed("the precision", xml_entry(field.ildg_format, "precision").integer(),
                                         scidac_size ? std::optional(8 * *scidac_size) : std::nullopt);
  require(!bits || bits == 32 || bits == 64, "its <precision> is ", bits.value_or(0), ", not 32 or 64");
  check_extents(extents);
  const bool single = bits ? bits == 32 : field.data.length == std::uint64_t{96} * rows * Box{{}, extents}.volume();
  return {rows, {single ? 4 : 8, true}};
}

/// Programs that measure nothing write a zero.
std::optional<double> unless_zero(const Entry& entry) { return entry.real() == 0.0 ? std::nullopt : entry.real(); }

void verify_measurements(LoadedGauge& result, const ScidacFile& file, const ScidacField& field) {
  result.verify(unless_zero(xml_entry(file.grid_format, "plaquette")),
                unless_zero(xml_entry(file.grid_format, "link_trace")));
  if (const std::string own = before_info(field.user_xml); own.find("<USQCDINFO") != std::string::npos) {
    result.verify(unless_zero(xml_entry(own, "plaq")), unless_zero(xml_entry(own, "linktr")));
  }
  std::optional<double> stated = unless_zero(line_entry(file.xlf_info, "plaquette"));
  // Some versions of CL2QCD give the sum.
  if (stated && std::abs(*stated - result.means().plaquette) > stated_tolerance && std::abs(*stated) > 1) {
    *stated /= 6 * static_cast<double>(result.links().lattice().volume());
  }
  result.verify(stated);
}

} // namespace

LoadedGauge read_lime_gauge(const GaugeInput& input) {
  const ScidacFile file(input.file);
  const ScidacField& field = gauge_field(file);
  const Coord extents = extents_of(file, field, input.options);
  const LinkEncoding encoding = encoding_of(field, extents);
  const GaugeField links = input.field_for(extents, encoding.site_size(), field.data.length);
  ScidacSums sums(links.lattice());
  read_links(
      input.file, field.data.offset, links, encoding,
      field.checksum ? UseRecords(std::ref(sums)) : [](const Records&) {});
  const bool right_checksum =
      field.checksum && input.check_sum(hexadecimal(sums.total()), hexadecimal(*field.checksum));
  LoadedGauge result(links, is_ildg(field) ? "ildg" : "scidac", right_checksum);
  verify_measurements(result, file, field);
  return result;
}

void write_ildg(const std::filesystem::path& path, const GaugeField& gauge) {
  write_file(path, gauge.lattice().communicator(), [&](const OutputFile& file) {
    const GaugeMeans means = means_to_write(gauge);
    const std::string measurements =
        element("usqcdInfo", element("version", "1.0"), element("plaq", std::setprecision(15), means.plaquette),
                element("linktr", std::setprecision(15), means.link_trace), element("info", "Kirac ", version));
    ScidacWriter(file, gauge.lattice(), element("title", "A gauge field written by Kirac"))
        .add(
            {"QDP_D3_ColorMatrix", 1, 18, 4}, measurements,
            [&](std::uint64_t offset, const UseRecords& check) { write_links(file, offset, gauge, {}, check); },
            path.filename().string());
  });
}

} // namespace kirac
