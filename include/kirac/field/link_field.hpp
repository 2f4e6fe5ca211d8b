#pragma once

#include <kirac/field/gauge_field.hpp>

#include <optional>

namespace kirac {

/// The reals stored for a link: all 18, two rows, or 8 parameters. The last two hold SU(3) matrices only.
enum class LinkFormat : std::uint8_t { reals18 = 18, reals12 = 12, reals8 = 8 };

template <Precision P>
inline constexpr int link_chunk = chunk_words<typename P::Word>(std::same_as<P, Double> ? 2 : 4);

/// The links as the hop reads them: a read-only copy of a gauge field, in any precision and format, in which each site
/// has the links of all its eight hops.
template <Precision P>
class LinkField {
public:
  using Values = Storage<typename P::Word, link_chunk<P>>;

  /// Without a format, two rows are stored if they give back every link within this precision, and all three if not.
  /// Throws if a link is not finite, or if the format asked for would change one.
  explicit LinkField(const GaugeField& gauge, std::optional<LinkFormat> format = std::nullopt);

  const Lattice& lattice() const { return lattice_; }

  LinkFormat format() const { return format_; }

  const Values& values() const { return values_; }

  /// The step that all links share in 16-bit.
  float step() const { return step_; }

  /// The links in full, from which a field of any other precision and format can be made.
  GaugeField expanded() const;

private:
  Lattice lattice_;
  LinkFormat format_ = LinkFormat::reals18;
  float step_ = 1;
  Values values_;
};

} // namespace kirac
