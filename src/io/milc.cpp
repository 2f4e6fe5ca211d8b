#include "io/bytes.hpp"
#include "io/checksums.hpp"
#include "io/gauge_formats.hpp"
#include "io/link_records.hpp"

namespace kirac {
namespace {

constexpr int magic = 20103;
constexpr int wilson_propagator_magic = 12781;
constexpr std::array older_magics{59354, 53546};

constexpr std::size_t date_size = 64;
constexpr std::size_t order_offset = 84;
constexpr std::size_t header_size = 96;

bool starts_with(std::string_view start, int number) {
  return number_at<int>(start, 0, true) == number || number_at<int>(start, 0, false) == number;
}

} // namespace

bool is_milc(std::string_view start) {
  return std::ranges::any_of(std::array{magic, wilson_propagator_magic, older_magics[0], older_magics[1]},
                             [=](int number) { return starts_with(start, number); });
}

LoadedGauge read_milc(const GaugeInput& input) {
  const std::string header = input.file.bytes(0, header_size);
  require(!starts_with(header, wilson_propagator_magic), "it is a MILC propagator, not a gauge file");
  require(starts_with(header, magic), "it has the layout of a MILC version before 5");
  require(header.size() == header_size, "it is truncated within its MILC header");
  const LinkEncoding encoding{3, {4, number_at<int>(header, 0, true) == magic}};
  const auto word = [&](std::size_t offset) { return number_at<unsigned>(header, offset, encoding.real.big_endian); };
  require(word(order_offset) == 0, "it is a MILC checkpoint with a site list; save it in natural order");
  Coord extents;
  for (int mu = 0; mu < 4; ++mu) {
    extents[mu] = static_cast<int>(word(4 + 4 * mu));
  }
  const GaugeField links = input.field_for(extents, encoding.site_size(), input.file.size() - header_size);
  MilcSums sums(links.lattice(), encoding.real);
  read_links(input.file, header_size, links, encoding, std::ref(sums));
  const SumPair stated{word(order_offset + 4), word(order_offset + 8)};
  const bool right_checksum = input.check_sum(hexadecimal(sums.total()), hexadecimal(stated));
  require(sums.all_finite(), "its links are not finite");
  return {links, "milc", right_checksum};
}

void write_milc(const std::filesystem::path& path, const GaugeField& gauge) {
  const Lattice& lattice = gauge.lattice();
  write_file(path, lattice.communicator(), [&](const OutputFile& file) {
    means_to_write(gauge);
    const RealFormat real{4, true};
    MilcSums sums(lattice, real);
    write_links(file, header_size, gauge, real, std::ref(sums));
    require(sums.all_finite(), "the links overflow single precision");
    std::string header = big_endian_bytes(magic);
    for (int mu = 0; mu < 4; ++mu) {
      header += big_endian_bytes(lattice.extents()[mu]);
    }
    std::string date = date_text();
    date.resize(date_size);
    const SumPair total = sums.total();
    file.write(0, header + date + big_endian_bytes(0) + big_endian_bytes(total[0]) + big_endian_bytes(total[1]));
  });
}

} // namespace kirac
