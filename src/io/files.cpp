#include "io/files.hpp"

#include <kirac/core/error.hpp>

#include <unistd.h>

#include <random>

namespace kirac {
namespace {

std::string last_error() { return std::generic_category().message(errno); }

std::uint64_t size_of(const std::filesystem::path& path) {
  std::error_code error;
  const std::uint64_t size = std::filesystem::file_size(path, error);
  require(!error, "cannot read ", path, ": ", error.message());
  return size;
}

/// The file that a path leads to, so that writing through a symbolic link does not replace the link.
std::filesystem::path target_of(const std::filesystem::path& path) {
  std::error_code error;
  const std::filesystem::path target = std::filesystem::weakly_canonical(path, error);
  require(!error, "cannot write ", path, ": ", error.message());
  const auto status = std::filesystem::status(target, error);
  require(target.has_filename() && (!exists(status) || is_regular_file(status)), "cannot write ", path,
          ": it is not a regular file");
  return target;
}

} // namespace

InputFile::InputFile(std::filesystem::path path)
    : path_(std::move(path)), size_(size_of(path_)), stream_(path_, std::ios::binary) {
  require(stream_.good(), "cannot read ", path_, ": ", last_error());
}

std::string InputFile::head(std::uint64_t most) {
  std::string text(std::min(most, size_), '\0');
  read(0, std::as_writable_bytes(std::span(text)));
  return text;
}

void InputFile::read(std::uint64_t offset, std::span<std::byte> bytes) {
  stream_.seekg(static_cast<std::streamoff>(offset));
  stream_.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
  require(stream_.good(), "cannot read ", bytes.size(), " bytes at offset ", offset, " of ", path_);
}

OutputFile::OutputFile(const std::filesystem::path& path)
    : path_(target_of(path)), temporary_(path_.parent_path() / join(".kirac-", std::random_device()(), ".part")),
      stream_(std::fopen(temporary_.c_str(), "wbx")) {
  check(stream_ != nullptr);
}

OutputFile::~OutputFile() {
  static_cast<void>(std::fclose(stream_));
  std::error_code ignored;
  std::filesystem::remove(temporary_, ignored);
}

void OutputFile::check(bool success) const {
  if (!success) {
    fail("cannot write ", path_, ": ", last_error());
  }
}

void OutputFile::write(std::span<const std::byte> bytes) {
  check(std::fwrite(bytes.data(), 1, bytes.size(), stream_) == bytes.size());
}

void OutputFile::commit() {
  check(std::fflush(stream_) == 0 && fsync(fileno(stream_)) == 0 &&
        std::rename(temporary_.c_str(), path_.c_str()) == 0);
}

} // namespace kirac
