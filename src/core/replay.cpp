#include "core/replay.hpp"

#include <kirac/core/error.hpp>
#include <kirac/core/portability.hpp>

namespace kirac {

void Replay::operator()(const std::function<void()>& work) {
#ifdef KOKKOS_ENABLE_CUDA
  // A Kokkos tool would not see the kernels of a graph, and fences between them.
  if (has_run_ && !Kokkos::Tools::profileLibraryLoaded()) {
    const auto check = [](cudaError_t status) {
      require(status == cudaSuccess, "cannot replay kernels on the GPU: ", cudaGetErrorString(status));
    };
    cudaStream_t stream = ExecutionSpace().cuda_stream();
    if (!graph_) {
      cudaGraph_t recorded = nullptr;
      cudaGraphExec_t runnable = nullptr;
      check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
      work();
      check(cudaStreamEndCapture(stream, &recorded));
      check(cudaGraphInstantiate(&runnable, recorded));
      check(cudaGraphDestroy(recorded));
      graph_ = std::shared_ptr<CUgraphExec_st>(runnable, cudaGraphExecDestroy);
    }
    check(cudaGraphLaunch(static_cast<cudaGraphExec_t>(graph_.get()), stream));
    return;
  }
#endif
  work();
  has_run_ = true;
}

} // namespace kirac
