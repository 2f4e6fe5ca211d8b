#include <kirac/core/runtime.hpp>

#include <kirac/core/error.hpp>

#include <Kokkos_Core.hpp>

namespace kirac {

Runtime::Runtime() : started_kokkos_(!Kokkos::is_initialized()) {
  require(!Kokkos::is_finalized(), "Kokkos has been finalised, and cannot start again");
  if (started_kokkos_) {
    // Kokkos would print its advice on thread binding among the results.
    Kokkos::initialize(Kokkos::InitializationSettings().set_disable_warnings(true));
  }
}

Runtime::~Runtime() {
  if (started_kokkos_ && Kokkos::is_initialized()) {
    Kokkos::finalize();
  }
}

} // namespace kirac
