#pragma once

// Runs a fused functor as a kernel of its own.

#include "blas/column_sums.hpp"
#include "blas/fused.hpp"

namespace kirac {

template <class Body>
struct ItemKernel {
  Body body;
  Divider inner;

  KIRAC_FLATTEN void operator()(int item) const { body(item, inner.remainder(item)); }

  KIRAC_FLATTEN void operator()(int item, Sums<Body::sums>& sums) const { sums += body(item, inner.remainder(item)); }
};

template <class Body>
struct ColumnKernel {
  Body body;
  BlockPlan plan;
  Partials<Body::sums> partials;

  KIRAC_FLATTEN void operator()(const Team& team) const {
    Block block(team, plan);
    if (!block.empty()) {
      const Tally<Body::sums> tally(block);
      block.for_each_item([&](const Item& item) { tally.add(item, body(item.index, item.inner)); });
      tally.finish(block, partials);
    }
  }
};

template <class Functor, Precision First, Precision... Rest>
const Shape& common_shape(const SpinorField<First>& first, const SpinorField<Rest>&... rest) {
  if (((rest.shape() != first.shape()) || ...)) {
    (require_shape(join("a field of ", Functor::name).c_str(), rest.shape(), first.shape()), ...);
  }
  return first.shape();
}

template <class Functor>
std::string kernel_label() {
  return std::string("kirac::") + Functor::name;
}

/// Applies the functor and returns its sums over all sites, columns and ranks. Only a functor with sums waits for the
/// device.
template <class Functor, Precision... P>
Sums<Functor::sums> run(const Functor& functor, const SpinorField<P>&... fields) {
  const Shape& shape = common_shape<Functor>(fields...);
  const auto items = by_argument(Kokkos::RangePolicy<Kokkos::IndexType<int>>(0, shape.items()));
  Sums<Functor::sums> total;
  for (const Parity parity : shape.parities()) {
    const auto body = fuse(functor, shape, parity, fields...);
    const ItemKernel<decltype(body)> kernel{body, Divider(shape.inner())};
    if constexpr (Functor::sums == 0) {
      Kokkos::parallel_for(kernel_label<Functor>(), items, kernel);
    } else {
      Sums<Functor::sums> sums;
      Kokkos::parallel_reduce(kernel_label<Functor>(), items, kernel, SumsReducer(sums));
      total += sums;
    }
  }
  if constexpr (Functor::sums > 0) {
    shape.lattice.communicator().combine(Combine::sum, {total.values.data(), Functor::sums});
  }
  return total;
}

/// Applies the functor and hands each column's sums to the reduction's step, without waiting for the device.
template <class Step, class Functor, Precision... P>
void run(const Reduction<Step>& reduction, const Functor& functor, const SpinorField<P>&... fields) {
  constexpr int sums = Functor::sums;
  const Shape& shape = common_shape<Functor>(fields...);
  const BlockPlan plan(shape, {.scratch_per_pack = Tally<sums>::scratch_per_pack(shape.inner())});
  const auto launch = [&](Parity parity, const Partials<sums>& partials) {
    const auto body = fuse(functor, shape, parity, fields...);
    plan.launch<128>(kernel_label<Functor>(), ColumnKernel<decltype(body)>{body, plan, partials});
  };
  reduction.sums.template reduce<sums>(shape, plan.blocks(), launch, reduction.step);
}

} // namespace kirac
