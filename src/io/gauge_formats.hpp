#pragma once

// What the readers and writers of the gauge formats have in common.

#include <kirac/io/gauge_file.hpp>
#include <kirac/physics/plaquette.hpp>

#include "io/files.hpp"

namespace kirac {

/// The most bytes of a header, or of a record's text, that are looked at.
inline constexpr std::size_t header_limit = 1 << 20;

/// A gauge file that is being read.
struct GaugeInput {
  const InputFile& file;
  const Ranks& ranks;
  const ReadOptions& options;

  /// The field to read into. Throws first unless `bytes` of data are exactly the sites of these extents.
  GaugeField field_for(const Coord& extents, int site_size, std::uint64_t bytes) const;

  /// Throws unless a checksum is the one stated, or the options let it pass. Returns whether it is.
  bool check_sum(const std::string& computed, const std::string& stated) const;
};

/// Links that have been read, and what has been checked of them. They are measured once, when that is first needed.
class LoadedGauge {
public:
  LoadedGauge(GaugeField links, std::string format, bool has_right_checksum);

  const GaugeField& links() const { return links_; }

  /// Throws unless they are finite.
  GaugeMeans means();

  /// Throws unless the means are finite, and are those that the file states, where it does.
  void verify(std::optional<double> plaquette, std::optional<double> link_trace = std::nullopt);

  GaugeFile described();

private:
  GaugeField links_;
  std::string format_;
  std::vector<std::string> verified_;
  std::optional<GaugeMeans> means_;
};

/// Some programs write ten digits of which seven are right.
inline constexpr double stated_tolerance = 1e-6;

/// Measures links that are about to be written. Throws unless they are finite.
GaugeMeans means_to_write(const GaugeField& gauge);

/// The current time, as QIO and MILC write it.
std::string date_text();

// Each `is_` function looks at the start of a file.

bool is_nersc(std::string_view start);
LoadedGauge read_nersc(const GaugeInput& input);

LoadedGauge read_lime_gauge(const GaugeInput& input);

bool is_milc(std::string_view start);
LoadedGauge read_milc(const GaugeInput& input);

/// The format has no magic number, so this only finds the header plausible.
bool is_openqcd(std::string_view start);
LoadedGauge read_openqcd(const GaugeInput& input);

} // namespace kirac
