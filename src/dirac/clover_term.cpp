#include <kirac/dirac/clover_term.hpp>

#include "core/gamma.hpp"
#include "field/packed_clover.hpp"
#include "field/packed_gauge.hpp"
#include "field/surround.hpp"
#include "lattice/site_loops.hpp"

namespace kirac {
namespace {

/// Q - Q^dag, where Q sums the four plaquettes of the mu-nu plane that start and end at x.
KIRAC_INLINE MatrixPack<double> field_strength(const PackedGauge& links, const Place& x, int mu, int nu) {
  Kokkos::Array<int, 4> path{2 * mu, 2 * nu, 2 * mu + 1, 2 * nu + 1};
  MatrixPack<double> leaves{};
  for (int leaf = 0; leaf < 4; ++leaf) {
    leaves = leaves + links.transport(x, path);
    path = {path[1], path[2], path[3], path[0]};
  }
  return leaves - adjoint(leaves);
}

/// gamma_mu gamma_nu applied to the first spin of a chirality gives i^power times spin `row` of that chirality.
struct SpinEntry {
  int row;
  int power;
};

KIRAC_INLINE SpinEntry first_column(int mu, int nu, int chirality) {
  const auto across = [](int axis, int spin) { return gamma_column(axis, spin) - 2; };
  const int middle = across(nu, 0);
  const int row = across(mu, middle);
  const int power =
      chirality == 0 ? gamma_power(mu, row) - gamma_power(nu, 0) : gamma_power(nu, middle) - gamma_power(mu, middle);
  return {row, power & 3};
}

struct BuildClover {
  PackedGauge links;
  PackedClover<Double> clover;
  SiteOrder order;
  double diagonal;
  double spatial;
  double temporal;
  bool open;
  double cf;
  int first_slice; // the ends of time, in the positions of `order`
  int last_slice;

  /// How many time slices lie between each lane and an open boundary.
  KIRAC_INLINE Kokkos::Array<int, lanes> depths(Parity parity, int pack) const {
    Kokkos::Array<int, lanes> result;
    for (int lane = 0; lane < lanes; ++lane) {
      const int t = order.position({parity, pack * order.pack_size() + order.lane(lane)}).t;
      result[lane] = Kokkos::min(t - first_slice, last_slice - t);
    }
    return result;
  }

  KIRAC_INLINE double open_diagonal(int depth) const { return depth == 0 ? 1 : diagonal + (depth == 1 ? cf - 1 : 0); }

  KIRAC_INLINE void operator()(Parity parity, int pack) const {
    Pack<double> weight(1);
    Pack<double> shift(diagonal);
    if (open) {
      const auto depth = depths(parity, pack);
      weight = make_pack<double>([&](int lane) { return depth[lane] == 0 ? 0 : 1; });
      shift = make_pack<double>([&](int lane) { return open_diagonal(depth[lane]); });
    }
    // The first block column of each chirality: X and Y of `CloverFormat`.
    Kokkos::Array<Kokkos::Array<MatrixPack<double>, 2>, 2> column{};
    for (int mu = 0; mu < 3 && (spatial != 0 || temporal != 0); ++mu) {
      for (int nu = mu + 1; nu < 4; ++nu) {
        const MatrixPack<double> strength = field_strength(links, {parity, pack}, mu, nu);
        for (int chirality = 0; chirality < 2; ++chirality) {
          const SpinEntry entry = first_column(mu, nu, chirality);
          const auto factor =
              weight *
              broadcast<double>(times_i(Complex<double>{-(nu == 3 ? temporal : spatial) / 16, 0}, entry.power));
          column[chirality][entry.row] = column[chirality][entry.row] + factor * strength;
        }
      }
    }
    for (int chirality = 0; chirality < 2; ++chirality) {
      clover[parity].store(pack, chirality, assemble(shift, column[chirality][0], column[chirality][1]));
    }
  }

  KIRAC_INLINE static ChiralBlock<Pack<double>> assemble(const Pack<double>& shift, const MatrixPack<double>& x,
                                                         const MatrixPack<double>& y) {
    ChiralBlock<Pack<double>> block{};
    KIRAC_UNROLL
    for (int i = 0; i < 3; ++i) {
      block.diagonal(i) = shift + x(i, i).re;
      KIRAC_UNROLL
      for (int j = 0; j < 3; ++j) {
        block.lower(3 + i, j) = y(i, j);
        if (j < i) {
          block.lower(i, j) = x(i, j);
        }
      }
    }
    block.diagonal(3) = shift - x(0, 0).re;
    block.complete();
    return block;
  }
};

} // namespace

CloverField<Double> clover_term(const GaugeField& gauge, const CloverCoefficients& coefficients, CloverFormat format) {
  const CloverCoefficients& c = coefficients;
  const int length = gauge.lattice().extents().t;
  const int origin = gauge.lattice().box().origin.t;
  gauge.lattice().communicator().together([&] {
    require_finite("the clover term's diagonal", c.diagonal);
    require_finite("csw", c.spatial);
    require_finite("the temporal csw", c.temporal);
    require_finite("cF", c.open.value_or(1));
    require(!c.open || length >= 4, "open boundaries need at least 4 time slices, not ", length);
  });
  const Surround surround(gauge);
  const auto build = [&](const CloverField<Double>& field) {
    for_each_pack("kirac::build_clover", field.lattice().order(),
                  BuildClover{PackedGauge(surround.links()), PackedClover<Double>(field), field.lattice().order(),
                              c.diagonal, c.spatial, c.temporal, c.open.has_value(), c.open.value_or(1), -origin,
                              length - 1 - origin});
  };
  CloverField<Double> clover(gauge.lattice(), format);
  if (surround.is_copy()) {
    gauge.lattice().communicator().together([&] {
      const CloverField<Double> wider(surround.links().lattice(), format);
      build(wider);
      surround.copy_out(wider.values(), clover.values());
    });
  } else {
    build(clover);
  }
  return clover;
}

} // namespace kirac
