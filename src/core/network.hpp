#pragma once

// What Kirac needs from MPI. src/mpi/ provides it, and a build without MPI has no such objects.

#include <kirac/core/communicator.hpp>

#include <filesystem>
#include <vector>

namespace kirac {

struct Message {
  std::span<std::byte> bytes;
  int rank;
  int tag;
};

/// An axis of an array in C order, and the stretch of it that one rank holds.
struct SlabAxis {
  int length;
  int first = 0;
  int count = length;
};

/// One rank's part of an array in a file. It is as large as that of every other rank.
struct Slab {
  std::uint64_t offset; ///< of the array, in bytes
  std::vector<SlabAxis> axes;
  int element_size;
};

/// A file that all ranks have open, each at its slab. Every call is collective, and goes on where the last one ended.
/// Failures are thrown on all ranks.
class SharedFile {
public:
  virtual ~SharedFile() = default;

  virtual void read(std::span<std::byte> bytes) = 0;
  virtual void write(std::span<const std::byte> bytes) = 0;

  /// Returns when all ranks' writes are on the disk.
  virtual void sync() = 0;
};

enum class Access : std::uint8_t { read, write };

/// Two or more processes.
class Network {
public:
  virtual ~Network() = default;

  virtual int rank() const = 0;
  virtual int size() const = 0;
  virtual int memory_sharers() const = 0;
  virtual bool has_ranks_of(const Network& other) const = 0;

  /// Whether messages may lie in the memory where kernels run.
  virtual bool reaches_fields() const = 0;

  virtual void combine(Combine how, std::span<double> values) const = 0;
  virtual void broadcast(std::span<std::byte> bytes, int root) const = 0;

  /// Calls `meanwhile` when all messages are on their way, and returns when they have arrived.
  virtual void exchange(std::span<const Message> outgoing, std::span<const Message> incoming,
                        const std::function<void()>& meanwhile) const = 0;

  /// The file exists, and `owner` is the communicator of this network.
  virtual std::unique_ptr<SharedFile> open(const Communicator& owner, const std::filesystem::path& path, Access access,
                                           const Slab& slab) const = 0;
};

} // namespace kirac
