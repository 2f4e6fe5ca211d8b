#pragma once

#include <kirac/field/gauge_field.hpp>

#include "field/packed_words.hpp"
#include "lattice/neighbour_table.hpp"

namespace kirac {

/// a b, in an order that needs few of a CPU's registers. It prefetches the matrix that lies `Ahead` places after b, a
/// little with each entry: the loads would have to wait for one burst.
template <int Ahead = 0, class R>
KIRAC_STAGE ColourMatrix<R> product(const ColourMatrix<R>& a, const ColourMatrix<R>& b) {
  MatrixPack<double> result;
  KIRAC_UNROLL
  for (int i = 0; i < 3; ++i) {
    for_each_part<double>([&](Part part) {
      const ColourVector<PartPack<double>> row{part(a(i, 0)), part(a(i, 1)), part(a(i, 2))};
      KIRAC_UNROLL
      for (int j = 0; j < 3; ++j) {
        if constexpr (Ahead > 0) {
          Lookahead::prefetch_share<9 * parts<double>>(&b + Ahead, (i * parts<double> + part.number) * 3 + j);
        }
        Complex<PartPack<double>> entry = row[0] * part.load_once(b(0, j));
        entry = add_product(entry, row[1], part.load_once(b(1, j)));
        part.set(result(i, j), add_product(entry, row[2], part.load_once(b(2, j))));
      }
    });
  }
  return result;
}

/// A place that a walk from a pack of sites has reached. The walk of lane l is now at lane `l ^ exchange`.
struct Place {
  Parity parity;
  int pack;
  int exchange = 0;
};

/// A gauge field as kernels see it: in packs, and along paths.
class PackedGauge {
public:
  explicit PackedGauge(const GaugeField& gauge) : words_(gauge.values().words()), neighbours_(gauge.lattice()) {}

  KIRAC_INLINE Place step(const Place& from, int direction) const {
    const Neighbour next = neighbours_(from.parity, from.pack, direction);
    return {opposite(from.parity), next.pack(), from.exchange ^ next.exchange()};
  }

  /// U_mu(x), or its adjoint.
  template <bool Adjoint = false>
  KIRAC_STAGE MatrixPack<double> link(const Place& x, int mu) const {
    const auto matrix = [](const Values& u) {
      return MatrixPack<double>::from([&](int i, int j) { return Adjoint ? conj(u[3 * j + i]) : u[3 * i + j]; });
    };
    const auto words = words_[x.parity].from(18 * mu);
    // The same walk from the next pack wants the next link.
    Lookahead::prefetch<sizeof(Values)>(words.data + words.index(x.pack + 1, 0, 0));
    if (lanes > 1 && x.exchange != 0) {
      Values exchanged;
      exchanged.set_exchanged(Values::at(words, x.pack), x.exchange);
      return matrix(exchanged);
    }
    return matrix(Values::at(words, x.pack));
  }

  /// U_mu(x) of a place whose lanes are not exchanged: with several lanes, where it lies.
  KIRAC_INLINE decltype(auto) own_link(const Place& x, int mu) const {
    if constexpr (lanes > 1) {
      const auto words = words_[x.parity].from(18 * mu);
      return *reinterpret_cast<const MatrixPack<double>*>(words.data + words.index(x.pack, 0, 0));
    } else {
      return link(x, mu);
    }
  }

  /// `u` times U_mu(x). A CPU does not copy that link unless its lanes must be exchanged.
  KIRAC_INLINE MatrixPack<double> times_link(const MatrixPack<double>& u, const Place& x, int mu) const {
    return lanes > 1 && x.exchange != 0 ? product(u, link(x, mu)) : product<to_next_pack>(u, own_link(x, mu));
  }

  template <bool PastCache = false>
  KIRAC_INLINE void store(Parity parity, int pack, int mu, const MatrixPack<double>& link) const {
    encode_block<Double>(link.entries, {}, pack, 0).template store<9, PastCache>(words_[parity].from(18 * mu), pack, 0);
  }

  /// The product of the links along a path that starts at x.
  template <std::size_t Length>
  KIRAC_INLINE MatrixPack<double> transport(Place x, const Kokkos::Array<int, Length>& path) const {
    return walk<Length>(x, path);
  }

  /// The sum of the paths of three steps from x + mu back to x, by way of the first `axes` axes.
  KIRAC_INLINE MatrixPack<double> staples(const Place& x, int mu, int axes = 4) const {
    const Place end = step(x, 2 * mu);
    MatrixPack<double> sum{};
    for (int side = 0; side < 2 * axes; ++side) {
      if (side / 2 != mu) {
        sum = sum + transport(end, Kokkos::Array<int, 3>{side, 2 * mu + 1, side ^ 1});
      }
    }
    return sum;
  }

private:
  using Values = Stored<double, 9>;

  /// How many matrices lie between a link and that of the next pack, which a GPU does not prefetch.
  static constexpr int to_next_pack = lanes > 1 ? 4 : 0;

  /// Moves x along the first `Steps` steps of a path.
  template <std::size_t Steps, class Path>
  KIRAC_INLINE MatrixPack<double> walk(Place& x, const Path& path) const {
    if constexpr (Steps == 1) {
      return cross(x, path[0]);
    } else {
      const MatrixPack<double> start = walk<Steps - 1>(x, path);
      return product(start, cross(x, path[Steps - 1]));
    }
  }

  /// Moves x one step, and returns the matrix that carries colour from its new place to its old.
  KIRAC_INLINE MatrixPack<double> cross(Place& x, int direction) const {
    const Place start = x;
    x = step(x, direction);
    return direction % 2 == 0 ? link(start, direction / 2) : link<true>(x, direction / 2);
  }

  Words<double, gauge_chunk> words_;
  NeighbourTable neighbours_;
};

} // namespace kirac
