#include "io/site_records.hpp"

#include <kirac/core/memory.hpp>

#include <bit>

namespace kirac {
namespace {

static_assert(std::endian::native == std::endian::little);

/// Calls `move(records, device, host, bytes)` for consecutive parts, with Views of each part's size. On a CPU the two
/// are the same memory.
template <class Move>
void in_parts(const Lattice& lattice, int site_size, const Move& move) {
  using Pinned = Kokkos::View<std::uint32_t*, Kokkos::SharedHostPinnedSpace>;
  using Words = Kokkos::View<std::uint32_t*>;
  constexpr std::size_t least_bytes = 4 << 20;
  const Box box = lattice.box();
  const std::size_t slice = box.layer(3, 0).volume() * site_size / 4;
  const int slices = static_cast<int>(std::clamp<std::size_t>(least_bytes / 4 / slice, 1, box.extents.t));
  const auto host = detail::allocate<Pinned>(lattice.communicator(), "kirac::file_buffer", slices * slice);
  const Words device = on_gpu ? detail::allocate<Words>(lattice.communicator(), "kirac::file_words", host.size())
                              : Words(host.data(), host.size());
  for (int first = 0; first < box.extents.t; first += slices) {
    Box part = box.layer(3, box.origin.t + first);
    part.extents.t = std::min(slices, box.extents.t - first);
    const std::pair<std::size_t, std::size_t> used{0, part.extents.t * slice};
    move(Records{part, site_size / 4, device.data(), host.data()}, Kokkos::subview(device, used),
         Kokkos::subview(host, used), std::as_writable_bytes(std::span(host.data(), used.second)));
  }
  Kokkos::fence("kirac::file_words");
}

} // namespace

std::vector<SlabAxis> site_axes(const Lattice& lattice) {
  std::vector<SlabAxis> axes;
  for (int mu = 3; mu >= 0; --mu) {
    axes.push_back({lattice.extents()[mu], lattice.box().origin[mu], lattice.box().extents[mu]});
  }
  return axes;
}

void read_records(const InputFile& file, std::uint64_t offset, const Lattice& lattice, int site_size,
                  const UseRecords& use, Fastest fastest) {
  Slab part{offset, site_axes(lattice), site_size};
  if (fastest == Fastest::z) {
    std::swap(part.axes[1], part.axes[3]);
  }
  const auto slab = file.open(part);
  in_parts(lattice, site_size, [&](const Records& records, const auto& device, const auto& host, auto bytes) {
    slab->read(bytes);
    Kokkos::deep_copy(device, host);
    use(records);
  });
}

void write_records(const OutputFile& file, std::uint64_t offset, const Lattice& lattice, int site_size,
                   const UseRecords& make, const UseRecords& made) {
  const auto slab = file.open({offset, site_axes(lattice), site_size});
  in_parts(lattice, site_size, [&](const Records& records, const auto& device, const auto& host, auto bytes) {
    make(records);
    Kokkos::deep_copy(host, device);
    made(records);
    slab->write(bytes);
  });
  slab->sync();
}

} // namespace kirac
