#include "field/time_slices.hpp"

#include "field/block.hpp"
#include "field/packed_spinor.hpp"
#include "lattice/site_loops.hpp"

namespace kirac {
namespace {

/// A GPU thread takes one vector of a pack. A CPU thread takes all, and finds the pack's sites once.
template <class Body>
struct ForVectors {
  SiteOrder order;
  Parity parity;
  int inner;
  Body body;

  KIRAC_FLATTEN void operator()(int task) const {
    const int pack = on_gpu ? task / inner : task;
    const auto sites = sites_of_pack(order, parity, pack);
    const int first = on_gpu ? task % inner : 0;
    for (int vector = first; vector < (on_gpu ? first + 1 : inner); ++vector) {
      body(pack * inner + vector, vector, sites);
    }
  }
};

/// Calls `body(item, vector, sites)`.
template <class Body>
void for_each_vector(const char* label, const Shape& shape, Parity parity, const Body& body) {
  const SiteOrder& order = shape.lattice.order();
  Kokkos::parallel_for(label, on_gpu ? shape.items() : order.packs_per_parity(),
                       ForVectors<Body>{order, parity, shape.inner(), body});
}

using Sites = Kokkos::Array<std::int64_t, lanes>;

/// Leaves |vector|^2 by column, site and fifth-dimension slice.
struct MeasureVectors {
  PackedSpinor<Double> field;
  double* terms;
  std::int64_t vector_stride;
  int site_stride;
  int pack_size;

  KIRAC_INLINE void operator()(int item, int vector, const Sites& sites) const {
    const SpinorPack<double> spinor = field.load(item);
    Pack<double> sum(0);
    KIRAC_UNROLL
    for (int k = 0; k < 12; ++k) {
      sum += norm(spinor[k]);
    }
    for (int lane = 0; lane < pack_size; ++lane) {
      terms[vector * vector_stride + sites[lane] / 2 * site_stride] = lane_of(sum, lane);
    }
  }
};

/// A team adds the terms of one slice of one column.
struct AddSlices {
  const double* terms;
  double* sums;
  std::int64_t per_slice;
  int box_slices;
  int all_slices;

  KIRAC_INLINE void operator()(const Team& team) const {
    const int k = team.league_rank();
    double total = 0;
    Kokkos::parallel_reduce(
        Kokkos::TeamThreadRange(team, per_slice), [&](std::int64_t i, double& sum) { sum += terms[k * per_slice + i]; },
        total);
    Kokkos::single(Kokkos::PerTeam(team), [&] { sums[k / box_slices * all_slices + k % box_slices] += total; });
  }
};

struct ScaleVectors {
  PackedSpinor<Double> field;
  const double* factors;
  std::int64_t slice_sites;
  int column_stride;

  KIRAC_INLINE void operator()(int item, int vector, const Sites& sites) const {
    const auto factor =
        make_pack<double>([&](int lane) { return factors[vector * column_stride + sites[lane] / slice_sites]; });
    SpinorPack<double> spinor = field.load(item);
    KIRAC_UNROLL
    for (int k = 0; k < 12; ++k) {
      spinor[k] = factor * spinor[k];
    }
    field.store(item, spinor);
  }
};

} // namespace

SliceNorms::SliceNorms(const Shape& shape)
    : terms_(detail::allocate<Kokkos::View<double*>>(shape.lattice.communicator(), "kirac::slice_terms",
                                                     shape.on(Parity::even).vectors())),
      sums_(detail::allocate<Kokkos::View<double*>>(shape.lattice.communicator(), "kirac::slice_norms",
                                                    std::int64_t{shape.columns} * shape.lattice.extents().t)) {}

std::vector<double> SliceNorms::operator()(const SpinorField<Double>& field) const {
  const Shape& shape = field.shape();
  const Box& box = shape.lattice.box();
  const std::int64_t sites = box.volume() / 2;
  Kokkos::deep_copy(ExecutionSpace(), sums_, 0.0);
  for (const Parity parity : shape.parities()) {
    for_each_vector(
        "kirac::slice_terms", shape, parity,
        MeasureVectors{
            {field, parity}, terms_.data(), shape.ls > 1 ? 1 : sites, shape.ls, shape.lattice.order().pack_size()});
    Kokkos::parallel_for("kirac::slice_norms", Kokkos::TeamPolicy<>(shape.columns * box.extents.t, on_gpu ? 512 : 1),
                         AddSlices{terms_.data(), sums_.data() + box.origin.t, sites / box.extents.t * shape.ls,
                                   box.extents.t, shape.lattice.extents().t});
  }
  std::vector<double> result = detail::download(sums_);
  shape.lattice.communicator().combine(Combine::sum, result);
  return result;
}

void scale_slices(const SpinorField<Double>& field, const std::vector<double>& factors) {
  const Shape& shape = field.shape();
  const Box& box = shape.lattice.box();
  const auto table = detail::upload<double>(shape.lattice.communicator(), "kirac::slice_factors", factors);
  for (const Parity parity : shape.parities()) {
    for_each_vector("kirac::scale_slices", shape, parity,
                    ScaleVectors{{field, parity},
                                 table.data() + box.origin.t,
                                 box.volume() / box.extents.t,
                                 shape.ls > 1 ? 0 : shape.lattice.extents().t});
  }
  Kokkos::fence("kirac::scale_slices");
}

} // namespace kirac
