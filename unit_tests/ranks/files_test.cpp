#include "io/samples.hpp"
#include "ranks/split.hpp"

#include <sys/resource.h>

#include <csignal>

namespace kirac::test {
namespace {

class SplitFiles : public testing::Test {
protected:
  SharedFolder folder;
};

TEST_F(SplitFiles, AreThoseOfOneRank) {
  for (const Lattice& lattice : split_lattices({2, 4, 2, 6})) {
    SCOPED_TRACE(describe(lattice));
    const GaugeField gauge = smooth_gauge(lattice);
    write_nersc(folder / "a:b", gauge);
    EXPECT_EQ(to_host(read_gauge(folder / "a:b", Ranks::self())), to_host(smooth_gauge(whole(lattice))));
    EXPECT_EQ(to_host(read_gauge(folder / "a:b", {.grid = lattice.ranks().grid()})), to_host(gauge));

    const auto field = noise({.lattice = lattice, .ls = 3});
    write_npy(folder / "field.npy", field);
    const Shape single{.lattice = whole(lattice), .ls = 3};
    EXPECT_EQ(values(read_npy(folder / "field.npy", single)), values(noise(single)));
    EXPECT_EQ(values(read_npy(folder / "field.npy", field.shape())), values(field));

    folder.once([](const Folder& own) {
      EXPECT_THAT(own.names(), testing::ElementsAre("a:b", "field.npy"));
      std::string bytes = contents(own / "field.npy");
      save(own / "field.npy", bytes.replace(bytes.find("False"), 5, "True "));
    });
    EXPECT_EQ(values(read_npy(folder / "field.npy", field.shape())),
              own_part(values(read_npy(folder / "field.npy", single)), lattice));
  }
}

TEST_F(SplitFiles, OfEveryFormatAreThoseOfOneRank) {
  for (const Lattice& lattice : split_lattices({2, 4, 2, 2})) {
    SCOPED_TRACE(describe(lattice));
    const Coord size = lattice.extents();
    const reference::Gauge links{{size.x, size.y, size.z, size.t}, to_host(smooth_gauge(whole(lattice)))};
    write_ildg(folder / "ildg", smooth_gauge(lattice));
    write_milc(folder / "milc", smooth_gauge(lattice));
    folder.once([&](const Folder& own) { save(own / "openqcd", openqcd_file(links)); });
    const Ranks ranks{.grid = lattice.ranks().grid(), .forced_halos = lattice.ranks().halos()};
    for (const char* name : {"ildg", "milc", "openqcd"}) {
      const Array single = to_host(read_gauge(folder / name, Ranks::self()));
      EXPECT_LE(distance(single, links.links), name[0] == 'm' ? 1e-7 : 0) << name;
      EXPECT_TRUE(to_host(read_gauge(folder / name, ranks)) == own_part(single, lattice, 9)) << name;
    }
    const auto quark = noise({.lattice = lattice, .columns = 2});
    write_usqcd(folder / "usqcd", quark, quark);
    EXPECT_TRUE(own_part(values(read_propagator(folder / "usqcd", whole(lattice))), lattice) == values(quark));
    EXPECT_TRUE(values(read_propagator(folder / "usqcd", lattice)) == values(quark));
  }
}

TEST_F(SplitFiles, DamageOnOneRankReachesAll) {
  const Lattice lattice = split_lattice({2, 2, 2, 2});
  write_nersc(folder / "gauge", smooth_gauge(lattice));
  write_npy(folder / "field.npy", noise({lattice}));
  folder.once([](const Folder& own) {
    std::string bytes = contents(own / "gauge");
    save(own / "short", bytes.substr(0, bytes.size() - 8));
    bytes.back() ^= 1;
    save(own / "gauge", bytes);
    bytes = contents(own / "field.npy");
    save(own / "field.npy", bytes.replace(bytes.size() - 8, 8, 8, '\xff'));
  });
  EXPECT_THAT([&] { read_gauge(folder / "gauge"); }, refuses("checksum"));
  EXPECT_THAT([&] { read_gauge(folder / "short"); }, refuses("truncated"));
  EXPECT_THAT([&] { read_gauge(folder / "absent"); }, refuses("No such file"));
  EXPECT_THAT([&] { read_npy(folder / "field.npy", {lattice}); }, refuses(join("element ", 12 * lattice.volume() - 1)));
  EXPECT_THAT([&] { write_npy(folder / "absent/field.npy", noise({lattice})); }, refuses("No such file"));
}

// A limit on the size of files stands in for a disk that fills up.
TEST_F(SplitFiles, AFailedWriteLosesNothing) {
  for (const Lattice& lattice : split_lattices({4, 4, 4, 4})) {
    const GaugeField gauge = smooth_gauge(lattice);
    folder.once([](const Folder& own) { save(own / "gauge", "precious"); });
    rlimit before{};
    getrlimit(RLIMIT_FSIZE, &before);
    const rlimit limited{static_cast<rlim_t>(576 * lattice.volume() - 1000), before.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &limited);
    std::string message;
    try {
      write_nersc(folder / "gauge", gauge);
    } catch (const Error& error) {
      message = error.what();
    }
    setrlimit(RLIMIT_FSIZE, &before);
    static_cast<void>(std::signal(SIGXFSZ, handler));
    EXPECT_THAT(message, testing::HasSubstr("cannot write")) << describe(lattice);
    folder.once([](const Folder& own) {
      EXPECT_TRUE(contents(own / "gauge") == "precious");
      EXPECT_THAT(own.names(), testing::ElementsAre("gauge"));
    });
  }
}

} // namespace
} // namespace kirac::test
