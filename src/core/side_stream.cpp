#include "core/side_stream.hpp"

#include "core/cuda_calls.hpp"

namespace kirac {

#ifdef KOKKOS_ENABLE_CUDA

SideStream::SideStream() {
  int lowest = 0;
  int highest = 0;
  cudaStream_t stream = nullptr;
  cudaEvent_t event = nullptr;
  check_cuda(cudaDeviceGetStreamPriorityRange(&lowest, &highest));
  check_cuda(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, highest));
  stream_ = std::shared_ptr<CUstream_st>(stream, cudaStreamDestroy);
  check_cuda(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  event_ = std::shared_ptr<CUevent_st>(event, cudaEventDestroy);
  space_ = ExecutionSpace(stream);
}

void SideStream::follow_default() const {
  auto* const event = static_cast<cudaEvent_t>(event_.get());
  check_cuda(cudaEventRecord(event, ExecutionSpace().cuda_stream()));
  check_cuda(cudaStreamWaitEvent(space_.cuda_stream(), event));
}

#else

SideStream::SideStream() = default;

void SideStream::follow_default() const { space_.fence("kirac::side_stream"); }

#endif

} // namespace kirac
