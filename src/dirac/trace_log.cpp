#include <kirac/dirac/trace_log.hpp>

#include "core/sums.hpp"
#include "field/packed_clover.hpp"

#include <numbers>

namespace kirac {
namespace {

/// det(block + i twist), by elimination with pivoting: blocks may be indefinite, and Kokkos Kernels 4.5 does not pivot.
KIRAC_INLINE Complex<double> determinant(const ChiralBlock<double>& block, double twist) {
  Kokkos::Array<Complex<double>, 36> a;
  KIRAC_UNROLL
  for (int k = 0; k < 36; ++k) {
    a[k] = block(k / 6, k % 6) + Complex<double>{0, k % 7 == 0 ? twist : 0};
  }
  Complex<double> product{1, 0};
  KIRAC_UNROLL
  for (int j = 0; j < 6; ++j) {
    KIRAC_UNROLL
    for (int i = j + 1; i < 6; ++i) {
      if (norm(a[6 * i + j]) > norm(a[7 * j])) {
        product = -product;
        KIRAC_UNROLL
        for (int k = j; k < 6; ++k) {
          Kokkos::kokkos_swap(a[6 * i + k], a[6 * j + k]);
        }
      }
    }
    product = product * a[7 * j];
    const Complex<double> per_pivot = Complex<double>{-1, 0} / a[7 * j];
    KIRAC_UNROLL
    for (int i = j + 1; i < 6; ++i) {
      const Complex<double> factor = a[6 * i + j] * per_pivot;
      KIRAC_UNROLL
      for (int k = j + 1; k < 6; ++k) {
        a[6 * i + k] = add_product(a[6 * i + k], factor, a[6 * j + k]);
      }
    }
  }
  return product;
}

/// Sums ln |det| and the phase, in units of pi so that a sign is exact.
struct SumLogs {
  PackedClover<Double> clover;
  int pack_size;
  double twist;

  KIRAC_INLINE void operator()(int pack, Sums<2>& sums) const {
    for (int chirality = 0; chirality < 2; ++chirality) {
      const auto blocks = clover.load(pack, chirality);
      for (int lane = 0; lane < pack_size; ++lane) {
        const Complex<double> det = determinant(block_in_lane(blocks, lane), chirality == 0 ? twist : -twist);
        sums[0] += Kokkos::log(Kokkos::hypot(det.re, det.im));
        sums[1] += twist == 0 ? (det.re < 0 ? 1 : 0) : Kokkos::atan2(det.im, det.re) / std::numbers::pi;
      }
    }
  }
};

} // namespace

std::complex<double> trace_log(const Dirac<Double>& dirac, std::optional<Parity> parity) {
  require(!dirac.fifth_dimension(), "the trace-log is for Wilson and clover matrices, not domain-wall ones");
  const LocalTerm<Double>& term = dirac.parts().diagonal;
  const auto* const twisted = term.twisted();
  require(twisted == nullptr || !twisted->scale, "the trace-log needs a diagonal term with one clover field");
  const double twist = twisted != nullptr ? twisted->twist : 0;
  const auto* const clover = twisted != nullptr && twisted->clover ? &*twisted->clover : term.clover();
  const Lattice& lattice = dirac.lattice();
  Sums<2> total;
  if (clover != nullptr) {
    for (const Parity part : dirac.shape().on(parity).parities()) {
      Sums<2> sums;
      Kokkos::parallel_reduce("kirac::trace_log", lattice.order().packs_per_parity(),
                              SumLogs{PackedClover<Double>(*clover)[part], lattice.order().pack_size(), twist},
                              SumsReducer(sums));
      total += sums;
    }
    lattice.communicator().combine(Combine::sum, {total.values.data(), 2});
  }
  const double components = (parity ? 6 : 12) * static_cast<double>(lattice.volume());
  const double number = term.factor() * (clover != nullptr ? 1 : std::hypot(1.0, twist));
  return {total[0] + components * std::log(std::abs(number)), std::numbers::pi * std::remainder(total[1], 2)};
}

} // namespace kirac
