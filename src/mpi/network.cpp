#include <kirac/core/portability.hpp>

#include "mpi/calls.hpp"

#if defined(KOKKOS_ENABLE_CUDA) && defined(OPEN_MPI)
#include <mpi-ext.h>
#endif

#include <limits>
#include <optional>

namespace kirac {
namespace {

using mpi::check;

int size_of(MPI_Comm ranks) {
  int size = 0;
  check(MPI_Comm_size(ranks, &size));
  return size;
}

/// A number that the ranks of a node have in common if they use the same memory.
int memory_name() {
#ifdef KOKKOS_ENABLE_CUDA
  const cudaUUID_t device = ExecutionSpace().cuda_device_prop().uuid;
  return static_cast<int>(std::hash<std::string_view>()({device.bytes, sizeof device.bytes}) %
                          std::numeric_limits<int>::max());
#else
  return 0;
#endif
}

class MpiNetwork final : public Network {
public:
  explicit MpiNetwork(MPI_Comm ranks) : size_(size_of(ranks)) {
    check(MPI_Comm_dup(ranks, &ranks_));
    check(MPI_Comm_set_errhandler(ranks_, MPI_ERRORS_RETURN));
    check(MPI_Comm_rank(ranks_, &rank_));
  }

  MpiNetwork(const MpiNetwork&) = delete;
  MpiNetwork(MpiNetwork&&) = delete;
  MpiNetwork& operator=(const MpiNetwork&) = delete;
  MpiNetwork& operator=(MpiNetwork&&) = delete;

  ~MpiNetwork() override {
    if (mpi::is_running()) {
      MPI_Comm_free(&ranks_);
    }
  }

  int rank() const override { return rank_; }

  int size() const override { return size_; }

  /// Found on first use, since Kokkos need not have chosen a GPU when a communicator is made.
  int memory_sharers() const override {
    if (!memory_sharers_) {
      MPI_Comm node = MPI_COMM_NULL;
      MPI_Comm memory = MPI_COMM_NULL;
      check(MPI_Comm_split_type(ranks_, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node));
      check(MPI_Comm_split(node, memory_name(), 0, &memory));
      memory_sharers_ = size_of(memory);
      check(MPI_Comm_free(&memory));
      check(MPI_Comm_free(&node));
    }
    return *memory_sharers_;
  }

  bool has_ranks_of(const Network& other) const override {
    int likeness = MPI_UNEQUAL;
    check(MPI_Comm_compare(ranks_, dynamic_cast<const MpiNetwork&>(other).ranks_, &likeness));
    return likeness == MPI_IDENT || likeness == MPI_CONGRUENT;
  }

  bool reaches_fields() const override {
#if defined(KOKKOS_ENABLE_CUDA) && (defined(OMPI_HAVE_MPI_EXT_CUDA) || defined(MPIX_GPU_SUPPORT_CUDA))
    return MPIX_Query_cuda_support() != 0;
#else
    return !on_gpu;
#endif
  }

  void combine(Combine how, std::span<double> values) const override {
    MPI_Op operation = how == Combine::sum ? MPI_SUM : (how == Combine::min ? MPI_MIN : MPI_MAX);
    mpi::in_pieces(std::as_writable_bytes(values), [&](std::byte* data, int size) {
      check(MPI_Allreduce(MPI_IN_PLACE, data, size / int{sizeof(double)}, MPI_DOUBLE, operation, ranks_));
    });
  }

  void broadcast(std::span<std::byte> bytes, int root) const override {
    mpi::in_pieces(bytes, [&](std::byte* data, int size) { check(MPI_Bcast(data, size, MPI_BYTE, root, ranks_)); });
  }

  void exchange(std::span<const Message> outgoing, std::span<const Message> incoming,
                const std::function<void()>& meanwhile) const override {
    std::vector<MPI_Request> requests;
    const auto post = [&](std::span<const Message> messages, auto start) {
      for (const Message& message : messages) {
        mpi::in_pieces(message.bytes, [&](std::byte* data, int size) {
          check(start(data, size, MPI_BYTE, message.rank, message.tag, ranks_, &requests.emplace_back()));
        });
      }
    };
    post(incoming, MPI_Irecv);
    post(outgoing, MPI_Isend);
    meanwhile();
    check(MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE));
  }

  std::unique_ptr<SharedFile> open(const Communicator& owner, const std::filesystem::path& path, Access access,
                                   const Slab& slab) const override {
    return mpi::open_file(ranks_, owner, path, access, slab);
  }

private:
  MPI_Comm ranks_ = MPI_COMM_NULL;
  int rank_ = 0;
  int size_;
  mutable std::optional<int> memory_sharers_;
};

} // namespace

Communicator::Communicator() : Communicator(mpi::is_running() ? Communicator(MPI_COMM_WORLD) : self()) {}

Communicator::Communicator(MPI_Comm ranks) {
  require(mpi::is_running(), "MPI must be running before Kirac gets a communicator");
  require(ranks != MPI_COMM_NULL, "the communicator is MPI_COMM_NULL");
  if (size_of(ranks) > 1) {
    network_ = std::make_shared<MpiNetwork>(ranks);
  }
}

} // namespace kirac
