// Seeded random fields and random damage, for every format.

#include "io/samples.hpp"

namespace kirac::test {
namespace {

class FileProperty : public testing::TestWithParam<const char*> {
protected:
  struct Sample {
    Coord extents;
    Array values;
    std::string bytes;
  };

  int below(std::size_t bound) { return static_cast<int>(random() % bound); }

  Sample draw() {
    const Coord extents{2 + 2 * below(3), 2 + 2 * below(2), 2 + 2 * below(2), 2 + 2 * below(3)};
    const auto path = folder / "written";
    if (is_propagator()) {
      const auto quark = random_field({.lattice = Lattice(extents), .columns = 1 + below(3)}, random());
      format == "npy" ? write_npy(path, quark) : write_usqcd(path, quark, quark);
      return {extents, values(quark), contents(path)};
    }
    reference::Gauge links = random_gauge(extents, random());
    if (format == "scidac" || format == "openqcd") {
      return {extents, links.links, format == "scidac" ? scidac_file(links) : openqcd_file(links)};
    }
    (format == "nersc" ? write_nersc : (format == "ildg" ? write_ildg : write_milc))(path, to_field(links));
    if (format == "milc") {
      for (double& part : std::span(reinterpret_cast<double*>(links.links.data()), 2 * links.links.size())) {
        const volatile auto rounded = static_cast<float>(part); // g++ 12, as nvcc's host, would drop the rounding
        part = rounded;
      }
    }
    return {extents, links.links, contents(path)};
  }

  /// Nothing if the file is refused with an `Error` that names it.
  std::optional<Array> read(const std::string& bytes, const Coord& extents) const {
    save(folder / "file", bytes);
    try {
      return is_propagator() ? to_host(read_propagator(folder / "file", Lattice(extents)))
                             : to_host(read_gauge(folder / "file"));
    } catch (const Error& error) {
      EXPECT_THAT(error.what(), testing::HasSubstr("file\": "));
      return std::nullopt;
    }
  }

  bool is_propagator() const { return format == "npy" || format == "usqcd"; }

  std::string format = GetParam();
  std::mt19937 random{2027};
  Folder folder;
};

INSTANTIATE_TEST_SUITE_P(Files, FileProperty,
                         testing::Values("nersc", "ildg", "scidac", "milc", "openqcd", "usqcd", "npy"),
                         [](const auto& format) { return std::string(format.param); });

TEST_P(FileProperty, WhatIsWrittenIsReadBackExactly) {
  for (int trial = 0; trial < 12; ++trial) {
    const Sample sample = draw();
    EXPECT_TRUE(read(sample.bytes, sample.extents) == sample.values) << sample.extents;
  }
}

// LIME files stay whole if they lose only their last checksum.
TEST_P(FileProperty, ATruncatedFileIsRefusedOrStillWhole) {
  const Sample sample = draw();
  std::vector<std::size_t> lengths;
  for (std::size_t at = 0; at != std::string::npos; at = sample.bytes.find("\x45\x67\x89\xab", at + 1)) {
    lengths.push_back(at);
  }
  for (int trial = 0; trial < 40; ++trial) {
    lengths.insert(lengths.end(), {std::size_t{1} * below(sample.bytes.size()), std::size_t{1} * below(400),
                                   sample.bytes.size() - 1 - below(400)});
  }
  for (const std::size_t length : lengths) {
    const auto result = read(sample.bytes.substr(0, length), sample.extents);
    EXPECT_TRUE(!result || (result == sample.values && length + 300 > sample.bytes.size())) << length;
  }
}

// Without a checksum, a file can show damage only in its header.
TEST_P(FileProperty, ADamagedFileIsRefusedOrStillRight) {
  const Sample sample = draw();
  const std::size_t guarded = format == "npy" ? 128 : (format == "openqcd" ? 24 : sample.bytes.size());
  int refused = 0;
  for (int trial = 0; trial < 600; ++trial) {
    std::string bytes = sample.bytes;
    const std::size_t near_an_end = below(std::min<std::size_t>(guarded, 2500));
    const std::size_t at =
        std::array{near_an_end, guarded - 1 - near_an_end / 8, std::size_t{1} * below(guarded)}.at(trial % 3);
    if (trial % 4 == 0) {
      bytes.erase(at, 1 + below(8));
    } else {
      bytes[at] = static_cast<char>(bytes[at] ^ (trial % 4 == 1 ? 1 + below(255) : 1 << below(8)));
    }
    const auto result = read(bytes, sample.extents);
    refused += result ? 0 : 1;
    // A `.npy` header with the other byte order is a valid one.
    const bool valid = format == "npy" && bytes.find("'>c16'") != std::string::npos;
    EXPECT_TRUE(!result || result == sample.values || valid) << "trial " << trial << " at byte " << at;
  }
  EXPECT_GT(refused, 200);
}

} // namespace
} // namespace kirac::test
