#pragma once

// LIME, the container of ILDG and SciDAC files: a chain of typed records.

#include "io/files.hpp"

namespace kirac {

struct LimeRecord {
  std::string type;     ///< normalised
  std::uint64_t offset; ///< of the payload
  std::uint64_t length;
};

bool is_lime(std::string_view start);

/// Throws if the chain is broken, or a record claims more than the file holds.
std::vector<LimeRecord> lime_records(const InputFile& file);

/// A record's place in its message. Other programs' readers go by it.
enum class InMessage : std::uint16_t { first = 0x8000, middle = 0, last = 0x4000 };

/// Appends records to an empty file.
class LimeWriter {
public:
  explicit LimeWriter(const OutputFile& file) : file_(file) {}

  /// Text ends with a NUL, as QIO's does.
  void add(const std::string& type, InMessage place, const std::string& text);

  /// Returns the offset at which to write the payload.
  std::uint64_t reserve(const std::string& type, InMessage place, std::uint64_t length);

private:
  const OutputFile& file_;
  std::uint64_t end_ = 0;
};

} // namespace kirac
