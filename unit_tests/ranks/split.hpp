#pragma once

// The tests in this folder compare split lattices with whole ones. CTest runs them on 1, 2, 3 and 4 ranks. They do not
// use ASSERT, which would take one rank out of a collective call.

#include "support/actions.hpp"

namespace kirac::test {

/// Lattices on which every rank has a box of these extents: one for every grid of the running ranks. A single rank
/// gets halos along each axis, along two and along all.
std::vector<Lattice> split_lattices(const Coord& box);

/// One of them, split along x, and along t too if there are enough ranks.
Lattice split_lattice(const Coord& box);

std::string describe(const Lattice& lattice);

inline Lattice whole(const Lattice& lattice) { return Lattice(lattice.extents(), Ranks::self()); }

/// This rank's box from the array of a whole field, which has `length` numbers for each site and vector.
Array own_part(const Array& array, const Lattice& lattice, int length = 12);

/// The same smooth random links on every split of a lattice.
GaugeField smooth_gauge(const Lattice& lattice);

template <Precision P = Double>
SpinorField<P> noise(const Shape& shape) {
  SpinorField<P> field(shape);
  fill_with_noise(field, 1);
  return field;
}

inline bool is_last_rank() {
  const Communicator ranks;
  return ranks.rank() == ranks.size() - 1;
}

/// A folder that all ranks use.
class SharedFolder {
public:
  SharedFolder() = default;
  SharedFolder(const SharedFolder&) = delete;
  SharedFolder(SharedFolder&&) = delete;
  SharedFolder& operator=(const SharedFolder&) = delete;
  SharedFolder& operator=(SharedFolder&&) = delete;

  ~SharedFolder() { ranks_.combine(Combine::sum, 0); }

  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

  /// Runs on rank 0, after all ranks have come here and before any goes on.
  void once(const std::function<void(const Folder&)>& work) const {
    ranks_.combine(Combine::sum, 0);
    ranks_.together([&] { ranks_.rank() == 0 ? work(own_) : void(); });
  }

private:
  Communicator ranks_;
  Folder own_;
  std::filesystem::path path_ = ranks_.broadcast((own_ / "").string());
};

} // namespace kirac::test
