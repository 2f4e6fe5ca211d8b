#pragma once

#include <concepts>
#include <cstdint>

namespace kirac {

/// A precision chosen at run time. `full` is double.
enum class Width : std::uint8_t { half, single, full };

// A precision names the `Word` that a field stores, the `Real` that kernels compute in, and `epsilon`, the largest
// rounding error of one stored value relative to the largest value of its site.

struct Double {
  using Word = double;
  using Real = double;
  static constexpr const char* name = "double";
  static constexpr Width width = Width::full;
  static constexpr double epsilon = 0x1p-53;
};

struct Single {
  using Word = float;
  using Real = float;
  static constexpr const char* name = "single";
  static constexpr Width width = Width::single;
  static constexpr double epsilon = 0x1p-24;
};

/// 16-bit block fixed point: a value is a word in [-limit, limit] times a float step that a block of values shares.
struct Half {
  using Word = std::int16_t;
  using Real = float;
  static constexpr const char* name = "half";
  static constexpr Width width = Width::half;
  static constexpr float limit = 32767;
  static constexpr double epsilon = 0.5 / limit;
  /// Blocks of smaller values get the step of this one, which keeps the step and its reciprocal normal floats.
  static constexpr float smallest_block = 1e-30F;
};

template <class P>
concept Precision = std::same_as<P, Double> || std::same_as<P, Single> || std::same_as<P, Half>;

template <Precision P>
inline constexpr bool is_fixed_point = std::same_as<P, Half>;

/// Calls `function(Half{})`, `function(Single{})` or `function(Double{})`.
template <class Function>
decltype(auto) with_precision(Width width, Function&& function) {
  if (width == Width::half) {
    return function(Half{});
  }
  if (width == Width::single) {
    return function(Single{});
  }
  return function(Double{});
}

inline const char* name(Width width) {
  return with_precision(width, [](auto precision) { return decltype(precision)::name; });
}

} // namespace kirac
