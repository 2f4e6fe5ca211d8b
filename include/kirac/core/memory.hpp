#pragma once

#include <kirac/core/error.hpp>
#include <kirac/core/portability.hpp>

#include <cstddef>
#include <string>

namespace kirac {

/// The bytes that fields can still take: free device memory on a GPU, available main memory on a CPU.
std::size_t free_memory();

namespace detail {

/// Throws an `Error` with both sizes unless `bytes` are free.
void require_memory(const std::string& label, double bytes);

/// Asks the operating system to back untouched main memory with huge pages. Does nothing on a GPU.
void request_huge_pages(void* memory, std::size_t bytes);

/// A zeroed View that kernels work through in several equal `parts`, such as parities. On a CPU each thread first
/// touches its share of each part, which puts that memory near it.
template <class View, class... Extents>
View allocate_parts(const std::string& label, std::size_t parts, Extents... extents) {
  using Value = typename View::value_type;
  require_memory(label, (static_cast<double>(extents) * ... * sizeof(Value)));
  const View view(Kokkos::view_alloc(label, Kokkos::WithoutInitializing), extents...);
  request_huge_pages(view.data(), view.span() * sizeof(Value));
  const std::size_t size = view.span() / parts;
  for (std::size_t part = 0; part < parts; ++part) {
    Value* const values = view.data() + part * size;
    Kokkos::parallel_for(
        "kirac::allocate", Kokkos::RangePolicy<Kokkos::IndexType<std::size_t>>(0, size),
        KOKKOS_LAMBDA(std::size_t i) { values[i] = Value{}; });
  }
  return view;
}

template <class View, class... Extents>
View allocate(const std::string& label, Extents... extents) {
  return allocate_parts<View>(label, 1, extents...);
}

} // namespace detail
} // namespace kirac
