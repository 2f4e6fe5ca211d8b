#pragma once

#include <filesystem>

namespace kirac {

/// The bytes that this process can still take before Linux ends it or refuses them: the least that the machine, the
/// control groups of a batch system or container, and `ulimit -v` leave. `root` is where proc/ and sys/ are.
double free_main_memory(const std::filesystem::path& root);

} // namespace kirac
