#pragma once

#include <kirac/field/spinor_field.hpp>

#include <array>
#include <complex>

namespace kirac {

/// Channel n has Gamma = gamma_x^n0 gamma_y^n1 gamma_z^n2 gamma_t^n3, with the bits of n. The pion is 15.
inline constexpr int meson_channels = 16;

/// Such as "gx", "gxgt" or "g5".
const char* channel_name(int channel);

/// In units of 2 pi over the extent, along x, y and z.
using Momentum = std::array<int, 3>;

/// By channel and time slice.
using MesonCorrelators = std::array<std::vector<std::complex<double>>, meson_channels>;

/// For each momentum p, the sums over space of
///
///     exp(-i p (x - origin)) tr[Gamma quark(x) Gamma^dag gamma_5 antiquark(x)^dag gamma_5].
///
/// Both fields are whole and have the 12 spin-colour columns. They may be the same field.
std::vector<MesonCorrelators> meson_correlators(const SpinorField<Double>& quark, const SpinorField<Double>& antiquark,
                                                const std::vector<Momentum>& momenta = {{0, 0, 0}},
                                                const Coord& origin = {});

} // namespace kirac
