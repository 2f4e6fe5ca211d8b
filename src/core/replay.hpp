#pragma once

#include <functional>
#include <memory>

namespace kirac {

/// Runs the same kernels with the same arguments again and again. On a GPU it records them once as a graph, which then
/// takes a few microseconds to queue however many they are.
class Replay {
public:
  /// After its first run, `work` must only launch kernels: it may not allocate or wait for the device.
  void operator()(const std::function<void()>& work);

private:
  bool has_run_ = false;
  std::shared_ptr<void> graph_;
};

} // namespace kirac
