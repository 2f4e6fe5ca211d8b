#pragma once

// SciDAC's use of LIME: a message about the file, and then a message for each field. ILDG adds records to it, and many
// programs leave some out, so any text here may be empty.

#include "io/checksums.hpp"
#include "io/lime.hpp"

namespace kirac {

struct ScidacField {
  LimeRecord data;
  std::string description; ///< scidac-private-record-xml
  std::string user_xml;
  std::string ildg_format;
  std::optional<SumPair> checksum;

  /// The bytes of a site, if the description gives them.
  std::optional<std::int64_t> site_size() const;

  /// The bytes of a real number, if the description gives them.
  std::optional<int> real_size() const;
};

struct ScidacFile {
  std::optional<Coord> extents;
  std::string user_xml;
  std::string xlf_info;
  std::string grid_format;
  std::vector<ScidacField> fields;

  /// Throws if the file is one of several that share a field.
  explicit ScidacFile(const InputFile& file);
};

/// What a site holds: `count` objects of `reals` doubles.
struct SiteType {
  const char* name;
  int spins;
  int reals;
  int count;
};

/// Writes fields in double precision.
class ScidacWriter {
public:
  /// Writes a field's records at an offset, and shows them to a checksum.
  using WriteData = std::function<void(std::uint64_t offset, const UseRecords& check)>;

  ScidacWriter(const OutputFile& file, Lattice lattice, const std::string& user_xml);

  /// With a logical file name, the field is an ILDG gauge field too.
  void add(const SiteType& type, const std::string& user_xml, const WriteData& write,
           const std::optional<std::string>& logical_name = std::nullopt);

private:
  LimeWriter lime_;
  Lattice lattice_;
};

/// `<tag>parts</tag>`. The parts are Kirac's own words and numbers, never a user's text.
template <class... Parts>
std::string element(const char* tag, const Parts&... parts) {
  return join('<', tag, '>', parts..., "</", tag, '>');
}

} // namespace kirac
