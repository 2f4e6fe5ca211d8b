#include "io/samples.hpp"

namespace kirac::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class GaugeFormats : public testing::Test {
protected:
  GaugeFile read(const std::string& bytes, const ReadOptions& options = {}) const {
    save(folder / "field", bytes);
    return read_gauge_file(folder / "field", {}, options);
  }

  void expect_refusal(const std::string& bytes, const std::string& cause) const {
    EXPECT_THAT([&] { read(bytes); }, refuses(cause));
  }

  double error(const std::string& bytes) const { return distance(to_host(read(bytes).links), links.links); }

  Folder folder;
  reference::Gauge links = random_gauge({2, 4, 6, 2}, 1);
  std::string body = link_bytes<double>(links, true);
  std::string format = lime("ildg-format", ildg_xml(links, 64));
  std::string data = lime("ildg-binary-data", body);
  std::string checksum = lime("scidac-checksum", checksum_xml(body, 576));
};

TEST_F(GaugeFormats, AreRecognisedByTheirContent) {
  for (const auto& [name, bytes] : {std::pair{"ildg", format + data + checksum},
                                    {"scidac", scidac_file(links)},
                                    {"milc", milc_file(links, true)},
                                    {"milc", milc_file(links, false)},
                                    {"openqcd", openqcd_file(links)}}) {
    EXPECT_EQ(read(bytes).format, name);
    EXPECT_THAT(read(bytes).verified, ElementsAre(name[0] == 'o' ? "plaquette" : "checksum"));
    EXPECT_LE(error(bytes), name[0] == 'm' ? 1e-7 : 0) << name;
  }
}

TEST_F(GaugeFormats, IldgMayHaveTwoRowsSinglePrecisionAndUntidyRecords) {
  const std::string xml = ildg_xml(links, 32);
  EXPECT_LT(
      error(lime("ildg-format", xml + "<rows>2</rows>") + lime("ildg-binary-data", link_bytes<float>(links, true, 2))),
      3e-7);
  const std::string untidy =
      "<?xml ?>\r\n<!-- <lx>8</lx> -->\r\n<a b=\"open><LX >\r\n +2 </LX><ildg:ly unit='1'>4</ildg:ly>"
      "<lz>6</lz><lt>2</lt><note/><Precision>64</Precision></a>";
  EXPECT_EQ(error(lime("strange", "x") + lime("ILDG-Format", untidy) + data + checksum + "\r\n"), 0);
  EXPECT_EQ(error(data + checksum + format), 0);
}

TEST_F(GaugeFormats, ABareIldgFileNeedsItsSize) {
  expect_refusal(data, "bare ILDG file");
  EXPECT_EQ(to_host(read(data, {Coord{2, 4, 6, 2}}).links), links.links);
  EXPECT_NEAR(read(lime("ildg-binary-data", link_bytes<float>(links, true)), {Coord{2, 4, 6, 2}}).plaquette,
              reference::plaquette(links), 1e-7);
  EXPECT_THAT([&] { read(data, {Coord{2, 4, 6, 8}}); }, refuses("truncated"));
  EXPECT_THAT([&] { read(format + data, {Coord{4, 2, 6, 2}}); }, refuses("its lattice is 2x4x6x2, not 4x2x6x2"));
}

TEST_F(GaugeFormats, EveryStatedMeasurementIsVerified) {
  const double plaquette = reference::plaquette(links);
  for (const auto& [type, before, after] : {std::tuple{"xlf-info", "time = 1\r\n Plaquette  = ", "\r\n"},
                                            {"scidac-record-xml", "<usqcdInfo><plaq>", "</plaq></usqcdInfo>"},
                                            {"grid-format", "<plaquette>", "</plaquette>"}}) {
    EXPECT_THAT(read(lime(type, join(before, plaquette, after)) + format + data).verified, ElementsAre("plaquette"));
    expect_refusal(lime(type, join(before, plaquette + 1e-5, after)) + format + data, "plaquette");
  }
  EXPECT_EQ(error(lime("xlf-info", join("plaquette = ", 6 * links.volume() * plaquette)) + format + data), 0);
  const std::string wrong = lime("scidac-checksum", "<suma>1</suma><sumb>2</sumb>");
  expect_refusal(format + data + wrong, "but the file says 00000001 00000002");
  EXPECT_THAT(read(format + data + wrong, {.ignore_checksum = true}).verified, testing::IsEmpty());

  write_nersc(folder / "nersc", to_field(links));
  const auto with_sums = [&](std::array<unsigned, 2> sums) {
    return replaced(contents(folder / "nersc"), "END_HEADER",
                    join(std::hex, "SCIDAC_CHECKSUMA = ", sums[0], "\nSCIDAC_CHECKSUMB = ", sums[1], "\nEND_HEADER"));
  };
  EXPECT_EQ(error(with_sums(scidac_sums(body, 576))), 0);
  expect_refusal(with_sums({1, 2}), "checksum");
}

TEST_F(GaugeFormats, NameWhatIsWrong) {
  const std::string milc = milc_file(links, true);
  expect_refusal(format + data + data, "ambiguous: it holds 2 gauge fields");
  expect_refusal(lime("scidac-private-file-xml", "<dims>4 2 6 2</dims>") + format + data, "ambiguous");
  expect_refusal(lime("ildg-format", ildg_xml(links, 64) + "<lx>4</lx>") + data, "<lx> twice");
  expect_refusal(lime("ildg-format", ildg_xml(links, 32)) + data, "too long");
  expect_refusal(lime("ildg-format", replaced(ildg_xml(links, 64), "su3", "su2")) + data, "SU2GAUGE");
  expect_refusal(replaced(scidac_file(links), "<volfmt>0", "<volfmt>1"), "several files");
  expect_refusal(format + data + std::string(144, 'x'), "no LIME record starts at");
  expect_refusal(format, "without data");
  std::string many;
  for (int k = 0; k <= 10'000; ++k) {
    many += lime("x", "");
  }
  expect_refusal(many, "limit of 10000");
  expect_refusal(milc.substr(0, 84) + bytes_of(1, true) + milc.substr(88), "site list");
  expect_refusal(bytes_of(59354, true) + milc.substr(4), "before 5");
  expect_refusal(openqcd_file(links).substr(0, 24) + link_bytes<double>(links, false), "DDalphaAMG");
  expect_refusal(openqcd_file(links).substr(0, 28 + 192 * links.volume()), "spinor field");
  expect_refusal("\x1f\x8b" + body, "gzip");
}

TEST_F(GaugeFormats, MilcLinksThatAreNotFiniteAreRefusedDespiteTheirChecksum) {
  for (const double bad : {HUGE_VAL, std::nan("")}) {
    for (const bool big_endian : {false, true}) {
      links.links.back() = {0, bad};
      expect_refusal(milc_file(links, big_endian), "not finite");
      EXPECT_THAT([&] { read_gauge(folder / "field"); }, refuses("not finite"));
    }
  }
  // These two words share a rotation, and their XOR has the exponent of a NaN.
  links.links.assign(links.links.size(), 0);
  links.links[0] = 1;
  links.links[14] = {0, 2};
  save(folder / "field", milc_file(links, true));
  EXPECT_EQ(to_host(read_gauge(folder / "field")), links.links);
}

TEST_F(GaugeFormats, AClaimBeyondTheFileIsRefusedBeforeAnyAllocation) {
  const std::string huge = bytes_of(240, true);
  expect_refusal(milc_file(links, true).replace(4, 16, huge + huge + huge + huge), "truncated");
  expect_refusal(openqcd_file(links).replace(0, 8, bytes_of(4000, false) + bytes_of(4000, false)), "truncated");
  expect_refusal(format + std::string(data).replace(8, 8, 8, '\xff'), "truncated");
  expect_refusal(lime("ildg-format", replaced(ildg_xml(links, 64), "<lx>2", "<lx>20000000")) + data, "truncated");
}

TEST_F(GaugeFormats, AreWrittenAsOtherProgramsWantThem) {
  write_ildg(folder / "a<b>&c", to_field(links));
  const auto records = lime_contents(contents(folder / "a<b>&c"));
  std::vector<std::string> types;
  std::ranges::transform(records, std::back_inserter(types), [](const auto& r) { return join(r.type, ' ', r.flags); });
  ASSERT_THAT(types, ElementsAre("scidac-private-file-xml 128", "scidac-file-xml 64", "scidac-private-record-xml 128",
                                 "scidac-record-xml 0", "ildg-format 0", "ildg-data-lfn 0", "ildg-binary-data 0",
                                 "scidac-checksum 64"));
  EXPECT_THAT(records[0].payload, HasSubstr("<dims>2 4 6 2 </dims>"));
  EXPECT_THAT(records[2].payload, HasSubstr("<typesize>144</typesize><datacount>4</datacount>"));
  EXPECT_THAT(records[4].payload, HasSubstr(ildg_xml(links, 64)));
  EXPECT_STREQ(records[5].payload.c_str(), "a<b>&c");
  EXPECT_TRUE(records[6].payload == body);
  EXPECT_THAT(records[7].payload, HasSubstr(checksum_xml(body, 576)));

  write_milc(folder / "milc", to_field(links));
  EXPECT_TRUE(contents(folder / "milc").replace(20, 64, 64, '\0') == milc_file(links, true));
  links.links[0] = 1e60;
  EXPECT_THAT([&] { write_milc(folder / "milc", to_field(links)); }, refuses("overflow single precision"));
}

} // namespace
} // namespace kirac::test
