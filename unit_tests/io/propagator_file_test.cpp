#include "io/samples.hpp"

namespace kirac::test {
namespace {

class PropagatorFiles : public testing::Test {
protected:
  static constexpr std::size_t sites = 32;

  Array read(const std::string& bytes) const {
    save(folder / "file", bytes);
    return values(read_propagator(folder / "file", lattice));
  }

  std::span<const Number> column(int number) const { return std::span(quark).subspan(12 * sites * number, 12 * sites); }

  static std::string start(const std::string& type) {
    return scidac_start({2, 2, 4, 2}, "<usqcdPropFile><type>USQCD_DiracFermion_" + type + "</type></usqcdPropFile>");
  }

  Folder folder;
  Lattice lattice{{2, 2, 4, 2}};
  Array quark = random_array(144 * sites, 1);
  std::string scalar_source = scidac_field('F', 8, "", std::string(8 * sites, '\0'));
};

TEST_F(PropagatorFiles, TwelveSinksAreOrderedByTheirLabels) {
  std::string bytes = start("ScalarSource_TwelveSink") + scalar_source;
  for (int k = 0; k < 12; ++k) {
    EXPECT_THAT([&] { read(bytes); }, refuses("truncated"));
    bytes += scidac_field('F', 96, join("<spin>", k % 4, "</spin><color>", k / 4, "</color>"),
                          complex_bytes<float>(column(3 * (k % 4) + k / 4), true));
  }
  EXPECT_LT(distance(read(bytes), quark), 1e-7);
}

TEST_F(PropagatorFiles, SourcesMayCoverOnlyATimeSlice) {
  const std::string slice =
      lime("scidac-private-record-xml", "<recordtype>2</recordtype><precision>F</precision><typesize>8</typesize>") +
      lime("scidac-binary-data", std::string(4 * sites, '\0'));
  EXPECT_THAT(read(start("ScalarSource_Sink_Pairs") + slice +
                   scidac_field('D', 192, "", complex_bytes<double>(column(0), true))),
              testing::ElementsAreArray(column(0)));
}

TEST_F(PropagatorFiles, OneFieldMayHoldTheWholeMatrix) {
  Array matrices;
  for (std::size_t k = 0; k < quark.size(); ++k) {
    const std::size_t sink = 3 * (k / 36 % 4) + k / 3 % 3;
    matrices.push_back(column(static_cast<int>(3 * (k / 9 % 4) + k % 3))[12 * (k / 144) + sink]);
  }
  EXPECT_EQ(read(scidac_start({2, 2, 4, 2}, "") + scidac_field('D', 2304, "", complex_bytes<double>(matrices, true))),
            quark);
}

TEST_F(PropagatorFiles, AreWrittenAsSourceSinkPairs) {
  const auto source = point_source(lattice, {});
  write_usqcd(folder / "written", source, to_field(source.shape(), quark));
  const auto records = lime_contents(contents(folder / "written"));
  ASSERT_EQ(records.size(), 2 + 12 * 8);
  EXPECT_THAT(records[1].payload, testing::HasSubstr("<type>USQCD_DiracFermion_Source_Sink_Pairs</type>"));
  EXPECT_THAT(records[2 + 8 * 7 + 1].payload, testing::HasSubstr("<usqcdSourceInfo>"));
  EXPECT_THAT(records[2 + 8 * 7 + 5].payload, testing::HasSubstr("<spin>2</spin><color>1</color>"));
  EXPECT_TRUE(records[2 + 8 * 7 + 6].payload == complex_bytes<double>(column(7), true));
  EXPECT_THAT(records[2 + 8 * 7 + 7].payload, testing::HasSubstr(checksum_xml(records[2 + 8 * 7 + 6].payload, 192)));
  EXPECT_THAT([&] { read_propagator(folder / "written", Lattice({2, 4, 2, 2})); }, refuses("its lattice is 2x2x4x2"));
  EXPECT_THAT([&] { read_gauge(folder / "written"); }, refuses("perhaps a propagator"));
  EXPECT_THAT([&] { read(scidac_file(random_gauge({2, 2, 4, 2}, 1))); }, refuses("but a gauge field"));
}

} // namespace
} // namespace kirac::test
