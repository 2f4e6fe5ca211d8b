#pragma once

#include <kirac/core/error.hpp>
#include <kirac/core/portability.hpp>

namespace kirac {

#ifdef KOKKOS_ENABLE_CUDA
inline void check_cuda(cudaError_t status) {
  require(status == cudaSuccess, "a call to CUDA failed: ", cudaGetErrorString(status));
}
#endif

} // namespace kirac
