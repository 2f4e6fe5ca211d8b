#include <kirac/core/communicator.hpp>

#include <kirac/core/error.hpp>

#include "core/network.hpp"

#include <optional>

namespace kirac {

int Communicator::rank() const { return network_ ? network_->rank() : 0; }

int Communicator::size() const { return network_ ? network_->size() : 1; }

int Communicator::memory_sharers() const { return network_ ? network_->memory_sharers() : 1; }

bool operator==(const Communicator& a, const Communicator& b) {
  return a.network_ == b.network_ || (a.network_ && b.network_ && a.network_->has_ranks_of(*b.network_));
}

void Communicator::combine(Combine how, std::span<double> values) const {
  if (network_) {
    network_->combine(how, values);
  }
}

void Communicator::broadcast(std::span<std::byte> bytes, int root) const {
  require(root >= 0 && root < size(), "there is no rank ", root, " among ", size());
  if (network_) {
    network_->broadcast(bytes, root);
  }
}

std::string Communicator::broadcast(std::string text, int root) const {
  std::size_t length = text.size();
  broadcast(std::as_writable_bytes(std::span(&length, 1)), root);
  text.resize(length);
  broadcast(std::as_writable_bytes(std::span(text)), root);
  return text;
}

void Communicator::together(const std::function<void()>& work) const {
  if (!network_) {
    work();
    return;
  }
  std::optional<std::string> message;
  try {
    work();
  } catch (const std::exception& error) {
    message = error.what();
  } catch (...) {
    message = "an exception of unknown type";
  }
  const auto first = static_cast<int>(combine(Combine::min, message ? rank() : size()));
  if (first < size()) {
    fail(broadcast(message.value_or(""), first), first == 0 ? "" : join(" (on rank ", first, ')'));
  }
}

void Communicator::require_same(const char* name, const std::string& value) const {
  const std::string first = broadcast(value);
  together(
      [&] { require(value == first, name, " must be the same on all ranks: rank 0 has ", first, ", not ", value); });
}

} // namespace kirac
