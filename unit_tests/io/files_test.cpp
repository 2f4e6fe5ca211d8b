#include "io/samples.hpp"

#include <cstring>
#include <numeric>

namespace kirac::test {
namespace {

class Nersc : public testing::Test {
protected:
  /// The file, written here from the format's description.
  template <class Real>
  std::string file(int rows, bool big_endian, const std::string& floating_point) const {
    const std::string body = link_bytes<Real>(links, big_endian, rows);
    const std::string native = link_bytes<Real>(links, false, rows);
    std::vector<std::uint32_t> words(native.size() / 4);
    std::memcpy(words.data(), native.data(), native.size());
    const std::uint32_t checksum = std::reduce(words.begin(), words.end());
    return join("BEGIN_HEADER\nDATATYPE = 4D_SU3_GAUGE", rows == 3 ? "_3x3" : "",
                "\nDIMENSION_1 = 2\nDIMENSION_2 = 4\nDIMENSION_3 = 2\nDIMENSION_4 = 6\nPLAQUETTE = ",
                reference::plaquette(links), "\nCHECKSUM = ", std::hex, checksum, "\nFLOATING_POINT = ", floating_point,
                "\nEND_HEADER\n", body);
  }

  Array read(const std::string& bytes) const {
    save(folder / "field", bytes);
    return to_host(read_gauge(folder / "field"));
  }

  void expect_refusal(const std::string& bytes, const std::string& cause) const {
    EXPECT_THAT([&] { read(bytes); }, testing::AllOf(refuses(cause), refuses("field\"")));
  }

  Folder folder;
  reference::Gauge links = random_gauge({2, 4, 2, 6}, 1);
  std::string clean = file<double>(3, true, "IEEE64BIG");
};

TEST_F(Nersc, ReadsEveryEncoding) {
  for (const int rows : {2, 3}) {
    for (const bool big : {true, false}) {
      for (const std::string order : {big ? "BIG" : "LITTLE", ""}) {
        EXPECT_LT(distance(read(file<double>(rows, big, "IEEE64" + order)), links.links), 1e-15);
        EXPECT_LT(distance(read(file<float>(rows, big, "IEEE32" + order)), links.links), 3e-7);
      }
    }
  }
  EXPECT_LT(distance(read(replaced(file<float>(2, true, "X"), "FLOATING_POINT = X\n", "")), links.links), 3e-7);
}

TEST_F(Nersc, WritesWhatItReads) {
  write_nersc(folder / "written", to_field(links));
  const std::string written = contents(folder / "written");
  EXPECT_EQ(written.substr(written.find("END_HEADER")), clean.substr(clean.find("END_HEADER")));
  EXPECT_EQ(read(written), links.links);
  EXPECT_NEAR(read_gauge_file(folder / "written").plaquette, reference::plaquette(links), 1e-15);
  EXPECT_THAT(folder.names(), testing::ElementsAre("field", "written"));
}

TEST_F(Nersc, ReadsUntidyHeadersLikeCleanOnes) {
  for (const auto& [from, to] : std::vector<std::pair<std::string, std::string>>{
           {"BEGIN_HEADER\n", "\xEF\xBB\xBF\n begin_header \r\n\n"},
           {"END_HEADER\n", "NOTE = a = b\nNOTE =\nno key\nLINK_TRACE =\nEND_HEADER\r\n"},
           {"DIMENSION_2 = 4\n", "\tdimension_2=+4 \r\nDIMENSION_2 = +4\n"},
           {"CHECKSUM = ", "CHECKSUM  =   0x"},
           {"IEEE64BIG", "ieee64big"}}) {
    EXPECT_EQ(read(replaced(clean, from, to)), links.links) << to;
  }
}

TEST_F(Nersc, NamesWhatIsWrong) {
  expect_refusal("", "empty");
  expect_refusal(clean.substr(1), "not a NERSC,");
  expect_refusal(clean.substr(0, 60), "no END_HEADER");
  expect_refusal("BEGIN_HEADER\n" + std::string(2 << 20, '\n') + clean, "limit of 1 MiB");
  expect_refusal(clean.substr(0, clean.size() - 1), "truncated");
  expect_refusal(clean + "x", "too long");
  expect_refusal(replaced(clean, "DIMENSION_4 = 6", "DIMENSION_4 = 60000000"), "truncated");
  expect_refusal(replaced(clean, "DIMENSION_4 = 6", "DIMENSION_4 = 5"), "even and positive");
  expect_refusal(replaced(clean, "DIMENSION_4 = 6", "DIMENSION_4 = 6.5"), "DIMENSION_4 is not a valid number");
  expect_refusal(replaced(clean, "DIMENSION_4 = 6", "DIMENSION_3 = 6"), "DIMENSION_3 twice");
  expect_refusal(replaced(clean, "DIMENSION_4", "DIMENSION_5"), "no DIMENSION_4");
  expect_refusal(replaced(clean, "SU3", "SU2"), "4D_SU2_GAUGE");
  expect_refusal(replaced(clean, "IEEE64BIG", "TIDSP32"), "TIDSP32");
  expect_refusal(replaced(replaced(clean, "IEEE64BIG", "IEEE64"), "CHECKSUM", "SUM"), "byte order is unknown");
  expect_refusal(replaced(clean, "2\nDIMENSION_2 = 4", "4\nDIMENSION_2 = 2"), "plaquette");
  clean[clean.size() - 1000] ^= 1;
  expect_refusal(clean, "checksum");
  EXPECT_THAT([&] { read_gauge(folder / "absent"); }, refuses("No such file"));
  EXPECT_THAT([&] { read_gauge(folder / ""); }, refuses("directory"));
}

TEST_F(Nersc, AFailedWriteLosesNothing) {
  save(folder / "field", clean);
  links.links[5] = unset;
  EXPECT_THAT([&] { write_nersc(folder / "field", to_field(links)); }, refuses("not finite"));
  EXPECT_THAT([&] { require_writable(folder / "absent/field"); }, refuses("No such file"));
  EXPECT_THAT([&] { require_writable(folder / "."); }, refuses("not a regular file"));
  EXPECT_EQ(contents(folder / "field"), clean);
  EXPECT_THAT(folder.names(), testing::ElementsAre("field"));
}

class Npy : public testing::Test {
protected:
  static std::string file(const std::string& type, const std::string& order, const std::string& body) {
    const std::string text =
        "{'descr': '" + type + "', 'fortran_order': " + order + ", 'shape': (6, 2, 4, 2, 4, 3), }\n";
    return std::string("\x93NUMPY\1") + '\0' + static_cast<char>(text.size()) + '\0' + text + body;
  }

  template <class Real>
  static std::string body(const Array& numbers, bool big_endian, bool complex = true) {
    std::string bytes;
    for (const Number z : numbers) {
      bytes += complex ? complex_bytes<Real>({&z, 1}, big_endian) : bytes_of(static_cast<Real>(z.real()), big_endian);
    }
    return bytes;
  }

  Array read(const std::string& bytes) const {
    save(folder / "field.npy", bytes);
    return values(read_npy(folder / "field.npy", shape));
  }

  Folder folder;
  Shape shape{.lattice = Lattice({2, 4, 2, 6})};
  Array numbers = random_array(12 * shape.vectors(), 1);
};

TEST_F(Npy, WritesWhatItReads) {
  shape.ls = 3;
  const auto field = random_field(shape, 1);
  write_npy(folder / "written.npy", field);
  const std::string written = contents(folder / "written.npy");
  EXPECT_THAT(written.substr(0, 128),
              testing::HasSubstr("'<c16', 'fortran_order': False, 'shape': (3, 6, 2, 4, 2, 4, 3)"));
  EXPECT_EQ(written.substr(128), body<double>(values(field), false));
  EXPECT_EQ(read(written), values(field));
}

TEST_F(Npy, ReadsWhatNumpyUsersSave) {
  EXPECT_EQ(read(file(">c16", "False", body<double>(numbers, true))), numbers);
  EXPECT_LT(distance(read(file("<c8", "False", body<float>(numbers, false))), numbers), 1e-7);
  EXPECT_EQ(read(file("<f8", "False", body<double>(numbers, false, false)))[7], numbers[7].real());
  // In Fortran order t runs fastest, then z; in C order they have strides 192 and 96.
  EXPECT_EQ(read(file("<c16", "True", body<double>(numbers, false)))[5 * 192 + 96], numbers[5 + 6]);
}

TEST_F(Npy, TakesNumbersWhoseSquaresOverflowAndFillsOneParity) {
  numbers[9] = 1e300;
  EXPECT_EQ(read(file("<c16", "False", body<double>(numbers, false))), numbers);
  const SpinorField<Double> whole = read_npy(folder / "field.npy", shape);
  EXPECT_EQ(values(read_npy(folder / "field.npy", shape.on(Parity::odd))), values(whole[Parity::odd]));
}

TEST_F(Npy, NamesWhatIsWrong) {
  const std::string clean = file("<c16", "False", body<double>(numbers, false));
  EXPECT_THAT([&] { read("1, 2, 3, 4, 5, 6"); }, refuses("not a NumPy"));
  EXPECT_THAT([&] { read(clean.substr(0, 30)); }, refuses("header is truncated"));
  EXPECT_THAT([&] { read(clean.substr(0, 3000)); }, refuses("it is truncated"));
  EXPECT_THAT([&] { read(replaced(clean, "<c16", "<i16")); }, refuses("\"<i16\""));
  EXPECT_THAT([&] { read(replaced(clean, "(6, 2,", "(2, 6,")); }, refuses("needs (6, 2, 4, 2, 4, 3)"));
  numbers[9] = unset;
  EXPECT_THAT([&] { read(file("<c16", "False", body<double>(numbers, false))); }, refuses("element 9"));
}

} // namespace
} // namespace kirac::test
