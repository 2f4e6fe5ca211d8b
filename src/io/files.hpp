#pragma once

// Files that all ranks of a communicator use. Every call is collective, and fails on all ranks or on none. Rank 0
// alone reads and writes headers. Arrays go through MPI-IO if there are several ranks.

#include <kirac/core/error.hpp>

#include "core/network.hpp"

#include <cstdio>
#include <string_view>

namespace kirac {

using FileHandle = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

/// A regular file that is being read.
class InputFile {
public:
  InputFile(std::filesystem::path path, Communicator ranks);

  std::uint64_t size() const { return size_; }

  /// Up to `most` bytes from an offset.
  std::string bytes(std::uint64_t offset, std::uint64_t most) const;

  /// For reading this rank's part of an array.
  std::unique_ptr<SharedFile> open(const Slab& slab) const;

private:
  std::filesystem::path path_;
  Communicator ranks_;
  std::uint64_t size_ = 0;
  FileHandle stream_{nullptr, std::fclose};
};

/// A file that is written under a temporary name and gets its own only when it is complete and on disk. Until then, a
/// file that already has that name stays as it is.
class OutputFile {
public:
  OutputFile(const std::filesystem::path& path, Communicator ranks);

  OutputFile(const OutputFile&) = delete;
  OutputFile(OutputFile&&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  OutputFile& operator=(OutputFile&&) = delete;
  ~OutputFile();

  void write(std::uint64_t offset, std::string_view bytes) const;

  /// For writing this rank's part of an array, which must end with a `sync`.
  std::unique_ptr<SharedFile> open(const Slab& slab) const;

  void commit() const;

private:
  Communicator ranks_;
  std::filesystem::path path_;
  std::filesystem::path temporary_;
  FileHandle stream_{nullptr, std::fclose};
};

/// Calls `work`, and puts the file's name before the message of an `Error`.
template <class Work>
auto naming_file(const char* verb, const std::filesystem::path& path, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    fail("cannot ", verb, ' ', path, ": ", error.what());
  }
}

/// The same for `work(file)` on a file that it opens.
template <class Work>
auto read_file(const std::filesystem::path& path, const Communicator& ranks, const Work& work) {
  return naming_file("read", path, [&] { return work(InputFile(path, ranks)); });
}

/// The same for writing. The file gets its name if `work` returns.
void write_file(const std::filesystem::path& path, const Communicator& ranks,
                const std::function<void(const OutputFile&)>& work);

} // namespace kirac
