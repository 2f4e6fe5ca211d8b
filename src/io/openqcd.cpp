#include "field/surround.hpp"
#include "io/bytes.hpp"
#include "io/gauge_formats.hpp"
#include "io/site_records.hpp"

namespace kirac {
namespace {

constexpr std::size_t header_size = 24;
constexpr int site_size = 576;

/// The header lists t first.
Coord extents_of(std::string_view header) {
  const auto extent = [=](std::size_t k) { return number_at<int>(header, 4 * k, false); };
  return {extent(1), extent(2), extent(3), extent(0)};
}

/// Only odd sites have a record, each with its eight links: forwards and backwards along t, x, y and z.
void decode(const Records& records, const GaugeAccessor& gauge) {
  for_each_record(
      "kirac::decode_openqcd", records, gauge, KOKKOS_LAMBDA(const GaugeAccessor& links, const Coord& at, Site here) {
        if ((at.x + at.y + at.z + at.t) % 2 == 0) {
          return;
        }
        const Coord in = at - records.box.origin;
        const Coord size = records.box.extents;
        const std::int64_t pair = (in.z + size.z * (in.y + size.y * (in.x + std::int64_t{size.x} * in.t))) / 2;
        const std::uint32_t* const words = records.words + 2 * pair * records.site_words;
        const Box box = links.order().box();
        for (int k = 0; k < directions; ++k) {
          const int mu = (k / 2 + 3) % 4;
          Coord below = at;
          below[mu] += at[mu] == box.origin[mu] ? box.extents[mu] - 1 : -1;
          links.store(k % 2 == 0 ? here : links.order().site(below), mu,
                      ColourMatrix<double>::from([&](int row, int column) {
                        return RealFormat{8, false}.decode_complex(words, 9 * k + 3 * row + column);
                      }));
        }
      });
}

} // namespace

bool is_openqcd(std::string_view start) {
  constexpr int longest = 4096;
  const Coord extents = extents_of(start);
  return start.size() >= header_size && std::ranges::all_of(std::array{extents.x, extents.y, extents.z, extents.t},
                                                            [](int extent) { return extent > 0 && extent <= longest; });
}

LoadedGauge read_openqcd(const GaugeInput& input) {
  const std::string header = input.file.bytes(0, header_size);
  const Coord extents = extents_of(header);
  require(input.file.size() != 28 + std::uint64_t{192} * Box{{}, extents}.volume(),
          "it is an openQCD spinor field, not a gauge file");
  const GaugeField links = input.field_for(extents, site_size, input.file.size() - header_size);
  read_records(
      input.file, header_size, links.lattice(), site_size,
      [&](const Records& records) { decode(records, links.accessor()); }, Fastest::z);
  return_entering_links(links, Parity::even);

  // With no checksum, all rests on the plaquette, which the header has in full precision.
  LoadedGauge result(links, "openqcd", false);
  const double stated = number_at<double>(header, 16, false) / 3;
  require(std::abs(result.means().plaquette - stated) < 1e-11, "as an openQCD file its links give a plaquette of ",
          result.means().plaquette, ", but it says ", stated,
          ": it is damaged, or is a DDalphaAMG file, which has the same header and size but another order");
  result.verify(stated);
  return result;
}

} // namespace kirac
