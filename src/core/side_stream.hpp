#pragma once

#include <kirac/core/portability.hpp>

#include <memory>

namespace kirac {

/// On a GPU, a queue whose work runs beside the default instance's kernels and goes before them. Kokkos has neither
/// priorities nor a way to order two instances without the host. On a CPU it is the default instance.
class SideStream {
public:
  SideStream();

  const ExecutionSpace& space() const { return space_; }

  /// Has later work here wait for what the default instance has queued so far.
  void follow_default() const;

private:
  std::shared_ptr<void> stream_;
  std::shared_ptr<void> event_;
  ExecutionSpace space_;
};

} // namespace kirac
