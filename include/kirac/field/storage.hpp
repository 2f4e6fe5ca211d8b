#pragma once

#include <kirac/core/memory.hpp>
#include <kirac/core/precision.hpp>
#include <kirac/lattice/site_order.hpp>

namespace kirac {

/// The words of one site that lie next to each other. With one lane that is `wanted`, as much as a thread loads at
/// once. With more, the same word of the other lanes comes next; only the two halves of a 16-bit complex stay together.
template <class Word>
constexpr int chunk_words(int wanted) {
  if (lanes == 1) {
    return wanted;
  }
  return sizeof(Word) == 2 ? 2 : 1;
}

/// Addresses the words of a `Storage` in kernels. It does not keep the storage alive.
///
/// An item is what one thread works on: one pack of sites, and one slice or column. With one lane, word k of item i
/// lies at `((k / N) * stride + i) * N + k % N`. With more, every item is a tile of its own in which the lanes take
/// the place of i.
template <class Word, int N>
struct Words {
  Word* data = nullptr;
  std::int64_t stride = 0;        ///< chunks from one chunk of a site to its next
  std::int64_t parity_offset = 0; ///< words from the even sites to the odd; 0 if only one parity is held
  int per_site = 0;               ///< a multiple of N

  KIRAC_INLINE std::int64_t index(int item, int lane, int word) const {
    if constexpr (lanes == 1) {
      return ((word / N) * stride + item) * N + word % N;
    } else {
      return std::int64_t{item} * per_site * lanes + ((word / N) * lanes + lane) * N + word % N;
    }
  }

  KIRAC_INLINE std::int64_t index(Parity parity, int item, int lane, int word) const {
    return static_cast<int>(parity) * parity_offset + index(item, lane, word);
  }

  /// The same sites without their first `word` words, which must be whole chunks.
  KIRAC_INLINE Words from(int word) const {
    return {data + word * (lanes == 1 ? stride : lanes), stride, parity_offset, per_site};
  }

  /// The words of one parity, for the `index` that takes none.
  KIRAC_INLINE Words operator[](Parity parity) const {
    return {data + static_cast<int>(parity) * parity_offset, stride, 0, per_site};
  }
};

/// What a new field holds. It is `unset` only for a kernel that is about to write every lane.
enum class Contents : std::uint8_t { defined, unset };

/// The memory of a field: a zeroed `LayoutLeft` View with extents (N, stride, chunks, tiles). Copies share it.
template <class Word, int N>
class Storage {
public:
  using View = Kokkos::View<Word****, Kokkos::LayoutLeft>;

  Storage() = default;

  Storage(const Communicator& ranks, const std::string& label, int parities, int items, int words_per_site,
          Contents contents = Contents::defined)
      : parities_(parities) {
    const std::size_t chunks = (words_per_site + N - 1) / N;
    const std::size_t padded_items = (items + std::size_t{31}) / 32 * 32;
    const int parts = contents == Contents::unset && !on_gpu ? 0 : parities;
    view_ = lanes == 1 ? detail::allocate_parts<View>(ranks, label, parts, N, padded_items, chunks, parities)
                       : detail::allocate_parts<View>(ranks, label, parts, N, lanes, chunks,
                                                      std::size_t{1} * items * parities);
  }

  const View& view() const { return view_; }

  Words<Word, N> words() const {
    return {view_.data(), static_cast<std::int64_t>(view_.extent(1)),
            static_cast<std::int64_t>(parities_ == 2 ? view_.size() / 2 : 0), static_cast<int>(view_.extent(2)) * N};
  }

  /// One parity of a storage that holds both, in the same memory.
  Storage operator[](Parity parity) const {
    Storage half;
    if (view_.is_allocated()) {
      const std::size_t tiles = view_.extent(3) / 2;
      const std::size_t first = static_cast<int>(parity) * tiles;
      half.view_ = Kokkos::subview(view_, Kokkos::ALL, Kokkos::ALL, Kokkos::ALL, std::pair{first, first + tiles});
    }
    return half;
  }

private:
  View view_;
  int parities_ = 1;
};

} // namespace kirac
