// Each layout against the formula of the program that has it.

#include "support/fixtures.hpp"

#include <numbers>

namespace kirac::test {
namespace {

/// A complex number of a field. Its `row` is a spin or a row, and its `column` a colour or a column.
struct Entry {
  int lex;
  int parity;
  int vector;
  int row;
  int column;

  int checkered() const { return parity * half + lex / 2; }

  int in_vector() const { return 3 * row + column; }

  static constexpr int volume = 4 * 6 * 2 * 8;
  static constexpr int half = volume / 2;
};

using Place = std::function<int(const Entry&)>;

constexpr double gap = -7;

Entry site_entry(int lex) {
  const auto [x, y, z, t] = reference::Gauge{{4, 6, 2, 8}, {}}.position(lex);
  return {lex, (x + y + z + t) % 2, 0, 0, 0};
}

/// Puts the numbers of an array in C order where `place` says, in complex numbers. It leaves out negative places.
std::vector<double> arranged(const Array& numbers, int rows, const Place& place) {
  std::vector<double> reals;
  for (int k = 0; k < std::ssize(numbers); ++k) {
    Entry entry = site_entry(k / (3 * rows) % Entry::volume);
    entry = {entry.lex, entry.parity, k / (3 * rows) / Entry::volume, k / 3 % rows, k % 3};
    if (const std::ptrdiff_t at = place(entry); at >= 0) {
      reals.resize(std::max(std::ssize(reals), 2 * at + 2), gap);
      reals[2 * at] = numbers[k].real();
      reals[2 * at + 1] = numbers[k].imag();
    }
  }
  return reals;
}

Array rotated(const Matrix& r, const Array& spinors) {
  Array result(spinors.size());
  for (std::size_t k = 0; k < 4 * spinors.size(); ++k) {
    const std::size_t to = k / 4;
    result[to] +=
        r(static_cast<int>(to % 12 / 3), static_cast<int>(k % 4)) * spinors[to - to % 12 + 3 * (k % 4) + to % 3];
  }
  return result;
}

/// Checks both directions, from main and from device memory, in one array or in pieces of the given sizes.
template <class Real, class Field, class Import>
void expect_layout_in(const Field& field, const Layout& layout, const std::vector<double>& expected,
                      const Import& error_after_import, std::vector<std::size_t> sizes) {
  const double rounding = 8 * std::numeric_limits<Real>::epsilon();
  std::vector<Real> host(expected.size(), static_cast<Real>(gap));
  const auto device = detail::upload<Real>(Communicator::self(), "array", host);
  sizes = sizes.empty() ? std::vector{host.size()} : sizes;
  for (Real* start : {host.data(), device.data()}) {
    const bool on_host = start == host.data();
    std::vector<std::span<Real>> arrays;
    arrays.reserve(sizes.size());
    for (const std::size_t size : sizes) {
      arrays.emplace_back(std::exchange(start, start + size), size);
    }
    to_host(field, arrays, layout);
    const std::vector<Real> written = on_host ? host : detail::download(device);
    EXPECT_LT(distance(Array(written.begin(), written.end()), Array(expected.begin(), expected.end())), rounding);
    EXPECT_LT(error_after_import(arrays), rounding);
  }
}

template <class Field, class Import>
void expect_layout(const Field& field, const Layout& layout, const std::vector<double>& expected,
                   const Import& error_after_import, const std::vector<std::size_t>& sizes) {
  expect_layout_in<double>(field, layout, expected, error_after_import, sizes);
  expect_layout_in<float>(field, layout, expected, error_after_import, sizes);
}

class HostLayout : public testing::Test {
protected:
  static constexpr int ls = 5;

  void expect_spinors(const Layout& layout, const Place& place, const Matrix& rotation = Matrix(4, 1),
                      const std::vector<std::size_t>& sizes = {}) const {
    const auto field = random_field(shape, 1);
    const auto error = [&](const InputArrays& arrays) {
      const SpinorField<Double> made(shape);
      from_host(made, arrays, layout);
      return std::max(distance(values(made), values(field)), std::abs(norm2(made) / norm2(field) - 1));
    };
    expect_layout(field, layout, arranged(rotated(rotation, values(field)), 4, place), error, sizes);
  }

  void expect_links(const Layout& layout, const Place& place, const std::vector<std::size_t>& sizes = {}) const {
    const auto error = [&](const InputArrays& arrays) {
      const GaugeField made(shape.lattice);
      from_host(made, arrays, layout);
      return distance(to_host(made), links.links);
    };
    expect_layout(to_field(links), layout, arranged(links.links, 3, place), error, sizes);
  }

  /// `place(site, block, i, j)` is that of a real part, for j <= i.
  void expect_clover(const Layout& layout, const std::function<int(const Entry&, int, int, int)>& place,
                     const std::vector<std::size_t>& sizes = {}, double factor = 1) const {
    const CloverField<Double> term = clover_term(to_field(links), 1.5, 1.3).shifted(0.5);
    std::vector<double> expected(std::size_t{72} * Entry::volume, gap);
    for (int lex = 0; lex < Entry::volume; ++lex) {
      const Matrix a = factor * reference::clover(links, lex, 2, 1.3);
      for (int k = 0; k < 144; ++k) {
        if (const int i = k / 12, j = k % 12; i / 6 == j / 6 && j <= i) {
          const int at = place(site_entry(lex), i / 6, i % 6, j % 6);
          expected.at(at + (i == j ? 0 : 1)) = a(i, j).imag();
          expected.at(at) = a(i, j).real();
        }
      }
    }
    const auto x = random_field({shape.lattice}, 2);
    const auto error = [&](const InputArrays& arrays) {
      return distance(values(clover_from_host(shape.lattice, arrays, layout) * x), values(term * x));
    };
    expect_layout(term, layout, expected, error, sizes);
  }

  Shape shape{Lattice(uneven), ls};
  reference::Gauge links = random_gauge(uneven, 1);
};

constexpr int volume = Entry::volume;
constexpr int half = Entry::half;

int by_rows(int i, int j) { return i * (i - 1) / 2 + j; }

int quda_packed(int block, int i, int j) {
  return 36 * block + (i == j ? i : 6 + 2 * (15 - (6 - j) * (5 - j) / 2 + i - j - 1));
}

TEST_F(HostLayout, Qdp) {
  const auto spinor = [](const Entry& e) { return 12 * (e.vector * volume + e.checkered()) + e.in_vector(); };
  expect_spinors(layouts::qdp.spinors, spinor);
  expect_spinors(layouts::qdp.spinors, spinor, Matrix(4, 1), std::vector<std::size_t>(ls, std::size_t{24} * volume));
  expect_links(
      layouts::qdp.links, [](const Entry& e) { return 9 * (e.vector * volume + e.checkered()) + e.in_vector(); },
      std::vector<std::size_t>(4, std::size_t{18} * volume));
  expect_clover(layouts::qdp.clover, [](const Entry& e, int block, int i, int j) {
    return 72 * e.checkered() + (i == j ? 6 * block + i : 12 + 30 * block + 2 * by_rows(i, j));
  });
}

TEST_F(HostLayout, Milc) {
  shape.ls = 1;
  expect_spinors(
      layouts::milc.spinors, [](const Entry& e) { return 12 * e.checkered() + e.in_vector(); },
      reference::gamma(0) * reference::gamma(1) * reference::gamma(2) * reference::gamma(3));
  expect_links(layouts::milc.links, [](const Entry& e) { return 9 * (4 * e.checkered() + e.vector) + e.in_vector(); });
  Layout in_sites = layouts::milc.links;
  in_sites.site_stride = 82;
  expect_links(in_sites, [](const Entry& e) { return 41 * e.checkered() + 9 * e.vector + e.in_vector(); });
  expect_clover(layouts::milc.clover,
                [](const Entry& e, int block, int i, int j) {
                  return i == j ? 12 * e.checkered() + 6 * block + i
                                : 12 * volume + 60 * e.checkered() + 30 * block + 2 * by_rows(i, j);
                },
                {std::size_t{12} * volume, std::size_t{60} * volume});
}

TEST_F(HostLayout, Cps) {
  const auto odd_first = [](int parity, const Entry& e) {
    return 12 * (((1 - parity) * ls + e.vector) * half + e.lex / 2) + e.in_vector();
  };
  expect_spinors(layouts::cps.spinors, [&](const Entry& e) { return odd_first((e.parity + e.vector) % 2, e); });
  Layout four_d = layouts::cps.spinors;
  four_d.parity_counts_s = false;
  expect_spinors(four_d, [&](const Entry& e) { return odd_first(e.parity, e); });
  expect_links(layouts::cps.links,
               [](const Entry& e) { return 9 * (4 * e.checkered() + e.vector) + 3 * e.column + e.row; });
  expect_clover(
      layouts::cps.clover,
      [](const Entry& e, int block, int i, int j) { return 72 * e.checkered() + 36 * block + i * i + 2 * j; },
      std::vector<std::size_t>(2, std::size_t{72} * half));
  expect_spinors(layouts::cps_canonical.spinors,
                 [](const Entry& e) { return 12 * (e.vector * volume + e.lex) + e.in_vector(); });
  expect_links(layouts::cps_canonical.links, [](const Entry& e) { return 9 * (4 * e.lex + e.vector) + e.in_vector(); });
}

TEST_F(HostLayout, QudaNative) {
  const Matrix ukqcd =
      std::numbers::sqrt2 / 2 * Matrix(4, Array{0, 1, 0, 1, -1, 0, -1, 0, 0, 1, 0, -1, -1, 0, 1, 0}.data());
  for (const int n : {2, 4}) {
    const auto floatn = [=](int reals, int stride, int parity, int x_cb, int real) {
      return parity * reals * stride + (real / n * stride + x_cb) * n + real % n;
    };
    expect_spinors(
        layouts::quda_native(n).spinors,
        [&](const Entry& e) {
          return floatn(24, ls * half, e.parity, e.vector * half + e.lex / 2, 2 * e.in_vector()) / 2;
        },
        ukqcd);
    expect_clover(
        layouts::quda_native(n).clover,
        [&](const Entry& e, int block, int i, int j) {
          return floatn(72, half, e.parity, e.lex / 2, quda_packed(block, i, j));
        },
        {}, 0.5);
  }
  constexpr int stride = half + 24;
  Layout padded = layouts::quda_native(4).links;
  padded.chunk_stride = std::int64_t{2} * stride;
  expect_links(padded,
               [](const Entry& e) { return (36 * e.parity + 9 * e.vector + e.in_vector()) * stride + e.lex / 2; });

  // One parity of these links takes 72 * 193 floats, which are rounded up to a multiple of 32.
  padded.chunk_stride = std::int64_t{2} * (half + 1);
  std::vector<float> array(13920 + 72 * 193 - 2);
  to_host(to_field(links), array, padded);
  EXPECT_EQ(array[13920], static_cast<float>(links.link(1, 0)(0, 0).real()));
}

TEST_F(HostLayout, SpinInsideWithSFastestAndAFactor) {
  expect_spinors(
      {.vectors = VectorPlace::fastest, .transposed = true, .factor = -0.25},
      [](const Entry& e) { return 12 * (ls * e.lex + e.vector) + 4 * e.column + e.row; }, Matrix(4, -0.25));
  expect_clover({}, [](const Entry& e, int block, int i, int j) { return 72 * e.lex + quda_packed(block, i, j); });
}

TEST_F(HostLayout, AFieldOfOneParity) {
  shape.parity = Parity::odd;
  expect_spinors(layouts::qdp.spinors, [](const Entry& e) {
    return e.parity == 0 ? -1 : 12 * (e.vector * half + e.lex / 2) + e.in_vector();
  });
  const auto field = random_field(shape, 1);
  for (const Layout& whole : {Layout{}, layouts::cps.spinors}) {
    const auto all = random_field(shape.on(std::nullopt), 2);
    Array array(12 * all.shape().vectors());
    to_host(all, array, whole);
    to_host(field, array, whole);
    const Array expected = combine(1, values(all[Parity::even]), 1, values(field));
    from_host(all, array, whole);
    EXPECT_EQ(values(all), expected);
  }
}

TEST_F(HostLayout, BasesHaveTheirGammaMatrices) {
  const Number i(0, 1);
  const std::array<Array, 3> pauli{{{0, 1, 1, 0}, {0, -i, i, 0}, {1, 0, 0, -1}}};
  const auto gamma = [&](GammaBasis basis, int mu) {
    Matrix upper(4);
    for (int k = 0; k < 4; ++k) {
      upper(k / 2, 2 + k % 2) = (basis == GammaBasis::ukqcd ? 1.0 : -1.0) * (mu < 3       ? i * pauli.at(mu)[k]
                                                                             : k % 3 == 0 ? 1.0
                                                                                          : 0.0);
    }
    const Matrix diagonal(4, Array{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 0, 0, 0, 0, -1}.data());
    return basis == GammaBasis::ukqcd && mu == 3 ? diagonal : upper + adjoint(upper);
  };
  const Array psi = random_array(12 * shape.vectors(), 1);
  for (const GammaBasis basis : {GammaBasis::ukqcd, GammaBasis::chiral}) {
    const auto in_basis = [&](const Array& numbers) {
      Array result(numbers.size());
      to_host(to_field(shape, numbers), result, {.basis = basis});
      return result;
    };
    for (int mu = 0; mu < 4; ++mu) {
      EXPECT_LT(distance(in_basis(rotated(reference::gamma(mu), psi)), rotated(gamma(basis, mu), in_basis(psi))),
                1e-14);
    }
  }
}

TEST_F(HostLayout, RefusesWhatDoesNotFit) {
  const SpinorField<Double> field(shape);
  const GaugeField gauge(shape.lattice);
  Array array(12 * shape.vectors());
  const auto with = [&](const Layout& layout) { return [&, layout] { from_host(field, array, layout); }; };
  EXPECT_THAT(with({.factor = 0}), refuses("factor must be finite and not zero, but is 0"));
  EXPECT_THAT(with({.chunk = 3}), refuses("chunk must be 0, or a 2, 4 or 8 that divides 24 reals, but is 3"));
  EXPECT_THAT(with({.site_stride = 12}), refuses("site_stride is 12, but must be at least 24"));
  EXPECT_THAT(with({.vector_stride = std::int64_t{1} << 62U}), refuses("fit in memory"));
  EXPECT_THAT(with({.site_stride = 26}), refuses("but the array has 46080"));
  EXPECT_THAT(with(layouts::qdp.clover), refuses("only a layout of a clover term"));
  EXPECT_THAT([&] { to_host(field[Parity::odd], array, layouts::qdp.spinors); }, refuses("takes 23040 reals"));
  EXPECT_THAT([&] { from_host(gauge, array, layouts::milc.spinors); }, refuses("only a layout of spinors"));
  EXPECT_THAT([&] { from_host(gauge, std::vector<Array>(3, array)); }, refuses("each vector (4), but there are 3"));
  EXPECT_THAT([&] { from_host(gauge, {Width::full, {nullptr}}); }, refuses("null"));
}

} // namespace
} // namespace kirac::test
