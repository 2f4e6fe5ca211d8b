#pragma once

// The one mechanism behind all vector updates and reductions. A functor says what happens to one complex component:
//
//   struct Example {
//     static constexpr const char* name = "example";
//     static constexpr std::array streams{Stream::read, Stream::update};
//     static constexpr int flops = 8; // for each complex component
//     static constexpr int sums = 1;
//     template <class R>
//     void operator()(Element at, Terms<R, sums>& terms, const Complex<R>& x, Complex<R>& y) const;
//   };
//
// `Fused` binds it to fields of any precisions. It then runs as a kernel of its own (blas/run.hpp), or at the end of
// the stencil kernel, which hands over its result as the first stream (dirac/stencil_kernel.hpp).

#include "core/sums.hpp"
#include "field/packed_spinor.hpp"

#include <array>
#include <utility>

namespace kirac {

enum class Stream : std::uint8_t {
  read,
  write,
  update,
  read_first_column ///< every column of a batch reads column 0, so that most reads hit the cache
};

template <class F>
concept FusedFunctor = requires {
  F::name;
  F::streams;
  F::flops;
  F::sums;
};

/// Where a component lies.
struct Element {
  int inner;  ///< slice or column
  int column; ///< 0 in a 5-d field
  int chirality;
};

/// One site's contribution to K sums.
template <class R, int K>
using Terms = Kokkos::Array<R, (K > 0 ? K : 1)>;

/// Functors get a site in portions of this many components, which bounds the registers that they need.
inline constexpr int portion = lanes == 1 ? 4 : 1;

template <std::size_t Position, Precision P, Stream Use>
struct Operand {
  static constexpr bool stores = Use == Stream::write || Use == Stream::update;
  static constexpr int bytes = (Use == Stream::update ? 2 : 1) * SpinorField<P>::bytes_per_vector;

  PackedSpinor<P> field;
  bool large; ///< too much so to stay in a CPU's caches until it is read

  Operand(const SpinorField<P>& spinors, Parity parity)
      : field(spinors, parity),
        large(lanes > 1 && 1.0 * spinors.shape().items() * lanes * SpinorField<P>::bytes_per_vector >
                               2e6 * ExecutionSpace().concurrency()) {}

  KIRAC_INLINE bool past_cache() const { return lanes > 1 && Use == Stream::write && large; }

  template <class T>
  KIRAC_INLINE void load(SpinorPack<T>& values, int item, int column, int first) const {
    if constexpr (Use != Stream::write) {
      const auto part = field.template load<T, portion>(Use == Stream::read_first_column ? item - column : item, first);
      KIRAC_UNROLL
      for (int k = 0; k < portion; ++k) {
        values[first + k] = part[k];
      }
    }
  }

  KIRAC_INLINE void look_ahead(Lookahead& ahead, int item, int column, bool to_claim) const {
    if ((stores && !large) == to_claim && !past_cache()) {
      field.look_ahead(ahead, Use == Stream::read_first_column ? item - column : item);
    }
  }

  /// A 16-bit site is stored whole, after its last portion.
  template <class R>
  KIRAC_INLINE void store(const Kokkos::Array<Complex<R>, 12>& values, int item, int first) const {
    if constexpr (stores && is_fixed_point<P>) {
      if (first + portion == 12) {
        put(values, item, 0);
      }
    } else if constexpr (stores) {
      Kokkos::Array<Complex<R>, portion> part;
      KIRAC_UNROLL
      for (int k = 0; k < portion; ++k) {
        part[k] = values[first + k];
      }
      put(part, item, first);
    }
  }

  template <class Values>
  KIRAC_INLINE void put(const Values& values, int item, int first) const {
    past_cache() ? field.template store<true>(item, values, first) : field.store(item, values, first);
  }
};

/// The use of field `position`, if the functor's last `fields` streams are fields.
template <class Functor, std::size_t Fields, std::size_t Position>
inline constexpr Stream stream_of = Functor::streams[Functor::streams.size() - Fields + Position];

template <class Functor, class Positions, Precision... P>
class Fused;

template <class Functor, std::size_t... I, Precision... P>
class Fused<Functor, std::index_sequence<I...>, P...> : Operand<I, P, stream_of<Functor, sizeof...(P), I>>... {
  template <std::size_t Position, Precision Q>
  using Base = Operand<Position, Q, stream_of<Functor, sizeof...(P), Position>>;

public:
  static constexpr int sums = Functor::sums;
  static constexpr int bytes = (Base<I, P>::bytes + ...);

  /// The widest type among the fields, or double if the functor asks for it with a member `in_double`.
  using Real = std::conditional_t<requires { Functor::in_double; }, double, std::common_type_t<typename P::Real...>>;

  Fused(const Functor& functor, Parity parity, bool batch, const SpinorField<P>&... fields)
      : Base<I, P>(fields, parity)..., functor_(functor), batch_(batch) {}

  KIRAC_INLINE void look_ahead(Lookahead& ahead, int item, int inner) const {
    (Base<I, P>::look_ahead(ahead, item, batch_ ? inner : 0, true), ...);
    ahead.claim();
    (Base<I, P>::look_ahead(ahead, item, batch_ ? inner : 0, false), ...);
  }

  template <class... Given>
  KIRAC_STAGE Sums<sums> operator()(int item, int inner, const Given&... given) const {
    const int column = batch_ ? inner : 0;
    Terms<Pack<Real>, sums> terms{};
    Kokkos::Array<SpinorPack<Real>, sizeof...(P)> values;
    KIRAC_UNROLL
    for (int first = 0; first < 12; first += portion) {
      (Base<I, P>::template load<Real>(values[I], item, column, first), ...);
      KIRAC_UNROLL
      for (int k = 0; k < portion; ++k) {
        functor_(Element{inner, column, (first + k) / 6}, terms, given[first + k]..., values[I][first + k]...);
      }
      (Base<I, P>::store(values[I], item, first), ...);
    }
    Sums<sums> result;
    if constexpr (sums > 0) {
      KIRAC_UNROLL
      for (int k = 0; k < sums; ++k) {
        result[k] = sum_lanes(terms[k]);
      }
    }
    return result;
  }

private:
  Functor functor_;
  bool batch_;
};

/// Binds a functor to one parity of some fields of the same shape.
template <FusedFunctor Functor, Precision... P>
auto fuse(const Functor& functor, const Shape& shape, Parity parity, const SpinorField<P>&... fields) {
  static_assert(Functor::flops >= 0 && Functor::sums >= 0);
  return Fused<Functor, std::index_sequence_for<P...>, P...>(functor, parity, shape.columns > 1, fields...);
}

/// A run-time coefficient in the arithmetic type of a functor.
template <class R>
KIRAC_INLINE R as(double value) {
  return R(static_cast<decltype(lane_of(R(0), 0))>(value));
}

template <class R>
KIRAC_INLINE Complex<R> as(const Complex<double>& z) {
  return {as<R>(z.re), as<R>(z.im)};
}

/// sum += Re(conj(x) y)
template <class R>
KIRAC_INLINE void add_real_dot(R& sum, const Complex<R>& x, const Complex<R>& y) {
  sum = sum + x.re * y.re + x.im * y.im;
}

/// (terms[k], terms[k + 1]) += conj(x) y
template <class R, std::size_t K>
KIRAC_INLINE void add_dot(Kokkos::Array<R, K>& terms, int k, const Complex<R>& x, const Complex<R>& y) {
  add_real_dot(terms[k], x, y);
  terms[k + 1] = terms[k + 1] + x.re * y.im - x.im * y.re;
}

} // namespace kirac
