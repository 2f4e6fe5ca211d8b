#include "io/files.hpp"

#include <Kokkos_Core.hpp>
#include <unistd.h>

#include <random>

namespace kirac {
namespace {

void check(bool success) {
  if (!success) {
    fail(std::generic_category().message(errno));
  }
}

void on_first_rank(const Communicator& ranks, const std::function<void()>& work) {
  ranks.together(ranks.rank() == 0 ? work : [] {});
}

/// The file that a path leads to, so that writing through a symbolic link does not replace the link.
std::filesystem::path target_of(const std::filesystem::path& path) {
  std::error_code error;
  const std::filesystem::path target = std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
  require(!error, error.message());
  const auto status = std::filesystem::status(target, error);
  require(target.has_filename() && (!exists(status) || is_regular_file(status)), "it is not a regular file");
  return target;
}

constexpr int too_short = -1;

/// Moves all bytes with `pread` or `pwrite`. Returns 0, `errno`, or `too_short`.
template <class Byte, class Call>
int move_all(const Call& call, int file, std::span<Byte> bytes, std::uint64_t offset) {
  while (!bytes.empty()) {
    const ssize_t moved = call(file, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (moved == 0 || (moved < 0 && errno != EINTR)) {
      return moved == 0 ? too_short : errno;
    }
    bytes = bytes.subspan(std::max<ssize_t>(moved, 0));
    offset += std::max<ssize_t>(moved, 0);
  }
  return 0;
}

/// One process has the whole of every array.
class PrivateFile final : public SharedFile {
public:
  PrivateFile(std::FILE* stream, std::uint64_t offset) : file_(fileno(stream)), offset_(offset) {}

  /// One thread cannot copy from the page cache as fast as the others decode, so all share a long read.
  void read(std::span<std::byte> bytes) override {
    constexpr std::size_t piece = 1 << 20;
    std::vector<int> results((bytes.size() + piece - 1) / piece);
    const auto read_piece = [&](std::size_t k) {
      results[k] = move_all(pread, file_, bytes.subspan(k * piece, std::min(piece, bytes.size() - k * piece)),
                            offset_ + k * piece);
    };
    if (results.size() == 1) {
      read_piece(0);
    } else if (!results.empty()) {
      Kokkos::parallel_for("kirac::read",
                           Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace>(0, std::ssize(results)), read_piece);
    }
    std::ranges::for_each(results, check_result);
    offset_ += bytes.size();
  }

  void write(std::span<const std::byte> bytes) override {
    check_result(move_all(pwrite, file_, bytes, offset_));
    offset_ += bytes.size();
  }

  void sync() override {} // `commit` does it for the whole file

private:
  static void check_result(int result) {
    require(result != too_short, "it became shorter while it was in use");
    require(result == 0, std::generic_category().message(result));
  }

  int file_;
  std::uint64_t offset_;
};

std::unique_ptr<SharedFile> open_slab(const Communicator& ranks, const std::filesystem::path& path, std::FILE* stream,
                                      Access access, const Slab& slab) {
  if (ranks.size() > 1) {
    return ranks.network()->open(ranks, path, access, slab);
  }
  return std::make_unique<PrivateFile>(stream, slab.offset);
}

} // namespace

InputFile::InputFile(std::filesystem::path path, Communicator ranks)
    : path_(std::move(path)), ranks_(std::move(ranks)) {
  ranks_.require_same("the file", path_);
  // All ranks look, since MPI-IO may hang if only some of them see the file.
  ranks_.together([&] {
    std::error_code error;
    size_ = std::filesystem::file_size(path_, error);
    require(!error, error.message());
    stream_.reset(std::fopen(path_.c_str(), "rb"));
    check(stream_ != nullptr);
  });
  ranks_.require_same("its size", std::to_string(size_));
}

std::string InputFile::bytes(std::uint64_t offset, std::uint64_t most) const {
  std::string text;
  on_first_rank(ranks_, [&] {
    text.resize(std::min(most, size_ - std::min(offset, size_)));
    PrivateFile(stream_.get(), std::min(offset, size_)).read(std::as_writable_bytes(std::span(text)));
  });
  return ranks_.broadcast(std::move(text));
}

std::unique_ptr<SharedFile> InputFile::open(const Slab& slab) const {
  return open_slab(ranks_, path_, stream_.get(), Access::read, slab);
}

OutputFile::OutputFile(const std::filesystem::path& path, Communicator ranks) : ranks_(std::move(ranks)) {
  ranks_.require_same("the file", path);
  on_first_rank(ranks_, [&] {
    path_ = target_of(path);
    temporary_ = path_.parent_path() / join(".kirac-", std::random_device()(), ".part");
    stream_.reset(std::fopen(temporary_.c_str(), "wbx"));
    check(stream_ != nullptr);
  });
  temporary_ = ranks_.broadcast(temporary_.string());
}

OutputFile::~OutputFile() {
  if (stream_) {
    std::error_code ignored;
    std::filesystem::remove(temporary_, ignored);
  }
}

void OutputFile::write(std::uint64_t offset, std::string_view bytes) const {
  on_first_rank(ranks_, [&] { PrivateFile(stream_.get(), offset).write(std::as_bytes(std::span(bytes))); });
}

std::unique_ptr<SharedFile> OutputFile::open(const Slab& slab) const {
  ranks_.together([&] { require(access(temporary_.c_str(), W_OK) == 0, "not all ranks can write to its folder"); });
  return open_slab(ranks_, temporary_, stream_.get(), Access::write, slab);
}

void OutputFile::commit() const {
  on_first_rank(
      ranks_, [&] { check(fsync(fileno(stream_.get())) == 0 && std::rename(temporary_.c_str(), path_.c_str()) == 0); });
}

void write_file(const std::filesystem::path& path, const Communicator& ranks,
                const std::function<void(const OutputFile&)>& work) {
  naming_file("write", path, [&] {
    const OutputFile file(path, ranks);
    work(file);
    file.commit();
  });
}

} // namespace kirac
