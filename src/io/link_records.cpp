#include "io/link_records.hpp"

#include "lattice/site_loops.hpp"

#include <bit>

namespace kirac {
namespace {

static_assert(std::endian::native == std::endian::little);

FileWords allocate_words(std::uint64_t bytes) { return detail::allocate<FileWords>("kirac::file_words", bytes / 4); }

/// Calls `move(part, buffer, bytes)` for consecutive parts of the words, with a host buffer of each part's size.
template <class Move>
void in_parts(const FileWords& words, const Move& move) {
  constexpr std::size_t most = 1 << 20;
  const Kokkos::View<std::uint32_t*, Kokkos::SharedHostPinnedSpace> buffer("kirac::file_buffer",
                                                                           std::min(most, words.size()));
  for (std::size_t first = 0; first < words.size(); first += most) {
    const std::size_t count = std::min(most, words.size() - first);
    move(Kokkos::subview(words, std::pair{first, first + count}),
         Kokkos::subview(buffer, std::pair{std::size_t{0}, count}),
         std::as_writable_bytes(std::span(buffer.data(), count)));
  }
}

KIRAC_INLINE std::uint32_t in_order(std::uint32_t word, bool big_endian) {
  return big_endian ? Kokkos::Experimental::byteswap_builtin(word) : word;
}

KIRAC_INLINE double decode(const std::uint32_t* words, std::int64_t real, const LinkEncoding& encoding) {
  if (encoding.real_size == 4) {
    return Kokkos::bit_cast<float>(in_order(words[real], encoding.big_endian));
  }
  const std::uint64_t first = in_order(words[2 * real], encoding.big_endian);
  const std::uint64_t second = in_order(words[2 * real + 1], encoding.big_endian);
  return Kokkos::bit_cast<double>(encoding.big_endian ? first << 32U | second : second << 32U | first);
}

} // namespace

FileWords read_words(InputFile& file, std::uint64_t offset, std::uint64_t bytes) {
  const FileWords words = allocate_words(bytes);
  in_parts(words, [&](const auto& part, const auto& buffer, std::span<std::byte> contents) {
    file.read(offset, contents);
    offset += contents.size();
    Kokkos::deep_copy(part, buffer);
  });
  return words;
}

void write_words(OutputFile& file, const FileWords& words) {
  in_parts(words, [&](const auto& part, const auto& buffer, std::span<std::byte> contents) {
    Kokkos::deep_copy(buffer, part);
    file.write(contents);
  });
}

GaugeField decode_links(const Lattice& lattice, const FileWords& words, const LinkEncoding& encoding) {
  GaugeField gauge(lattice);
  const GaugeAccessor links = gauge.accessor();
  for_each_site(
      "kirac::decode_links", lattice.order(), KOKKOS_LAMBDA(Parity parity, int x_cb) {
        const std::int64_t site = links.order().lexicographic(links.order().position({parity, x_cb}));
        for (int mu = 0; mu < 4; ++mu) {
          const std::int64_t first = (4 * site + mu) * 6 * encoding.rows;
          auto u = ColourMatrix<double>::from([&](int row, int column) {
            const std::int64_t real = first + 6 * (row < encoding.rows ? row : 0) + 2 * column;
            return Complex<double>{decode(words.data(), real, encoding), decode(words.data(), real + 1, encoding)};
          });
          if (encoding.rows == 2) {
            complete_third_row(u);
          }
          links.store({parity, x_cb}, mu, u);
        }
      });
  return gauge;
}

FileWords encode_links(const GaugeField& gauge) {
  const FileWords words = allocate_words(gauge.lattice().volume() * LinkEncoding{}.site_size());
  const GaugeAccessor links = gauge.accessor();
  for_each_site(
      "kirac::encode_links", links.order(), KOKKOS_LAMBDA(Parity parity, int x_cb) {
        std::int64_t word = 144 * links.order().lexicographic(links.order().position({parity, x_cb}));
        for (int mu = 0; mu < 4; ++mu) {
          const ColourMatrix<double> u = links.load({parity, x_cb}, mu);
          KIRAC_UNROLL
          for (int k = 0; k < 18; ++k) {
            const auto bits = Kokkos::bit_cast<std::uint64_t>(k % 2 == 0 ? u.entries[k / 2].re : u.entries[k / 2].im);
            words(word++) = in_order(static_cast<std::uint32_t>(bits >> 32U), true);
            words(word++) = in_order(static_cast<std::uint32_t>(bits), true);
          }
        }
      });
  return words;
}

std::uint32_t word_sum(const FileWords& words, bool big_endian) {
  std::uint32_t sum = 0;
  Kokkos::parallel_reduce(
      "kirac::word_sum", WideRange(0, static_cast<std::int64_t>(words.size())),
      KOKKOS_LAMBDA(std::int64_t i, std::uint32_t& part) { part += in_order(words(i), big_endian); }, sum);
  return sum;
}

} // namespace kirac
