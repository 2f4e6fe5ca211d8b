#include "core/replay.hpp"

#include "core/cuda_calls.hpp"

namespace kirac {

void Replay::operator()(const std::function<void()>& work) {
#ifdef KOKKOS_ENABLE_CUDA
  // A Kokkos tool would not see the kernels of a graph, and fences between them.
  if (has_run_ && !Kokkos::Tools::profileLibraryLoaded()) {
    cudaStream_t stream = ExecutionSpace().cuda_stream();
    if (!graph_) {
      cudaGraph_t recorded = nullptr;
      cudaGraphExec_t runnable = nullptr;
      check_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
      work();
      check_cuda(cudaStreamEndCapture(stream, &recorded));
      check_cuda(cudaGraphInstantiate(&runnable, recorded));
      check_cuda(cudaGraphDestroy(recorded));
      graph_ = std::shared_ptr<CUgraphExec_st>(runnable, cudaGraphExecDestroy);
    }
    check_cuda(cudaGraphLaunch(static_cast<cudaGraphExec_t>(graph_.get()), stream));
    return;
  }
#endif
  work();
  has_run_ = true;
}

} // namespace kirac
