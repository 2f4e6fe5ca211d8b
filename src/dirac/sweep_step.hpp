#pragma once

#include <kirac/core/complex.hpp>

namespace kirac {

/// One slice of a sweep through the fifth dimension. With v the input on that slice, and a state h,
///
///     out = direct v + mix h,    and then    h = carry h + feed v.
///
/// The state ends as it started, which fixes its start as the sum of `close v` over the slices. Bidiagonal cyclic
/// matrices, their inverses, quotients and adjoints all have this form. C is a real or a `Complex`.
template <class C>
struct alignas(16) SweepStep {
  C direct;
  C mix;
  C carry;
  C feed;
  C close;
};

} // namespace kirac
