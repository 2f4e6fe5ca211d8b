#pragma once

#include <kirac/field/gauge_field.hpp>

#include <filesystem>

namespace kirac {

/// A gauge field from a file, with what was measured on it while it was checked.
struct GaugeFile {
  GaugeField links;
  std::string format; ///< "nersc"
  double plaquette;
  double link_trace;
};

/// Reads a NERSC file, and verifies the checksum, plaquette and link trace that its header gives. Links stay as they
/// are stored. Throws, naming the file and the cause, if it is of another kind, truncated or damaged.
GaugeFile read_gauge_file(const std::filesystem::path& path, const Ranks& ranks = {});

inline GaugeField read_gauge(const std::filesystem::path& path, const Ranks& ranks = {}) {
  return read_gauge_file(path, ranks).links;
}

/// Writes a NERSC file with three rows of big-endian doubles. A failed write leaves an existing file as it was.
void write_nersc(const std::filesystem::path& path, const GaugeField& gauge);

/// Throws what a write to this path would throw, before the work whose result it is meant for.
void require_writable(const std::filesystem::path& path, const Communicator& ranks = {});

} // namespace kirac
