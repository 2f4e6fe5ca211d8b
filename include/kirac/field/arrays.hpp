#pragma once

#include <kirac/core/precision.hpp>

#include <cstddef>
#include <vector>

namespace kirac {
namespace detail {

template <class Number>
inline constexpr bool is_single = std::same_as<Number, float> || requires(Number z) {
  requires std::same_as<std::remove_cvref_t<decltype(z.real())>, float>;
};

template <class Range>
concept Contiguous = requires(Range& range) {
  *range.data();
  range.size();
};

} // namespace detail

/// A host application's array of floats, doubles or their complex numbers, in main or device memory, or a list of such
/// arrays. It does not own them. `Void` is const for arrays that are only read.
template <class Void>
struct Arrays {
  Width precision = Width::full;
  std::vector<Void*> starts;
  std::vector<std::size_t> bytes; ///< of each array, or none if they are not known

  Arrays(Width width, std::vector<Void*> pointers) : precision(width), starts(std::move(pointers)) {}

  /// From a `std::vector`, a span or a View, or from a vector, span or `std::array` of those.
  template <detail::Contiguous Range>
  Arrays(Range&& range) { // NOLINT(bugprone-forwarding-reference-overload): `Arrays` is no such range
    add(range);
  }

private:
  template <class Range>
  void add(Range& range) {
    using Element = std::remove_cvref_t<decltype(*range.data())>;
    if constexpr (detail::Contiguous<Element>) {
      for (auto& array : range) {
        add(array);
      }
    } else {
      static_assert(
          std::same_as<Element, float> || std::same_as<Element, double> || requires(Element z) { z.imag(); },
          "arrays hold floats, doubles or their complex numbers");
      precision = detail::is_single<Element> ? Width::single : Width::full;
      starts.push_back(range.data());
      bytes.push_back(range.size() * sizeof(Element));
    }
  }
};

using InputArrays = Arrays<const void>;
using OutputArrays = Arrays<void>;

} // namespace kirac
