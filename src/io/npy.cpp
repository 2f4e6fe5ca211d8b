#include <kirac/io/npy.hpp>

#include <kirac/blas/blas.hpp>

#include "io/npy_columns.hpp"
#include "io/spinor_records.hpp"

#include <algorithm>
#include <cstring>
#include <iomanip>
#include <iterator>
#include <ranges>

namespace kirac {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::size_t header_limit = 1 << 16;

using Lengths = std::vector<std::int64_t>;

/// The axes of a field's array, with this rank's part.
std::vector<SlabAxis> slab_axes(const Shape& shape) {
  std::vector<SlabAxis> axes = site_axes(shape.lattice);
  axes.insert(axes.begin(), shape.inner() > 1 ? 1 : 0, {shape.inner()});
  axes.insert(axes.end(), {{4}, {3}});
  return axes;
}

Lengths axes_of(const Shape& shape) {
  Lengths lengths;
  std::ranges::transform(slab_axes(shape), std::back_inserter(lengths), &SlabAxis::length);
  return lengths;
}

struct Header {
  std::size_t size;
  std::size_t real_size;
  bool complex;
  bool big_endian;
  bool fortran_order;
  Lengths axes;
};

/// What follows a key of the header's Python dictionary, up to one of the characters in `end`.
std::string_view value_of(std::string_view dictionary, std::string_view key, std::string_view end) {
  const std::size_t at = dictionary.find(key);
  require(at != std::string_view::npos, "its header has no ", key);
  dictionary.remove_prefix(std::min(dictionary.find_first_not_of("'\": (", at + key.size()), dictionary.size()));
  return dictionary.substr(0, dictionary.find_first_of(end));
}

Header parse_header(std::string_view start) {
  require(is_npy(start), "it is not a NumPy .npy file");
  require(start.size() >= 12, "its header is truncated");
  const std::size_t length_size = start[6] == 1 ? 2 : 4;
  std::uint32_t length = 0;
  std::memcpy(&length, &start[8], length_size);
  const std::size_t size = 8 + length_size + length;
  require(size <= start.size(), "its header is truncated or longer than 64 KiB");
  const std::string_view dictionary = start.substr(8 + length_size, length);

  const std::string type(value_of(dictionary, "descr", "'\""));
  const std::string kind = type.empty() ? type : type.substr(1);
  require((type.starts_with('<') || type.starts_with('>')) &&
              (kind == "c16" || kind == "c8" || kind == "f8" || kind == "f4"),
          "it holds numbers of type ", std::quoted(type), ", not complex128, complex64, float64 or float32");
  std::string lengths(value_of(dictionary, "shape", ")"));
  std::ranges::replace_if(lengths, [](char c) { return c == ',' || c == 'L'; }, ' ');
  std::istringstream numbers(lengths);
  return {size,
          kind == "c16" || kind == "f8" ? sizeof(double) : sizeof(float),
          kind.starts_with('c'),
          type.starts_with('>'),
          value_of(dictionary, "fortran_order", ",}").starts_with("True"),
          {std::istream_iterator<std::int64_t>(numbers), {}}};
}

/// Where element k of a slab lies in the slab with the axes reversed.
std::int64_t reversed_index(std::int64_t k, const std::vector<SlabAxis>& axes) {
  std::int64_t index = 0;
  for (const SlabAxis& axis : std::views::reverse(axes)) {
    index = index * axis.count + k % axis.count;
    k /= axis.count;
  }
  return index;
}

/// Where element k of a slab lies in the whole array.
std::int64_t whole_index(std::int64_t k, const std::vector<SlabAxis>& axes) {
  std::int64_t index = 0;
  std::int64_t stride = 1;
  for (const SlabAxis& axis : std::views::reverse(axes)) {
    index += stride * (axis.first + k % axis.count);
    stride *= axis.length;
    k /= axis.count;
  }
  return index;
}

HostArray read_values(const InputFile& file, const Header& header, const Slab& slab, const Shape& shape) {
  constexpr std::int64_t part = 1 << 16;
  const Communicator& ranks = shape.lattice.communicator();
  const RealFormat real{static_cast<int>(header.real_size), header.big_endian};
  HostArray values;
  ranks.together([&] { values.resize(12 * shape.on(std::nullopt).vectors()); });
  std::vector<std::uint32_t> words(part * slab.element_size / 4);
  const auto source = file.open(slab);
  for (std::int64_t first = 0; first < std::ssize(values); first += part) {
    const auto count = static_cast<int>(std::min(part, std::ssize(values) - first));
    source->read(std::as_writable_bytes(std::span(words)).first(std::size_t{1} * count * slab.element_size));
    ranks.together([&] {
      for (int k = 0; k < count; ++k) {
        const Complex<double> z =
            header.complex ? real.decode_complex(words.data(), k) : Complex<double>{real.decode(words.data(), k), 0};
        if (!std::isfinite(z.re) || !std::isfinite(z.im)) {
          fail("its element ", whole_index(first + k, slab.axes), " is ", std::complex(z.re, z.im),
               ", which is not finite");
        }
        values[header.fortran_order ? reversed_index(first + k, slab.axes) : first + k] = {z.re, z.im};
      }
    });
  }
  return values;
}

/// For complex numbers in C order, where a site is one record. That needs no copy of the field in main memory.
void read_sites(const InputFile& file, const Header& header, const SpinorField<Double>& field) {
  const RealFormat real{static_cast<int>(header.real_size), header.big_endian};
  const int site_size = spinor_reals * real.size;
  for (int vector = 0; vector < field.shape().inner(); ++vector) {
    read_records(file, header.size + field.lattice().volume() * vector * site_size, field.lattice(), site_size,
                 [&](const Records& records) { decode_spinors(records, field, real, vector); });
  }
}

SpinorField<Double> read_field(const InputFile& file, const Header& header, const Shape& shape) {
  Lengths lengths = header.axes;
  if (lengths.size() == 7 && lengths[0] == 1) {
    lengths.erase(lengths.begin());
  }
  require(lengths == axes_of(shape.checked()), "its shape is ", listed(header.axes), ", but a field (", shape,
          ") needs ", listed(axes_of(shape)));
  const std::size_t element_size = header.real_size * (header.complex ? 2 : 1);
  const std::uint64_t expected = 12 * shape.lattice.volume() * shape.inner() * element_size;
  const std::uint64_t held = file.size() - header.size;
  require(held == expected, held < expected ? "it is truncated" : "it is too long", ": its shape takes ", expected,
          " bytes, but ", held, " follow the header");

  SpinorField<Double> field(shape);
  if (header.complex && !header.fortran_order && !shape.parity) {
    read_sites(file, header, field);
    if (std::isfinite(norm2(field))) {
      return field;
    }
  }

  // The slow way takes any array, and names an element that is not finite.
  Slab slab{header.size, slab_axes(shape), static_cast<int>(element_size)};
  if (header.fortran_order) {
    std::ranges::reverse(slab.axes);
  }
  from_host(field, read_values(file, header, slab, shape));
  return field;
}

std::string header_text(const Shape& shape) {
  std::string dictionary = "{'descr': '<c16', 'fortran_order': False, 'shape': " + listed(axes_of(shape)) + ", }";
  constexpr std::size_t prefix_size = 10;
  constexpr std::size_t alignment = 64;
  dictionary.append(alignment - 1 - (prefix_size + dictionary.size()) % alignment, ' ').push_back('\n');
  return std::string(magic) + '\1' + '\0' + static_cast<char>(dictionary.size() % 256) +
         static_cast<char>(dictionary.size() / 256) + dictionary;
}

} // namespace

bool is_npy(std::string_view start) { return start.starts_with(magic); }

SpinorField<Double> read_npy_columns(const InputFile& file, const Lattice& lattice) {
  const Header header = parse_header(file.bytes(0, header_limit));
  const std::int64_t columns = header.axes.size() == 7 ? header.axes[0] : 1;
  require(columns >= 1 && columns <= max_inner_extent, "it has ", columns, " columns, and the limit is ",
          max_inner_extent);
  return read_field(file, header, {.lattice = lattice, .columns = static_cast<int>(columns)});
}

SpinorField<Double> read_npy(const std::filesystem::path& path, const Shape& shape) {
  return read_file(path, shape.lattice.communicator(), [&](const InputFile& file) {
    return read_field(file, parse_header(file.bytes(0, header_limit)), shape);
  });
}

void write_npy(const std::filesystem::path& path, const SpinorField<Double>& field) {
  write_file(path, field.lattice().communicator(), [&](const OutputFile& file) {
    const std::string header = header_text(field.shape());
    file.write(0, header);
    for (int vector = 0; vector < field.shape().inner(); ++vector) {
      write_spinors(file, header.size() + field.lattice().volume() * vector * spinor_reals * sizeof(double), field,
                    vector, {.big_endian = false}, [](const Records&) {});
    }
  });
}

} // namespace kirac
