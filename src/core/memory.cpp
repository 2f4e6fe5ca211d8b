#include <kirac/core/memory.hpp>

#include <sys/mman.h>

#include <memory>

namespace kirac {

void detail::require_memory(const Communicator& ranks, const std::string& label, double bytes) {
  require(Kokkos::is_initialized(), "Kokkos must be initialised before ", label, " is made");
  constexpr double too_small_to_ask = 1 << 24;
  if (const double most = ranks.combine(Combine::max, bytes); most > too_small_to_ask) {
    const auto available = static_cast<double>(free_memory(ranks));
    require(most <= available, "out of memory: ", label, " needs ", std::ceil(most / 1e6), " MB, and ",
            std::floor(available / 1e6), " MB are free", ranks.size() > 1 ? " for each rank" : "");
  }
}

void detail::with_memory(const Communicator& ranks, const std::string& label, double bytes,
                         const std::function<void()>& allocate) {
  require_memory(ranks, label, bytes);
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
