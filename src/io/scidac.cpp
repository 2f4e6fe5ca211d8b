#include "io/scidac.hpp"

#include "io/gauge_formats.hpp"
#include "io/text.hpp"

#include <map>
#include <utility>

namespace kirac {
namespace {

constexpr const char* declaration = R"(<?xml version="1.0" encoding="UTF-8"?>)";

std::optional<Coord> stated_extents(const std::string& file_xml) {
  require(xml_entry(file_xml, "volfmt").integer().value_or(0) == 0,
          "it is one part of a SciDAC field that is spread over several files; save it as a single file");
  const std::optional<std::string> text = xml_entry(file_xml, "dims").text;
  if (!text) {
    return std::nullopt;
  }
  std::istringstream numbers(*text);
  Coord extents;
  numbers >> extents.x >> extents.y >> extents.z >> extents.t;
  require(!numbers.fail() && numbers.eof(), "its <dims> are not four numbers: ", text->substr(0, 80));
  return extents;
}

SumPair stated_checksum(const std::string& xml) {
  return {*xml_entry(xml, "suma").needed().hexadecimal(), *xml_entry(xml, "sumb").needed().hexadecimal()};
}

std::string ildg_format(const Coord& extents) {
  return join(declaration,
              R"(<ildgFormat xmlns="http://www.lqcd.org/ildg" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance")",
              R"( xsi:schemaLocation="http://www.lqcd.org/ildg/filefmt.xsd">)", element("version", "1.0"),
              element("field", "su3gauge"), element("precision", 64), element("lx", extents.x),
              element("ly", extents.y), element("lz", extents.z), element("lt", extents.t), "</ildgFormat>");
}

} // namespace

std::optional<std::int64_t> ScidacField::site_size() const {
  const std::optional<int> size = xml_entry(description, "typesize").integer();
  return size ? std::optional(std::int64_t{*size} * xml_entry(description, "datacount").integer().value_or(1))
              : std::nullopt;
}

std::optional<int> ScidacField::real_size() const {
  const std::optional<std::string> letter = xml_entry(description, "precision").text;
  require(!letter || letter == "F" || letter == "D", "its <precision> is ", letter.value_or("").substr(0, 80),
          ", not F or D");
  return letter ? std::optional(letter == "F" ? 4 : 8) : std::nullopt;
}

ScidacFile::ScidacFile(const InputFile& file) {
  ScidacField next{};
  for (const LimeRecord& record : lime_records(file)) {
    const auto text = [&] { return file.bytes(record.offset, std::min<std::uint64_t>(record.length, header_limit)); };
    const std::map<std::string, std::string*> texts{
        {"SCIDAC-FILE-XML", &user_xml},        {"XLF-INFO", &xlf_info},
        {"GRID-FORMAT", &grid_format},         {"SCIDAC-PRIVATE-RECORD-XML", &next.description},
        {"SCIDAC-RECORD-XML", &next.user_xml}, {"ILDG-FORMAT", &next.ildg_format}};
    if (const auto place = texts.find(record.type); place != texts.end()) {
      *place->second = text();
    } else if (record.type == "SCIDAC-PRIVATE-FILE-XML") {
      extents = stated_extents(text());
    } else if (record.type == "SCIDAC-BINARY-DATA" || record.type == "ILDG-BINARY-DATA") {
      next.data = record;
      fields.push_back(std::exchange(next, {}));
    } else if (record.type == "SCIDAC-CHECKSUM") {
      const SumPair sums = stated_checksum(text());
      require(!fields.empty() && fields.back().checksum.value_or(sums) == sums,
              "it is damaged: it has a checksum without data of its own");
      fields.back().checksum = sums;
    }
  }
  require(next.description.empty(), "it is truncated: its last field has no data");
  if (!fields.empty() && fields.back().ildg_format.empty()) {
    fields.back().ildg_format = next.ildg_format;
  }
}

ScidacWriter::ScidacWriter(const OutputFile& file, Lattice lattice, const std::string& user_xml)
    : lime_(file), lattice_(std::move(lattice)) {
  const Coord size = lattice_.extents();
  lime_.add("scidac-private-file-xml", InMessage::first,
            declaration + element("scidacFile", element("version", "1.1"), element("spacetime", 4),
                                  element("dims", size.x, ' ', size.y, ' ', size.z, ' ', size.t, ' '),
                                  element("volfmt", 0)));
  lime_.add("scidac-file-xml", InMessage::last, declaration + user_xml);
}

void ScidacWriter::add(const SiteType& type, const std::string& user_xml, const WriteData& write,
                       const std::optional<std::string>& logical_name) {
  const std::string date = lattice_.communicator().broadcast(date_text());
  lime_.add("scidac-private-record-xml", InMessage::first,
            declaration + element("scidacRecord", element("version", "1.1"), element("date", date),
                                  element("recordtype", 0), element("datatype", type.name), element("precision", 'D'),
                                  element("colors", 3), element("spins", type.spins),
                                  element("typesize", 8 * type.reals), element("datacount", type.count)));
  lime_.add("scidac-record-xml", InMessage::middle, declaration + user_xml);
  if (logical_name) {
    lime_.add("ildg-format", InMessage::middle, ildg_format(lattice_.extents()));
    lime_.add("ildg-data-lfn", InMessage::middle, *logical_name);
  }
  ScidacSums sums(lattice_);
  write(lime_.reserve(logical_name ? "ildg-binary-data" : "scidac-binary-data", InMessage::middle,
                      lattice_.volume() * 8 * type.reals * type.count),
        std::ref(sums));
  const SumPair total = sums.total();
  lime_.add("scidac-checksum", InMessage::last,
            declaration + element("scidacChecksum", element("version", "1.0"), element("suma", hexadecimal(total[0])),
                                  element("sumb", hexadecimal(total[1]))));
}

} // namespace kirac
