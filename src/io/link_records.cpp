#include "io/link_records.hpp"

#include "lattice/site_loops.hpp"

#include <bit>

namespace kirac {
namespace {

static_assert(std::endian::native == std::endian::little);

using DeviceMemory = ExecutionSpace::memory_space;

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

HostWords allocate_words(std::uint64_t bytes) {
  const HostWords words(Kokkos::view_alloc("kirac::file_contents", Kokkos::WithoutInitializing), bytes / 4);
  detail::request_huge_pages(words.data(), bytes);
  return words;
}

GaugeField decode_links(const Lattice& lattice, const HostWords& words, const LinkEncoding& encoding) {
  GaugeField gauge(lattice);
  const GaugeAccessor links = gauge.accessor();
  const auto stored = Kokkos::create_mirror_view_and_copy(DeviceMemory(), words);
  for_each_site(
      "kirac::decode_links", lattice.order(), KOKKOS_LAMBDA(Parity parity, int x_cb) {
        const std::int64_t site = links.order().lexicographic(links.order().position({parity, x_cb}));
        for (int mu = 0; mu < 4; ++mu) {
          const std::int64_t first = (4 * site + mu) * 6 * encoding.rows;
          auto u = ColourMatrix<double>::from([&](int row, int column) {
            const std::int64_t real = first + 6 * (row < encoding.rows ? row : 0) + 2 * column;
            return Complex<double>{decode(stored.data(), real, encoding), decode(stored.data(), real + 1, encoding)};
          });
          if (encoding.rows == 2) {
            complete_third_row(u);
          }
          links.store({parity, x_cb}, mu, u);
        }
      });
  Kokkos::fence("kirac::decode_links");
  return gauge;
}

HostWords encode_links(const GaugeField& gauge) {
  const HostWords words = allocate_words(gauge.lattice().volume() * LinkEncoding{}.site_size());
  const GaugeAccessor links = gauge.accessor();
  const auto stored =
      Kokkos::create_mirror_view(Kokkos::view_alloc(DeviceMemory(), Kokkos::WithoutInitializing), words);
  for_each_site(
      "kirac::encode_links", links.order(), KOKKOS_LAMBDA(Parity parity, int x_cb) {
        std::int64_t word = 144 * links.order().lexicographic(links.order().position({parity, x_cb}));
        for (int mu = 0; mu < 4; ++mu) {
          const ColourMatrix<double> u = links.load({parity, x_cb}, mu);
          KIRAC_UNROLL
          for (int k = 0; k < 18; ++k) {
            const auto bits = Kokkos::bit_cast<std::uint64_t>(k % 2 == 0 ? u.entries[k / 2].re : u.entries[k / 2].im);
            stored(word++) = in_order(static_cast<std::uint32_t>(bits >> 32U), true);
            stored(word++) = in_order(static_cast<std::uint32_t>(bits), true);
          }
        }
      });
  Kokkos::deep_copy(words, stored);
  return words;
}

std::uint32_t word_sum(const HostWords& words, bool big_endian) {
  std::uint32_t sum = 0;
  for (const std::uint32_t word : std::span(words.data(), words.size())) {
    sum += in_order(word, big_endian);
  }
  return sum;
}

} // namespace kirac
