#include "support/fixtures.hpp"

#include <fstream>

namespace kirac::test {

double distance(const Array& actual, const Array& expected) {
  double largest = actual.size() == expected.size() ? 0 : HUGE_VAL;
  for (std::size_t k = 0; k < std::min(actual.size(), expected.size()); ++k) {
    const double difference = std::abs(actual[k] - expected[k]);
    largest = difference > largest || std::isnan(difference) ? difference : largest;
  }
  return largest / std::sqrt(reference::dot(expected, expected).real() / static_cast<double>(expected.size()));
}

double relative_residual(const Array& b, const Array& product) {
  const Array residual = combine(1, b, -1, product);
  return std::sqrt(reference::dot(residual, residual).real() / reference::dot(b, b).real());
}

Array random_array(std::size_t size, unsigned seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> uniform(-1, 1);
  Array array(size);
  std::ranges::generate(array, [&] { return Number{uniform(random), uniform(random)}; });
  return array;
}

Matrix random_su3(std::mt19937& random, double spread) {
  Matrix u = Matrix(3, 1) + spread * Matrix(3, random_array(9, random()).data());
  // Row 1 is made orthogonal twice, which removes the rounding error of the first time.
  for (const int row : {0, 1, 1}) {
    Number overlap = 0;
    double norm = 0;
    for (int c = 0; c < 3 && row == 1; ++c) {
      overlap += std::conj(u(0, c)) * u(1, c);
    }
    for (int c = 0; c < 3; ++c) {
      u(row, c) -= overlap * u(0, c);
      norm += std::norm(u(row, c));
    }
    for (int c = 0; c < 3; ++c) {
      u(row, c) /= std::sqrt(norm);
    }
  }
  for (int c = 0; c < 3; ++c) {
    u(2, c) = std::conj(u(0, (c + 1) % 3) * u(1, (c + 2) % 3) - u(0, (c + 2) % 3) * u(1, (c + 1) % 3));
  }
  return u;
}

reference::Gauge random_gauge(const Coord& extents, unsigned seed, double spread) {
  std::mt19937 random(seed);
  reference::Gauge gauge{{extents.x, extents.y, extents.z, extents.t}, {}};
  gauge.links.resize(std::size_t{36} * gauge.volume());
  for (int link = 0; link < 4 * gauge.volume(); ++link) {
    gauge.set_link(link / 4, link % 4, random_su3(random, spread));
  }
  return gauge;
}

GaugeField to_field(const reference::Gauge& gauge) {
  GaugeField field{Lattice({gauge.extents[0], gauge.extents[1], gauge.extents[2], gauge.extents[3]})};
  from_host(field, gauge.links);
  return field;
}

Folder::Folder() : path_(std::filesystem::path(testing::TempDir()) / join("kirac-test-", std::random_device()())) {
  std::filesystem::create_directory(path_);
}

Folder::~Folder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::vector<std::string> Folder::names() const {
  std::vector<std::string> all;
  for (const auto& entry : std::filesystem::directory_iterator(path_)) {
    all.push_back(entry.path().filename());
  }
  std::ranges::sort(all);
  return all;
}

std::string contents(const std::filesystem::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

void save(const std::filesystem::path& path, const std::string& bytes) {
  std::ofstream(path, std::ios::binary) << bytes;
}

} // namespace kirac::test
