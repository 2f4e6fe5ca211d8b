#include <kirac/physics/sources.hpp>

#include "core/random.hpp"
#include "lattice/site_loops.hpp"

#include <numbers>

namespace kirac {
namespace {

/// The heatbath uses the streams 0 to 11, perhaps with the same seed.
constexpr std::uint32_t noise_source_stream = 12;

/// Unit vectors on a box of sites, times noise if there is a seed.
SpinorField<Double> box_source(const Lattice& lattice, const Box& box, int columns,
                               std::optional<std::uint64_t> noise) {
  const std::string position = listed(std::array{box.origin.x, box.origin.y, box.origin.z, box.origin.t});
  const bool noisy = noise.has_value();
  const std::uint64_t seed = noise.value_or(0);
  lattice.communicator().require_same("the source", join(columns, " columns at ", position, " with the seed ", seed));
  require(columns >= 1 && columns <= 12, "a source has 1 to 12 spin-colour columns, not ", columns);
  require(Box{{}, lattice.extents()}.holds(box.origin), "the source position ", position, " is outside the ",
          lattice.extents(), " lattice");
  SpinorField<Double> source({.lattice = lattice, .columns = columns}, "kirac::source");
  const auto values = source.accessor();
  Kokkos::parallel_for(
      "kirac::source", WideRange(0, box.volume()), KOKKOS_LAMBDA(std::int64_t i) {
        const Coord at = box.position(i);
        if (!values.order().box().holds(at)) {
          return;
        }
        const auto u = RandomStream(seed, values.order().lexicographic(at), 0, noise_source_stream).uniform();
        const Site site = values.order().site(at);
        for (int k = 0; k < 2 * columns; ++k) {
          const int column = k / 2;
          values.data()[values.index(site.parity, site.x_cb, column / 3, column % 3, column, k % 2)] =
              noisy ? ((k % 2 == 0 ? u[0] : u[1]) < 0.5 ? -0.5 : 0.5) * std::numbers::sqrt2 : 1 - k % 2;
        }
      });
  return source;
}

Box time_slice(const Lattice& lattice, int t) { return Box{{}, lattice.extents()}.layer(3, t); }

} // namespace

SpinorField<Double> point_source(const Lattice& lattice, const Coord& position, int columns) {
  return box_source(lattice, {position, {1, 1, 1, 1}}, columns, std::nullopt);
}

SpinorField<Double> wall_source(const Lattice& lattice, int t, int columns) {
  return box_source(lattice, time_slice(lattice, t), columns, std::nullopt);
}

SpinorField<Double> z2_source(const Lattice& lattice, int t, std::uint64_t seed, int columns) {
  return box_source(lattice, time_slice(lattice, t), columns, seed);
}

} // namespace kirac
