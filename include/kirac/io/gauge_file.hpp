#pragma once

#include <kirac/field/gauge_field.hpp>

#include <filesystem>

// Gauge files; docs/formats.md describes them. A write that fails leaves an existing file as it was.

namespace kirac {

struct ReadOptions {
  /// For an ILDG file that does not state them. Any other file must agree.
  std::optional<Coord> extents = std::nullopt;
  /// Takes the links although a checksum does not match. A plaquette that the file states must still match.
  bool ignore_checksum = false;
};

/// A gauge field from a file, with what was measured on it while it was checked.
struct GaugeFile {
  GaugeField links;
  std::string format; ///< "nersc", "ildg", "scidac", "milc" or "openqcd"
  double plaquette;
  double link_trace;
  std::vector<std::string> verified; ///< which of "checksum", "plaquette" and "link trace" the file states rightly
};

/// Reads a NERSC, ILDG, SciDAC, MILC or openQCD file, whatever its name, and verifies every checksum, plaquette and
/// link trace in it. Links stay as they are stored. Throws, naming the file and the cause, if it is of another kind,
/// ambiguous, truncated or damaged.
GaugeFile read_gauge_file(const std::filesystem::path& path, const Ranks& ranks = {}, const ReadOptions& options = {});

/// The links alone, after the same checks. A MILC file states no plaquette, so none is measured for it.
GaugeField read_gauge(const std::filesystem::path& path, const Ranks& ranks = {}, const ReadOptions& options = {});

/// Three rows of big-endian doubles.
void write_nersc(const std::filesystem::path& path, const GaugeField& gauge);

/// Doubles, with SciDAC's records too. The logical file name is the last part of the path.
void write_ildg(const std::filesystem::path& path, const GaugeField& gauge);

/// The format has only single precision, to which the links are rounded.
void write_milc(const std::filesystem::path& path, const GaugeField& gauge);

/// Throws what a write to this path would throw, before the work whose result it is meant for.
void require_writable(const std::filesystem::path& path, const Communicator& ranks = {});

} // namespace kirac
