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

/// A zeroed View. On a CPU each thread first touches the part that it will work on.
template <class View, class... Extents>
View allocate(const std::string& label, Extents... extents) {
  using Value = typename View::value_type;
  require_memory(label, (static_cast<double>(extents) * ... * sizeof(Value)));
  const View view(Kokkos::view_alloc(label, Kokkos::WithoutInitializing), extents...);
  request_huge_pages(view.data(), view.span() * sizeof(Value));
  Value* const values = view.data();
  Kokkos::parallel_for(
      "kirac::allocate", Kokkos::RangePolicy<Kokkos::IndexType<std::size_t>>(0, view.span()),
      KOKKOS_LAMBDA(std::size_t i) { values[i] = Value{}; });
  return view;
}

} // namespace detail
} // namespace kirac
