#pragma once

#include <kirac/core/error.hpp>

#include "core/network.hpp"

#include <array>

namespace kirac::mpi {

/// Throws MPI's own description of a failed call.
inline void check(int code) {
  if (code != MPI_SUCCESS) {
    std::array<char, MPI_MAX_ERROR_STRING> text{};
    int length = 0;
    MPI_Error_string(code, text.data(), &length);
    fail(text.data());
  }
}

/// The answer of `MPI_Initialized` or `MPI_Finalized`.
inline bool ask(int (*question)(int*)) {
  int answer = 0;
  question(&answer);
  return answer != 0;
}

inline bool is_running() { return ask(MPI_Initialized) && !ask(MPI_Finalized); }

/// MPI counts in ints, and some of its implementations fail well before their limit.
inline constexpr std::size_t most_bytes = std::size_t{1} << 28U;

/// Calls `use(data, size)` for consecutive pieces that MPI can count.
template <class Byte, class Use>
void in_pieces(std::span<Byte> bytes, const Use& use) {
  for (std::size_t first = 0; first < bytes.size(); first += most_bytes) {
    use(bytes.data() + first, static_cast<int>(std::min(most_bytes, bytes.size() - first)));
  }
}

std::unique_ptr<SharedFile> open_file(MPI_Comm ranks, const Communicator& owner, const std::filesystem::path& path,
                                      Access access, const Slab& slab);

} // namespace kirac::mpi
