#include <kirac/dirac/clover_term.hpp>

#include "field/packed_clover.hpp"
#include "lattice/site_loops.hpp"

#include <KokkosBatched_Gemm_Decl.hpp>
#include <KokkosBatched_InverseLU_Decl.hpp>
#include <KokkosBatched_LU_Decl.hpp>

#include <limits>

namespace kirac {
namespace {

using Number = Kokkos::complex<double>;
using Unblocked = KokkosBatched::Algo::LU::Unblocked;

struct Matrix {
  using View = Kokkos::View<Number[6][6], Kokkos::LayoutRight, Kokkos::AnonymousSpace, Kokkos::MemoryUnmanaged>;

  Kokkos::Array<Number, 36> entries;

  KIRAC_INLINE View view() { return View(entries.data()); }

  KIRAC_INLINE Number& operator()(int i, int j) { return entries[6 * i + j]; }
};

/// c = factor a b + keep c
KOKKOS_FUNCTION void multiply(Matrix& c, double keep, double factor, Matrix& a, Matrix& b) {
  using Plain = KokkosBatched::Trans::NoTranspose;
  KokkosBatched::SerialGemm<Plain, Plain, Unblocked>::invoke(factor, a.view(), b.view(), keep, c.view());
}

/// Inverts by LU without pivoting. Returns whether all pivots were well above zero, which makes that stable.
KOKKOS_FUNCTION bool invert_definite(Matrix& a) {
  Kokkos::Array<double, 6> diagonal;
  for (int i = 0; i < 6; ++i) {
    diagonal[i] = a(i, i).real();
  }
  KokkosBatched::SerialLU<Unblocked>::invoke(a.view());
  bool definite = true;
  for (int i = 0; i < 6; ++i) {
    definite = definite && diagonal[i] > 0 && a(i, i).real() > 1e-3 * diagonal[i];
  }
  Matrix work;
  KokkosBatched::SerialInverseLU<Unblocked>::invoke(
      a.view(), Kokkos::View<Number*, Kokkos::AnonymousSpace, Kokkos::MemoryUnmanaged>(work.entries.data(), 36));
  return definite;
}

/// Inverts any Hermitian matrix with a condition number up to about 1e7, as (a a)^-1 a. The square is positive, and
/// Newton's iteration wins back the digits that it costs. Returns false if the matrix is singular.
KOKKOS_FUNCTION bool invert_indefinite(Matrix& inverse, Matrix a) {
  Matrix work;
  multiply(work, 0, 1, a, a);
  invert_definite(work);
  multiply(inverse, 0, 1, work, a);
  double error = 0;
  for (int step = 0; step < 6; ++step) {
    multiply(work, 0, -1, inverse, a);
    error = 0;
    for (int k = 0; k < 36; ++k) {
      work.entries[k] += k % 7 == 0 ? 1 : 0;
      error += Kokkos::abs(work.entries[k]);
    }
    Matrix old = inverse;
    multiply(inverse, 1, 1, work, old);
  }
  return error < 1e-6;
}

struct InvertClover {
  SiteOrder order;
  PackedClover<Double> from;
  Words<double, link_chunk<Double>> to;
  bool squared;
  double twist;

  KIRAC_INLINE void operator()(Parity parity, int pack, std::int64_t& singular) const {
    for (int chirality = 0; chirality < 2; ++chirality) {
      const auto blocks = from[parity].load(pack, chirality);
      for (int lane = 0; lane < order.pack_size(); ++lane) {
        ChiralBlock<double> block = block_in_lane(blocks, lane);
        if (!invert(block)) {
          singular =
              Kokkos::min(singular, order.lexicographic(order.position({parity, pack * order.pack_size() + lane})));
        }
        for (int k = 0; k < 18; ++k) {
          to.data[to.index(parity, pack, lane, 36 * chirality + 2 * k)] = block.pairs[k].re;
          to.data[to.index(parity, pack, lane, 36 * chirality + 2 * k + 1)] = block.pairs[k].im;
        }
      }
    }
  }

  KIRAC_INLINE bool invert(ChiralBlock<double>& block) const {
    Matrix a;
    KIRAC_UNROLL
    for (int k = 0; k < 36; ++k) {
      a.entries[k] = Number(block(k / 6, k % 6).re, block(k / 6, k % 6).im);
    }
    Matrix inverse = a;
    if (squared) {
      multiply(a, 0, 1, inverse, inverse);
      for (int i = 0; i < 6; ++i) {
        a(i, i) += twist * twist;
      }
      inverse = a;
    }
    const bool regular = invert_definite(inverse) || invert_indefinite(inverse, a);
    KIRAC_UNROLL
    for (int k = 0; k < 36; ++k) {
      const int i = k / 6;
      const int j = k % 6;
      const Number mean = 0.5 * (inverse(i, j) + Kokkos::conj(inverse(j, i)));
      if (j < i) {
        block.lower(i, j) = {mean.real(), mean.imag()};
      } else if (j == i) {
        block.diagonal(i) = mean.real();
      }
    }
    return regular;
  }
};

CloverField<Double> invert(const CloverField<Double>& clover, bool squared, double twist) {
  CloverField<Double> result(clover.lattice(), CloverFormat::reals36);
  const SiteOrder& order = clover.lattice().order();
  std::int64_t singular = 0;
  reduce_packs("kirac::invert_clover", order,
               InvertClover{order, PackedClover<Double>(clover), result.values().words(), squared, twist},
               Kokkos::Min<std::int64_t>(singular));
  const Box whole{{}, order.extents()};
  const double first = clover.lattice().communicator().combine(Combine::min, static_cast<double>(singular));
  if (first < static_cast<double>(whole.volume())) {
    const Coord at = whole.position(static_cast<std::int64_t>(first));
    fail("the clover term is singular or not finite at the site (", at.x, ", ", at.y, ", ", at.z, ", ", at.t, ")");
  }
  return result;
}

} // namespace

CloverField<Double> inverse(const CloverField<Double>& clover) { return invert(clover, false, 0); }

CloverField<Double> inverse_square(const CloverField<Double>& clover, double twist) {
  require_finite("the twist", twist);
  return invert(clover, true, twist);
}

} // namespace kirac
