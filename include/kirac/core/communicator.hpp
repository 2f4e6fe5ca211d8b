#pragma once

#include <kirac/core/config.hpp>

#ifdef KIRAC_USE_MPI
#include <mpi.h>
#endif

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>

namespace kirac {

class Network;

enum class Combine : std::uint8_t { sum, min, max };

/// The processes that share a lattice. Kirac talks over a duplicate of the MPI communicator, which copies of this
/// object share. The constructors, and the functions from `combine` on, are collective.
class Communicator {
public:
  /// `MPI_COMM_WORLD` while MPI runs, and otherwise this process alone.
  Communicator();

#ifdef KIRAC_USE_MPI
  /// The caller may free `ranks` at any time afterwards.
  explicit Communicator(MPI_Comm ranks);
#endif

  /// This process alone.
  static Communicator self() { return Communicator(std::shared_ptr<const Network>()); }

  int rank() const;
  int size() const;

  /// How many of the ranks, this one included, keep their fields in the same memory.
  int memory_sharers() const;

  /// Whether both have the same processes in the same order.
  friend bool operator==(const Communicator& a, const Communicator& b);

  /// Null for one process. For Kirac's own use.
  const Network* network() const { return network_.get(); }

  /// Replaces each value by its combination over the ranks, with the same bits on all.
  void combine(Combine how, std::span<double> values) const;

  double combine(Combine how, double value) const {
    combine(how, {&value, 1});
    return value;
  }

  /// Gives all ranks the bytes of `root`.
  void broadcast(std::span<std::byte> bytes, int root = 0) const;

  /// The text of `root`.
  std::string broadcast(std::string text, int root = 0) const;

  /// Runs work that does not communicate. If it throws on any rank, all of them throw an `Error` with the message of
  /// the first such rank. One process just gets its exception.
  void together(const std::function<void()>& work) const;

  /// Throws on all ranks unless `value` is the same on all.
  void require_same(const char* name, const std::string& value) const;

private:
  explicit Communicator(std::shared_ptr<const Network> network) : network_(std::move(network)) {}

  std::shared_ptr<const Network> network_;
};

} // namespace kirac
