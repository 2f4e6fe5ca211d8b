#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <span>
#include <string>

namespace kirac {

/// A regular file that is being read. Errors name it.
class InputFile {
public:
  explicit InputFile(std::filesystem::path path);

  const std::filesystem::path& path() const { return path_; }

  std::uint64_t size() const { return size_; }

  /// Up to `most` bytes from the start.
  std::string head(std::uint64_t most);

  void read(std::uint64_t offset, std::span<std::byte> bytes);

private:
  std::filesystem::path path_;
  std::uint64_t size_;
  std::ifstream stream_;
};

/// A file that is written under a temporary name and gets its own only when it is complete and on disk. Until then, a
/// file that already has that name stays as it is.
class OutputFile {
public:
  explicit OutputFile(const std::filesystem::path& path);

  OutputFile(const OutputFile&) = delete;
  OutputFile(OutputFile&&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  OutputFile& operator=(OutputFile&&) = delete;
  ~OutputFile();

  void write(std::span<const std::byte> bytes);

  void commit();

private:
  void check(bool success) const;

  std::filesystem::path path_;
  std::filesystem::path temporary_;
  std::FILE* stream_ = nullptr;
};

} // namespace kirac
