#include <kirac/io/propagator_file.hpp>

#include <kirac/blas/blas.hpp>

#include "io/npy_columns.hpp"
#include "io/scidac.hpp"
#include "io/spinor_records.hpp"
#include "io/text.hpp"

#include <utility>

namespace kirac {
namespace {

int reals_of(const ScidacField& field) {
  const std::int64_t bytes = field.site_size().value_or(0);
  const int real_size = field.real_size().value_or(0);
  const int reals = real_size > 0 && bytes % real_size == 0 && bytes > 0 && bytes <= 8 * matrix_reals
                        ? static_cast<int>(bytes / real_size)
                        : 0;
  require(reals == 2 || reals == spinor_reals || reals == matrix_reals,
          "it holds a field that is no source or propagator", reals == 72 ? ", but a gauge field" : "");
  return reals;
}

/// The column at which each field of the file starts, or nothing for a source.
std::vector<std::optional<int>> first_columns(const ScidacFile& file) {
  const bool usqcd = normalised(file.user_xml).find("<USQCDPROPFILE") != std::string::npos;
  const std::string own = before_info(file.user_xml);
  const std::string type = usqcd ? *xml_entry(own, "type").needed().text : "";
  const bool pairs = type.ends_with("SOURCE_SINK_PAIRS");
  require(!usqcd || pairs || type.ends_with("SOURCE_TWELVESINK"),
          "its propagator type is unknown: ", type.substr(0, 80));
  const int count = static_cast<int>(file.fields.size());
  const int solutions = pairs ? xml_entry(file.user_xml, "kiracColumns").integer().value_or((count + 1) / 2) : 12;
  require(count > 0 && (!usqcd || count == (pairs ? std::int64_t{2} * solutions : 13)),
          "it is truncated or damaged: it holds ", count, " fields, which do not make up its propagator");

  std::vector<std::optional<int>> in_order(count);
  std::vector<std::optional<int>> as_labelled(count);
  std::vector<bool> labels(12);
  int columns = 0;
  for (int k = 0; k < count; ++k) {
    if (const int reals = reals_of(file.fields[k]); !usqcd || (pairs ? k % 2 == 1 : k > 0)) {
      require(normalised(file.fields[k].user_xml).find("<USQCDSOURCEINFO") == std::string::npos,
              "it is damaged: it holds a source in the place of a solution");
      require(reals != 2, "it holds a scalar field in the place of a solution");
      in_order[k] = std::exchange(columns, columns + reals / spinor_reals);
      const std::string xml = before_info(usqcd && reals == spinor_reals ? file.fields[k].user_xml : "");
      const int spin = xml_entry(xml, "spin").integer().value_or(-1);
      const int colour = xml_entry(xml, "color").integer().value_or(-1);
      if (spin >= 0 && spin < 4 && colour >= 0 && colour < 3) {
        as_labelled[k] = 3 * spin + colour;
        labels[3 * spin + colour] = true;
      }
    }
  }
  return columns == 12 && std::ranges::count(labels, true) == 12 ? as_labelled : in_order;
}

/// Some sources are stored for a few sites only.
bool covers_lattice(const ScidacField& field) { return xml_entry(field.description, "recordtype").integer() != 2; }

SpinorField<Double> read_scidac(const InputFile& input, const Lattice& lattice) {
  const ScidacFile file(input);
  require(file.extents.has_value(), "it is a LIME file without SciDAC's records");
  require(file.extents == lattice.extents(), "its lattice is ", *file.extents, ", not ", lattice.extents());
  const std::vector<std::optional<int>> places = first_columns(file);
  int columns = 0;
  for (std::size_t k = 0; k < places.size(); ++k) {
    const ScidacField& field = file.fields[k];
    const std::uint64_t expected = lattice.volume() * *field.site_size();
    require(field.data.length == expected || (!places[k] && !covers_lattice(field)), "it is damaged: field ", k,
            " needs ", expected, " bytes, but has ", field.data.length);
    columns += places[k] ? reals_of(field) / spinor_reals : 0;
  }
  SpinorField<Double> quark({.lattice = lattice, .columns = columns}, "kirac::quark");
  for (std::size_t k = 0; k < places.size(); ++k) {
    if (const ScidacField& field = file.fields[k]; places[k] || covers_lattice(field)) {
      ScidacSums sums(lattice);
      const RealFormat real{*field.real_size(), true};
      read_records(input, field.data.offset, lattice, static_cast<int>(*field.site_size()),
                   [&](const Records& records) {
                     sums(records);
                     if (places[k]) {
                       decode_spinors(records, quark, real, *places[k]);
                     }
                   });
      const SumPair total = sums.total();
      require(field.checksum.value_or(total) == total, "its data are damaged: the checksum of field ", k, " is ",
              hexadecimal(total), ", but the file says ", hexadecimal(field.checksum.value_or(total)));
    }
  }
  require(std::isfinite(norm2(quark)), "its values are not finite");
  return quark;
}

} // namespace

SpinorField<Double> read_propagator(const std::filesystem::path& path, const Lattice& lattice) {
  return read_file(path, lattice.communicator(), [&](const InputFile& file) {
    const std::string start = file.bytes(0, 8);
    require(is_lime(start) || is_npy(start), "it is neither a SciDAC nor a NumPy .npy file");
    return is_lime(start) ? read_scidac(file, lattice) : read_npy_columns(file, lattice);
  });
}

void write_usqcd(const std::filesystem::path& path, const SpinorField<Double>& source,
                 const SpinorField<Double>& quark) {
  const Lattice& lattice = quark.lattice();
  const int columns = quark.shape().columns;
  write_file(path, lattice.communicator(), [&](const OutputFile& file) {
    require_shape("the solution", quark.shape(), {.lattice = lattice, .columns = columns});
    require_shape("the source", source.shape(), quark.shape());
    require(std::isfinite(norm2(source) + norm2(quark)), "the values are not finite");
    // The number of columns shows up a file that is cut between two pairs.
    ScidacWriter writer(file, lattice,
                        element("usqcdPropFile", element("version", "1.0"),
                                element("type", "USQCD_DiracFermion_Source_Sink_Pairs"),
                                element("info", element("kiracColumns", columns))));
    for (int column = 0; column < columns; ++column) {
      const auto add = [&](const char* tag, const SpinorField<Double>& field) {
        writer.add({"USQCD_D3_DiracFermion", 4, spinor_reals, 1},
                   element(tag, element("version", "1.0"), element("spin", column / 3 % 4),
                           element("color", column % 3), element("info", "Kirac ", version)),
                   [&](std::uint64_t offset, const UseRecords& check) {
                     write_spinors(file, offset, field, column, {}, check);
                   });
      };
      add("usqcdSourceInfo", source);
      add("usqcdPropInfo", quark);
    }
  });
}

} // namespace kirac
