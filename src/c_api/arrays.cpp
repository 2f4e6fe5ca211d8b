#include "c_api/calls.hpp"

namespace kirac::c_api {
namespace {

constexpr kirac_layout to_c(const Layout& l, int precision, int arrays) {
  return {precision,
          arrays,
          static_cast<int>(l.sites),
          static_cast<int>(l.vectors),
          l.parity_counts_s ? 1 : 0,
          l.transposed ? 1 : 0,
          static_cast<int>(l.basis),
          static_cast<int>(l.clover),
          l.factor,
          l.chunk,
          l.alignment,
          l.site_stride,
          l.vector_stride,
          l.chunk_stride,
          l.parity_stride};
}

constexpr kirac_layouts preset(const Layouts& all, int link_arrays, int clover_arrays, int precision = KIRAC_DOUBLE) {
  return {to_c(all.spinors, precision, 1), to_c(all.links, precision, link_arrays),
          to_c(all.clover, precision, clover_arrays)};
}

Layout from_c(const kirac_layout& l) {
  return {choice("the layout's sites", l.sites, SiteSequence::odd_first),
          choice("the layout's vectors", l.vectors, VectorPlace::fastest),
          l.parity_counts_s != 0,
          l.transposed != 0,
          choice("the layout's basis", l.basis, GammaBasis::milc),
          choice("the layout's clover", l.clover, CloverOrder::cps),
          l.factor,
          l.chunk,
          l.alignment,
          l.site_stride,
          l.vector_stride,
          l.chunk_stride,
          l.parity_stride};
}

} // namespace

template <class Void>
Described<Void> describe(const Communicator& ranks, const char* name, Void* data, const kirac_layout* layout,
                         double factor) {
  Described<Void> result;
  ranks.together([&] {
    const int count = choice("the layout's arrays", given("the layout", layout).arrays, max_inner_extent);
    require(data != nullptr, name, " is null");
    const auto* const list = static_cast<Void* const*>(data);
    result = {{to_width("the layout's precision", layout->precision),
               count > 1 ? std::vector<Void*>(list, list + count) : std::vector<Void*>{data}},
              from_c(*layout)};
    result.layout.factor *= factor;
  });
  return result;
}

template Described<void> describe(const Communicator&, const char*, void*, const kirac_layout*, double);
template Described<const void> describe(const Communicator&, const char*, const void*, const kirac_layout*, double);

} // namespace kirac::c_api

using kirac::c_api::preset;
namespace layouts = kirac::layouts;

constinit const kirac_layouts kirac_c_order = preset({}, 1, 1);
constinit const kirac_layouts kirac_qdp = preset(layouts::qdp, 4, 1);
constinit const kirac_layouts kirac_milc = preset(layouts::milc, 1, 2);
constinit const kirac_layouts kirac_cps = preset(layouts::cps, 1, 2);
constinit const kirac_layouts kirac_cps_canonical = preset(layouts::cps_canonical, 1, 2);
constinit const kirac_layouts kirac_quda_double = preset(layouts::quda_native(2), 1, 1);
constinit const kirac_layouts kirac_quda_single = preset(layouts::quda_native(4), 1, 1, KIRAC_SINGLE);
