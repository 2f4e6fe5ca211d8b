#include <kirac/core/memory.hpp>

#include "core/cuda_calls.hpp"
#include "core/main_memory.hpp"

#include <sys/resource.h>

#include <fstream>

namespace kirac {
namespace {

using Path = std::filesystem::path;

/// The number that follows a key in one of Linux's files, or that starts the file.
std::optional<double> number_in(const Path& file, const std::string& key = "") {
  std::ifstream text(file);
  text.imbue(std::locale::classic());
  std::string word;
  while (word != key && text >> word) {
  }
  double number = 0;
  return text >> number ? std::optional(number) : std::nullopt;
}

/// The names of a control group's files, which differ between the two versions of the interface.
struct GroupFiles {
  const char* mount;
  const char* limit;
  const char* usage;
  const char* prefix; ///< of the keys in memory.stat
};

/// What a control group and those above it still allow. Linux drops cached files before it ends a process.
double left_in_groups(const Path& root, const GroupFiles& files, Path group) {
  double left = HUGE_VAL;
  for (bool more = true; more; group = group.parent_path()) {
    const Path folder = root / files.mount / group;
    if (const auto limit = number_in(folder / files.limit)) {
      const auto cached = [&](const char* key) {
        return number_in(folder / "memory.stat", join(files.prefix, key)).value_or(0);
      };
      left = std::min(left, *limit - number_in(folder / files.usage).value_or(0) + cached("active_file") +
                                cached("inactive_file"));
    }
    more = !group.empty();
  }
  return left;
}

} // namespace

double free_main_memory(const Path& root) {
  double left = 1024 * number_in(root / "proc/meminfo", "MemAvailable:").value_or(HUGE_VAL);
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const Path group = line.substr(line.find('/') + 1);
    if (line.starts_with("0::")) {
      left = std::min(left, left_in_groups(root, {"sys/fs/cgroup", "memory.max", "memory.current", ""}, group));
    } else if (line.find(":memory:") != std::string::npos) {
      left = std::min(
          left, left_in_groups(
                    root, {"sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_"}, group));
    }
  }
  if (rlimit space{}; getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY) {
    left = std::min(left, static_cast<double>(space.rlim_cur) -
                              1024 * number_in(root / "proc/self/status", "VmSize:").value_or(0));
  }
  return std::clamp(left, 0.0, 0x1p53);
}

std::size_t free_memory() {
#ifdef KOKKOS_ENABLE_CUDA
  std::size_t available = 0;
  std::size_t total = 0;
  check_cuda(cudaMemGetInfo(&available, &total));
  return available;
#else
  return static_cast<std::size_t>(free_main_memory("/"));
#endif
}

std::size_t free_memory(const Communicator& ranks) {
  const int sharers = ranks.memory_sharers();
  std::size_t bytes = 0;
  ranks.together([&] { bytes = free_memory() / sharers; });
  return static_cast<std::size_t>(ranks.combine(Combine::min, static_cast<double>(bytes)));
}

} // namespace kirac
