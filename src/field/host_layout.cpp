#include <kirac/field/host_layout.hpp>

#include "core/cuda_calls.hpp"
#include "field/array_items.hpp"
#include "field/array_kernel.hpp"

namespace kirac {
namespace {

bool kernels_reach([[maybe_unused]] const void* memory) {
#ifdef KOKKOS_ENABLE_CUDA
  cudaPointerAttributes attributes{};
  check_cuda(cudaPointerGetAttributes(&attributes, memory));
  return attributes.type == cudaMemoryTypeManaged ||
         (attributes.type == cudaMemoryTypeDevice && attributes.device == ExecutionSpace().cuda_device());
#else
  return true;
#endif
}

/// One of the caller's arrays where kernels reach it: itself, or else a copy.
class Reachable {
public:
  Reachable(const void* array, std::size_t bytes, bool with_values)
      : array_(static_cast<std::byte*>(const_cast<void*>(array)), bytes) {
    if (!kernels_reach(array)) {
      copy_ = detail::allocate<decltype(copy_)>(Communicator::self(), "kirac::host_array", bytes);
      if (with_values) {
        Kokkos::deep_copy(copy_, array_);
      }
    }
  }

  std::byte* data() const { return copy_.is_allocated() ? copy_.data() : array_.data(); }

  void write_back() const {
    if (copy_.is_allocated()) {
      Kokkos::deep_copy(array_, copy_);
    }
  }

private:
  Kokkos::View<std::byte*, Kokkos::HostSpace, Kokkos::MemoryUnmanaged> array_;
  Kokkos::View<std::byte*> copy_;
};

/// Imports if the arrays are const, and otherwise exports.
template <class Items, class Void>
void transfer(const Items& items, const Shape& shape, const Arrays<Void>& arrays, const Layout& layout) {
  constexpr bool imports = std::is_const_v<Void>;
  shape.lattice.communicator().together([&] {
    InputArrays described(arrays.precision, {arrays.starts.begin(), arrays.starts.end()});
    described.bytes = arrays.bytes;
    const ArrayMap map(Items::kind, shape, layout, described);
    Kokkos::fence("kirac::host_layout: the caller's work");
    std::vector<Reachable> reachable;
    std::vector<std::byte*> starts(arrays.starts.size());
    for (int k = 0; k < std::ssize(arrays.starts); ++k) {
      starts[k] = reachable.emplace_back(arrays.starts[k], map.bytes(k), imports || map.has_gaps()).data();
    }
    const auto launch = [&]<class Real>(Real) {
      ArrayKernel<Items, std::conditional_t<imports, const Real, Real>>(items, shape, map.addresses(starts),
                                                                        layout.factor)
          .launch();
    };
    arrays.precision == Width::single ? launch(0.0F) : launch(0.0);
    Kokkos::fence("kirac::host_layout");
    if constexpr (!imports) {
      std::ranges::for_each(reachable, &Reachable::write_back);
    }
  });
}

template <class Field>
HostArray make_array(const Field& field, std::int64_t size) {
  HostArray values;
  field.lattice().communicator().together([&] { values.resize(size); });
  to_host(field, values);
  return values;
}

} // namespace

void from_host(const SpinorField<Double>& field, const InputArrays& arrays, const Layout& layout) {
  transfer(SpinorItems(field, layout.basis), field.shape(), arrays, layout);
}

void from_host(const GaugeField& field, const InputArrays& arrays, const Layout& layout) {
  transfer(LinkItems{PackedGauge(field)}, {field.lattice(), 4}, arrays, layout);
}

CloverField<Double> clover_from_host(const Lattice& lattice, const InputArrays& arrays, const Layout& layout) {
  CloverField<Double> field(lattice, CloverFormat::reals36);
  transfer(CloverItems{PackedClover<Double>(field)}, {lattice}, arrays, layout);
  return field;
}

void to_host(const SpinorField<Double>& field, const OutputArrays& arrays, const Layout& layout) {
  transfer(SpinorItems(field, layout.basis), field.shape(), arrays, layout);
}

void to_host(const GaugeField& field, const OutputArrays& arrays, const Layout& layout) {
  transfer(LinkItems{PackedGauge(field)}, {field.lattice(), 4}, arrays, layout);
}

void to_host(const CloverField<Double>& field, const OutputArrays& arrays, const Layout& layout) {
  transfer(CloverItems{PackedClover<Double>(field)}, {field.lattice()}, arrays, layout);
}

HostArray to_host(const SpinorField<Double>& field) {
  return make_array(field, 12 * field.shape().on(std::nullopt).vectors());
}

HostArray to_host(const GaugeField& field) { return make_array(field, 36 * field.lattice().box().volume()); }

} // namespace kirac
