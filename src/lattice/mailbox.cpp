#include "lattice/mailbox.hpp"

#include <kirac/core/memory.hpp>

#include "core/network.hpp"

#include <numeric>

namespace kirac {

Mailbox::Mailbox(RankGrid ranks)
    : ranks_(std::move(ranks)),
      staged_(ranks_.communicator().size() > 1 && !ranks_.communicator().network()->reaches_fields()) {}

std::byte* Mailbox::outgoing(const Sizes& sizes) {
  if (const std::size_t total = std::reduce(sizes.begin(), sizes.end()); total > outgoing_.size()) {
    // Every rank keeps its old buffers unless all get new ones.
    const Communicator& ranks = ranks_.communicator();
    const auto outgoing = detail::allocate<Buffer>(ranks, "kirac::halo::outgoing", total);
    const auto incoming = detail::allocate<Buffer>(ranks, "kirac::halo::incoming", total);
    ranks.together([&] {
      if (staged_) {
        const Pinned pinned("kirac::halo::staged", total);
        staged_incoming_ = Pinned("kirac::halo::staged", total);
        staged_outgoing_ = pinned;
      }
    });
    outgoing_ = outgoing;
    incoming_ = incoming;
  }
  sizes_ = sizes;
  side_.follow_default();
  return outgoing_.data();
}

void Mailbox::exchange(const std::function<void()>& meanwhile) {
  // A GPU works while the host sends. A CPU must send first.
  if (on_gpu) {
    meanwhile();
  }
  const auto copy = [&](const auto& to, const auto& from, std::size_t first, std::size_t size) {
    const std::pair part{first, first + size};
    Kokkos::deep_copy(packer(), Kokkos::subview(to, part), Kokkos::subview(from, part));
  };
  std::byte* const source = staged_ ? staged_outgoing_.data() : outgoing_.data();
  std::byte* const target = staged_ ? staged_incoming_.data() : incoming_.data();
  std::vector<Message> sent;
  std::vector<Message> received;
  std::size_t first = 0;
  for (int direction = 0; direction < directions; first += sizes_.at(direction++)) {
    const std::size_t size = sizes_.at(direction);
    if (size > 0 && ranks_.grid()[direction / 2] == 1) {
      copy(incoming_, outgoing_, first, size);
    } else if (size > 0) {
      if (staged_) {
        copy(staged_outgoing_, outgoing_, first, size);
      }
      sent.push_back({{source + first, size}, ranks_.neighbour(direction ^ 1), direction});
      received.push_back({{target + first, size}, ranks_.neighbour(direction), direction});
    }
  }
  packer().fence("kirac::halo: copied");

  const std::function<void()> on_cpu = on_gpu ? [] {} : meanwhile;
  sent.empty() ? on_cpu() : ranks_.communicator().network()->exchange(sent, received, on_cpu);
  if (staged_) {
    for (const Message& message : received) {
      copy(incoming_, staged_incoming_, message.bytes.data() - target, message.bytes.size());
    }
    packer().fence("kirac::halo: arrived");
  }
}

} // namespace kirac
