#pragma once

#include <kirac/core/communicator.hpp>
#include <kirac/core/error.hpp>
#include <kirac/core/portability.hpp>

#include <cstddef>
#include <string>
#include <vector>

namespace kirac {

/// The bytes that fields can still take: free device memory on a GPU. On a CPU it is the available main memory, within
/// the limits of the process and its control groups.
std::size_t free_memory();

/// Collective. The bytes that every rank can still take, where those that use the same memory take equal shares.
std::size_t free_memory(const Communicator& ranks);

namespace detail {

/// Collective. Throws an `Error` with both sizes unless `bytes` are free for every rank.
void require_memory(const Communicator& ranks, const std::string& label, double bytes);

/// Collective. Then calls `allocate`, whose failure reaches all ranks.
void with_memory(const Communicator& ranks, const std::string& label, double bytes,
                 const std::function<void()>& allocate);

/// Asks the operating system to back untouched main memory with huge pages. Does nothing on a GPU.
void request_huge_pages(void* memory, std::size_t bytes);

/// On a CPU each thread first touches its share of each of several equal parts, which puts that memory near it.
template <class Value>
void set_zero_in_parts(Value* memory, std::size_t size, std::size_t parts) {
  for (std::size_t part = 0; part < parts; ++part) {
    Value* const values = memory + part * (size / parts);
    Kokkos::parallel_for(
        "kirac::allocate", Kokkos::RangePolicy<Kokkos::IndexType<std::size_t>>(0, size / parts),
        KOKKOS_LAMBDA(std::size_t i) { values[i] = Value{}; });
  }
}

/// Collective. A zeroed View that kernels work through in several equal `parts`, such as parities. With no parts its
/// values are not set.
template <class View, class... Extents>
View allocate_parts(const Communicator& ranks, const std::string& label, std::size_t parts, Extents... extents) {
  View view;
  with_memory(ranks, label, (static_cast<double>(extents) * ... * sizeof(typename View::value_type)), [&] {
    view = View(Kokkos::view_alloc(label, Kokkos::WithoutInitializing), extents...);
    request_huge_pages(view.data(), view.span() * sizeof(typename View::value_type));
    set_zero_in_parts(view.data(), view.span(), parts);
  });
  return view;
}

template <class View, class... Extents>
View allocate(const Communicator& ranks, const std::string& label, Extents... extents) {
  return allocate_parts<View>(ranks, label, 1, extents...);
}

/// Collective. A copy of a short list where kernels run.
template <class Value>
Kokkos::View<Value*> upload(const Communicator& ranks, const std::string& label, std::span<const Value> values) {
  auto view = allocate_parts<Kokkos::View<Value*>>(ranks, label, 0, values.size());
  Kokkos::deep_copy(view, Kokkos::View<const Value*, Kokkos::HostSpace>(values.data(), values.size()));
  return view;
}

template <class Value>
std::vector<Value> download(const Kokkos::View<Value*>& view) {
  std::vector<Value> values(view.size());
  Kokkos::deep_copy(Kokkos::View<Value*, Kokkos::HostSpace>(values.data(), values.size()), view);
  return values;
}

} // namespace detail
} // namespace kirac
