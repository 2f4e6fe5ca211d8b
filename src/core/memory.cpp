#include <kirac/core/memory.hpp>

#include "core/cuda_calls.hpp"

#include <sys/mman.h>

#include <fstream>
#include <limits>
#include <memory>

namespace kirac {

std::size_t free_memory() {
#ifdef KOKKOS_ENABLE_CUDA
  std::size_t available = 0;
  std::size_t total = 0;
  check_cuda(cudaMemGetInfo(&available, &total));
  return available;
#else
  std::ifstream info("/proc/meminfo");
  for (std::string key; info >> key;) {
    if (std::size_t kibibytes = 0; key == "MemAvailable:" && info >> kibibytes) {
      return kibibytes * 1024;
    }
  }
  return std::numeric_limits<std::size_t>::max();
#endif
}

std::size_t free_memory(const Communicator& ranks) {
  const int sharers = ranks.memory_sharers();
  std::size_t bytes = 0;
  ranks.together([&] { bytes = std::min(free_memory() / sharers, std::size_t{1} << 53U); });
  return static_cast<std::size_t>(ranks.combine(Combine::min, static_cast<double>(bytes)));
}

void detail::with_memory(const Communicator& ranks, const std::string& label, double bytes,
                         const std::function<void()>& allocate) {
  require(Kokkos::is_initialized(), "Kokkos must be initialised before ", label, " is made");
  constexpr double too_small_to_ask = 1 << 24;
  if (const double most = ranks.combine(Combine::max, bytes); most > too_small_to_ask) {
    const auto available = static_cast<double>(free_memory(ranks));
    require(most <= available, "out of memory: ", label, " needs ", std::ceil(most / 1e6), " MB, and ",
            std::floor(available / 1e6), " MB are free", ranks.size() > 1 ? " for each rank" : "");
  }
  ranks.together([&] {
    try {
      allocate();
    } catch (const Error&) {
      throw;
    } catch (const std::exception& error) {
      fail("out of memory: ", label, " needs ", std::ceil(bytes / 1e6), " MB, which failed: ", error.what());
    }
  });
}

void detail::request_huge_pages(void* memory, std::size_t bytes) {
  constexpr std::size_t huge_page = std::size_t{2} << 20U;
  if (!on_gpu && std::align(huge_page, huge_page, memory, bytes) != nullptr) {
    madvise(memory, bytes - bytes % huge_page, MADV_HUGEPAGE);
  }
}

} // namespace kirac
