#pragma once

#include <kirac/core/communicator.hpp>
#include <kirac/core/error.hpp>
#include <kirac/core/portability.hpp>

#include <cstddef>
#include <string>

namespace kirac {

/// The bytes that fields can still take: free device memory on a GPU, available main memory on a CPU.
std::size_t free_memory();

/// Collective. The bytes that every rank can still take, where those that use the same memory take equal shares.
std::size_t free_memory(const Communicator& ranks);

namespace detail {

/// Collective. Calls `allocate` if `bytes` are free for every rank, and otherwise throws an `Error` with both sizes.
void with_memory(const Communicator& ranks, const std::string& label, double bytes,
                 const std::function<void()>& allocate);

/// Asks the operating system to back untouched main memory with huge pages. Does nothing on a GPU.
void request_huge_pages(void* memory, std::size_t bytes);

/// On a CPU each thread first touches its share of each of several equal parts, which puts that memory near it.
template <class Value>
void set_zero_in_parts(Value* memory, std::size_t size, std::size_t parts) {
  request_huge_pages(memory, size * sizeof(Value));
  for (std::size_t part = 0; part < parts; ++part) {
    Value* const values = memory + part * (size / parts);
    Kokkos::parallel_for(
        "kirac::allocate", Kokkos::RangePolicy<Kokkos::IndexType<std::size_t>>(0, size / parts),
        KOKKOS_LAMBDA(std::size_t i) { values[i] = Value{}; });
  }
}

/// Collective. A zeroed View that kernels work through in several equal `parts`, such as parities.
template <class View, class... Extents>
View allocate_parts(const Communicator& ranks, const std::string& label, std::size_t parts, Extents... extents) {
  View view;
  with_memory(ranks, label, (static_cast<double>(extents) * ... * sizeof(typename View::value_type)), [&] {
    view = View(Kokkos::view_alloc(label, Kokkos::WithoutInitializing), extents...);
    set_zero_in_parts(view.data(), view.span(), parts);
  });
  return view;
}

template <class View, class... Extents>
View allocate(const Communicator& ranks, const std::string& label, Extents... extents) {
  return allocate_parts<View>(ranks, label, 1, extents...);
}

} // namespace detail
} // namespace kirac
