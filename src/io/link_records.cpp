#include "io/link_records.hpp"

namespace kirac {
namespace {

void decode(const Records& records, const GaugeAccessor& gauge, const LinkEncoding& encoding) {
  for_each_record(
      "kirac::decode_links", records, gauge, KOKKOS_LAMBDA(const GaugeAccessor& links, const Coord& at, Site site) {
        const std::uint32_t* const words = records.at(at);
        for (int mu = 0; mu < 4; ++mu) {
          auto u = ColourMatrix<double>::from([&](int row, int column) {
            return encoding.real.decode_complex(words,
                                                3 * (mu * encoding.rows + (row < encoding.rows ? row : 0)) + column);
          });
          if (encoding.rows == 2) {
            complete_third_row(u);
          }
          links.store(site, mu, u);
        }
      });
}

void encode(const Records& records, const GaugeAccessor& gauge, const RealFormat& real) {
  for_each_record(
      "kirac::encode_links", records, gauge, KOKKOS_LAMBDA(const GaugeAccessor& links, const Coord& at, Site site) {
        std::uint32_t* const words = records.at(at);
        for (int mu = 0; mu < 4; ++mu) {
          const ColourMatrix<double> u = links.load(site, mu);
          KIRAC_UNROLL
          for (int k = 0; k < 9; ++k) {
            real.encode_complex(words, 9 * mu + k, u.entries[k]);
          }
        }
      });
}

} // namespace

void read_links(const InputFile& file, std::uint64_t offset, const GaugeField& gauge, const LinkEncoding& encoding,
                const UseRecords& check) {
  read_records(file, offset, gauge.lattice(), encoding.site_size(), [&](const Records& records) {
    check(records);
    decode(records, gauge.accessor(), encoding);
  });
}

void write_links(const OutputFile& file, std::uint64_t offset, const GaugeField& gauge, const RealFormat& real,
                 const UseRecords& check) {
  write_records(
      file, offset, gauge.lattice(), LinkEncoding{3, real}.site_size(),
      [&](const Records& records) { encode(records, gauge.accessor(), real); }, check);
}

} // namespace kirac
