#pragma once

#include <kirac/core/portability.hpp>

namespace kirac {

/// K sums in double precision.
template <int K>
struct Sums {
  Kokkos::Array<double, K> values{};

  KIRAC_INLINE double& operator[](int k) { return values[k]; }

  KIRAC_INLINE double operator[](int k) const { return values[k]; }

  KIRAC_INLINE Sums& operator+=(const Sums& other) {
    KIRAC_UNROLL
    for (int k = 0; k < K; ++k) {
      values[k] += other.values[k];
    }
    return *this;
  }
};

/// The Kokkos reducer that adds up `Sums<K>`.
template <int K>
class SumsReducer {
public:
  using reducer = SumsReducer;
  using value_type = Sums<K>;
  using result_view_type = Kokkos::View<value_type, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>;

  KIRAC_INLINE explicit SumsReducer(value_type& result) : result_(&result) {}

  KIRAC_INLINE void init(value_type& sums) const { sums = {}; }

  KIRAC_INLINE void join(value_type& sums, const value_type& more) const { sums += more; }

  KIRAC_INLINE value_type& reference() const { return *result_; }

  KIRAC_INLINE result_view_type view() const { return result_view_type(result_); }

  KIRAC_INLINE bool references_scalar() const { return true; }

private:
  value_type* result_;
};

} // namespace kirac
