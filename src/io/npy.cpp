#include <kirac/io/npy.hpp>

#include "io/files.hpp"

#include <algorithm>
#include <cstring>
#include <iomanip>
#include <iterator>

namespace kirac {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::size_t header_limit = 1 << 16;

using Axes = std::vector<std::int64_t>;

Axes axes_of(const Shape& shape) {
  const Coord extents = shape.lattice.extents();
  Axes axes{extents.t, extents.z, extents.y, extents.x, 4, 3};
  if (shape.inner() > 1) {
    axes.insert(axes.begin(), shape.inner());
  }
  return axes;
}

std::string tuple(const Axes& axes) {
  std::string text;
  for (const std::int64_t length : axes) {
    text += (text.empty() ? "" : ", ") + std::to_string(length);
  }
  return '(' + text + ')';
}

struct Header {
  std::size_t size;
  std::size_t real_size;
  bool complex;
  bool big_endian;
  bool fortran_order;
  Axes axes;
};

/// What follows a key of the header's Python dictionary, up to one of the characters in `end`.
std::string_view value_of(std::string_view dictionary, std::string_view key, std::string_view end) {
  const std::size_t at = dictionary.find(key);
  require(at != std::string_view::npos, "its header has no ", key);
  dictionary.remove_prefix(std::min(dictionary.find_first_not_of("'\": (", at + key.size()), dictionary.size()));
  return dictionary.substr(0, dictionary.find_first_of(end));
}

Header parse_header(std::string_view start) {
  require(start.size() >= 12 && start.starts_with(magic), "it is not a NumPy .npy file");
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

double decode(std::span<std::byte> bytes, bool big_endian) {
  if (big_endian) {
    std::ranges::reverse(bytes);
  }
  double wide = 0;
  float narrow = 0;
  std::memcpy(bytes.size() == sizeof wide ? static_cast<void*>(&wide) : &narrow, bytes.data(), bytes.size());
  return bytes.size() == sizeof wide ? wide : narrow;
}

/// Where the element that comes k-th in Fortran order lies in C order.
std::int64_t c_index(std::int64_t k, const Axes& axes) {
  std::int64_t index = 0;
  for (const std::int64_t length : axes) {
    index = index * length + k % length;
    k /= length;
  }
  return index;
}

HostArray read_values(InputFile& file, const Shape& shape) {
  const Header header = parse_header(file.head(header_limit));
  require(header.axes == axes_of(shape), "its shape is ", tuple(header.axes), ", but a field (", shape, ") needs ",
          tuple(axes_of(shape)));
  const std::int64_t count = 12 * shape.on(std::nullopt).vectors();
  const std::size_t element_size = header.real_size * (header.complex ? 2 : 1);
  const std::uint64_t held = file.size() - header.size;
  require(held == count * element_size, held < count * element_size ? "it is truncated" : "it is too long",
          ": its shape takes ", count * element_size, " bytes, but ", held, " follow the header");

  std::vector<std::byte> bytes(held);
  file.read(header.size, bytes);
  HostArray values(count);
  for (std::int64_t k = 0; k < count; ++k) {
    const auto part = [&](std::size_t which) {
      return decode(std::span(bytes).subspan(k * element_size + which * header.real_size, header.real_size),
                    header.big_endian);
    };
    const std::complex<double> value(part(0), header.complex ? part(1) : 0);
    if (!std::isfinite(value.real()) || !std::isfinite(value.imag())) {
      fail("its element ", k, " is ", value, ", which is not finite");
    }
    values[header.fortran_order ? c_index(k, header.axes) : k] = value;
  }
  return values;
}

} // namespace

SpinorField<Double> read_npy(const std::filesystem::path& path, const Shape& shape) {
  InputFile file(path);
  try {
    const HostArray values = read_values(file, shape);
    SpinorField<Double> field(shape);
    from_host(field, values);
    return field;
  } catch (const Error& error) {
    fail("cannot read ", path, ": ", error.what());
  }
}

void write_npy(const std::filesystem::path& path, const SpinorField<Double>& field) {
  OutputFile file(path);
  std::string dictionary =
      "{'descr': '<c16', 'fortran_order': False, 'shape': " + tuple(axes_of(field.shape())) + ", }";
  constexpr std::size_t prefix_size = 10;
  constexpr std::size_t alignment = 64;
  dictionary.append(alignment - 1 - (prefix_size + dictionary.size()) % alignment, ' ').push_back('\n');
  const std::string header = std::string(magic) + '\1' + '\0' + static_cast<char>(dictionary.size() % 256) +
                             static_cast<char>(dictionary.size() / 256) + dictionary;
  const HostArray values = to_host(field);
  file.write(std::as_bytes(std::span(header)));
  file.write(std::as_bytes(std::span(values)));
  file.commit();
}

} // namespace kirac
