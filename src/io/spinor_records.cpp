#include "io/spinor_records.hpp"

namespace kirac {
namespace {

void encode(const Records& records, const SpinorField<Double>& field, const RealFormat& real, int vector) {
  const bool whole = !field.shape().parity;
  const Parity held = field.shape().parity.value_or(Parity::even);
  for_each_record(
      "kirac::encode_spinors", records, field.accessor(),
      KOKKOS_LAMBDA(const Accessor<Double>& spinors, const Coord& at, Site site) {
        const auto values =
            whole || site.parity == held ? spinors.load(site.parity, site.x_cb, vector) : Accessor<Double>::Values{};
        KIRAC_UNROLL
        for (int k = 0; k < 12; ++k) {
          real.encode_complex(records.at(at), k, values[k]);
        }
      });
}

} // namespace

void decode_spinors(const Records& records, const SpinorField<Double>& field, const RealFormat& real,
                    int first_column) {
  const bool matrix = 4 * records.site_words == matrix_reals * real.size;
  for_each_record(
      "kirac::decode_spinors", records, field.accessor(),
      KOKKOS_LAMBDA(const Accessor<Double>& spinors, const Coord& at, Site site) {
        for (int column = 0; column < (matrix ? 12 : 1); ++column) {
          Accessor<Double>::Values values;
          KIRAC_UNROLL
          for (int k = 0; k < 12; ++k) {
            const int number = matrix ? 9 * (4 * (k / 3) + column / 3) + 3 * (k % 3) + column % 3 : k;
            values[k] = real.decode_complex(records.at(at), number);
          }
          spinors.store(site.parity, site.x_cb, first_column + column, values);
        }
      });
}

void write_spinors(const OutputFile& file, std::uint64_t offset, const SpinorField<Double>& field, int vector,
                   const RealFormat& real, const UseRecords& check) {
  write_records(
      file, offset, field.lattice(), spinor_reals * real.size,
      [&](const Records& records) { encode(records, field, real, vector); }, check);
}

} // namespace kirac
