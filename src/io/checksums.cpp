#include "io/checksums.hpp"

namespace kirac {

void WordSum::operator()(const Records& records) {
  const RealFormat format = format_;
  std::uint32_t sum = 0;
  Kokkos::parallel_reduce(
      "kirac::word_sum", WideRange(0, records.box.volume() * records.site_words),
      KOKKOS_LAMBDA(std::int64_t i, std::uint32_t& part) { part += format.in_order(records.words[i]); }, sum);
  sum_ += sum;
}

std::uint32_t WordSum::total(const Communicator& ranks) const {
  return static_cast<std::uint32_t>(static_cast<std::uint64_t>(ranks.combine(Combine::sum, sum_)));
}

} // namespace kirac
