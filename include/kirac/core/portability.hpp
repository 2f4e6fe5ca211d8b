#pragma once

#include <kirac/core/config.hpp>

#include <Kokkos_Core.hpp>

/// Marks a function that kernels call and that must be inlined for its values to stay in registers.
#define KIRAC_INLINE KOKKOS_FORCEINLINE_FUNCTION

/// KIRAC_UNROLL unrolls the following loop, which must have a constant trip count, so that its index is a constant.
/// KIRAC_UNROLL_BY_4 lets a GPU overlap the loads of a loop of any length. KIRAC_NO_UNROLL keeps a CPU's code short.
#ifdef __CUDA_ARCH__
#define KIRAC_UNROLL _Pragma("unroll")
#define KIRAC_UNROLL_BY_4 _Pragma("unroll 4")
#define KIRAC_NO_UNROLL
#elif defined(__CUDACC__)
#define KIRAC_UNROLL
#define KIRAC_UNROLL_BY_4
#define KIRAC_NO_UNROLL
#else
#define KIRAC_UNROLL _Pragma("GCC unroll 36")
#define KIRAC_UNROLL_BY_4
#define KIRAC_NO_UNROLL _Pragma("GCC unroll 1")
#endif

namespace kirac {

/// Every kernel runs, in order, on the default instance of this execution space.
using ExecutionSpace = Kokkos::DefaultExecutionSpace;

inline constexpr bool on_gpu =
    !static_cast<bool>(Kokkos::SpaceAccessibility<ExecutionSpace, Kokkos::HostSpace>::accessible);

} // namespace kirac
