// G = gamma_5 Gamma has one entry in each row a, in the column a ^ m, and g_a conj(g_b) of two such entries is a sign
// that depends on a ^ b alone. So tr[G S G^dag S'^dag] is, for every channel, a signed sum of four of the 16 numbers
//
//     T(m, d) = sum over a ^ b = d, and over colours, of S(a ^ m, b ^ m) conj(S'(a, b)).

#include <kirac/physics/mesons.hpp>

#include "core/gamma.hpp"
#include "core/sums.hpp"
#include "field/block.hpp"
#include "field/packed_spinor.hpp"
#include "lattice/site_loops.hpp"

#include <numbers>

namespace kirac {
namespace {

/// The real and imaginary parts of T(m, d) for one m.
using Four = Sums<8>;

/// By m, and by site of the box.
using SiteTerms = Kokkos::View<Four**, Kokkos::LayoutRight>;

struct Contract {
  SiteOrder order;
  Parity parity;
  PackedSpinor<Double> quark;
  PackedSpinor<Double> antiquark;
  SiteTerms terms;

  KIRAC_FLATTEN void operator()(std::int64_t task) const {
    const auto pack = static_cast<int>(task / 4);
    const auto m = static_cast<int>(task % 4);
    Kokkos::Array<ComplexPack<double>, 4> sums{};
    KIRAC_UNROLL
    for (int b = 0; b < 4; ++b) {
      for (int colour = 0; colour < 3; ++colour) {
        KIRAC_UNROLL
        for (int a = 0; a < 4; ++a) {
          const auto one = quark.load<double, 3>(12 * pack + 3 * (b ^ m) + colour, 3 * (a ^ m));
          const auto other = antiquark.load<double, 3>(12 * pack + 3 * b + colour, 3 * a);
          KIRAC_UNROLL
          for (int c = 0; c < 3; ++c) {
            sums[a ^ b] = add_product(sums[a ^ b], one[c], conj(other[c]));
          }
        }
      }
    }
    const auto sites = sites_of_pack(order, parity, pack);
    for (int lane = 0; lane < order.pack_size(); ++lane) {
      Four& four = terms(m, sites[lane]);
      KIRAC_UNROLL
      for (int d = 0; d < 4; ++d) {
        four[2 * d] = lane_of(sums[d].re, lane);
        four[2 * d + 1] = lane_of(sums[d].im, lane);
      }
    }
  }
};

/// A team sums one m over one time slice, for one momentum.
struct Project {
  SiteTerms terms;
  Kokkos::View<Complex<double>*> phases;
  Kokkos::View<Four*> sums;
  int first_slice;

  KIRAC_INLINE void operator()(const Team& team) const {
    const int m = team.league_rank() % 4;
    const int t = team.league_rank() / 4;
    const int sites = phases.extent_int(0);
    Four total;
    Kokkos::parallel_reduce(
        Kokkos::TeamThreadRange(team, sites),
        [&](int site, Four& sum) {
          const Four& four = terms(m, std::int64_t{t} * sites + site);
          KIRAC_UNROLL
          for (int d = 0; d < 4; ++d) {
            const Complex<double> term = phases(site) * Complex<double>{four[2 * d], four[2 * d + 1]};
            sum[2 * d] += term.re;
            sum[2 * d + 1] += term.im;
          }
        },
        SumsReducer<8>(total));
    Kokkos::single(Kokkos::PerTeam(team), [&] { sums(4 * (first_slice + t) + m) = total; });
  }
};

void set_phases(const Kokkos::View<Complex<double>*>& phases, const SiteOrder& order, const Coord& momentum,
                const Coord& origin) {
  Kokkos::parallel_for(
      "kirac::momentum_phases", phases.size(), KOKKOS_LAMBDA(int site) {
        const Coord at = order.box().position(site);
        double turns = 0;
        for (int mu = 0; mu < 3; ++mu) {
          const int extent = order.extents()[mu];
          turns -= static_cast<double>(momentum[mu] % extent * (std::int64_t{at[mu]} - origin[mu]) % extent) / extent;
        }
        phases(site) = {Kokkos::cos(2 * std::numbers::pi * turns), Kokkos::sin(2 * std::numbers::pi * turns)};
      });
}

/// The entry of a row of gamma_5 Gamma: its column, and its value as a power of i.
std::pair<int, int> entry(int channel, int row) {
  int power = row < 2 ? 0 : 2;
  for (int mu = 0; mu < 4; ++mu) {
    if ((channel >> mu & 1) != 0) {
      const int column = row ^ gamma_column(mu, 0);
      power += row < 2 ? gamma_power(mu, row) : 4 - gamma_power(mu, column);
      row = column;
    }
  }
  return {row, power};
}

MesonCorrelators to_channels(const std::vector<Four>& sums) {
  MesonCorrelators correlators;
  for (int channel = 0; channel < meson_channels; ++channel) {
    const auto [m, first_power] = entry(channel, 0);
    for (std::size_t t = 0; t < sums.size() / 4; ++t) {
      std::complex<double> value = 0;
      for (int d = 0; d < 4; ++d) {
        const double sign = (entry(channel, d).second - first_power) % 4 == 0 ? 1 : -1;
        value += sign * std::complex(sums[4 * t + m][2 * d], sums[4 * t + m][2 * d + 1]);
      }
      correlators.at(channel).push_back(value);
    }
  }
  return correlators;
}

} // namespace

const char* channel_name(int channel) {
  constexpr std::array names{"1",  "gx",   "gy",   "gxgy",   "gz",   "gxgz",   "gygz",   "gxgygz",
                             "gt", "gxgt", "gygt", "gxgygt", "gzgt", "gxgzgt", "gygzgt", "g5"};
  require(channel >= 0 && channel < meson_channels, "a meson channel is 0 to 15, not ", channel);
  return names.at(channel);
}

std::vector<MesonCorrelators> meson_correlators(const SpinorField<Double>& quark, const SpinorField<Double>& antiquark,
                                                const std::vector<Momentum>& momenta, const Coord& origin) {
  const Lattice& lattice = quark.lattice();
  const Communicator& ranks = lattice.communicator();
  std::string request = join("the origin ", origin, " and the momenta");
  for (const Momentum& p : momenta) {
    request += ' ' + listed(p);
  }
  ranks.require_same("the mesons", request);
  require_shape("the quark", quark.shape(), {.lattice = lattice, .columns = 12});
  require(Box{{}, lattice.extents()}.holds(origin), "the origin ",
          listed(std::array{origin.x, origin.y, origin.z, origin.t}), " is outside the ", lattice.extents(),
          " lattice");
  require_shape("the antiquark", antiquark.shape(), quark.shape());

  const SiteOrder& order = lattice.order();
  const Box box = order.box();
  const auto terms = detail::allocate<SiteTerms>(ranks, "kirac::meson_terms", 4, box.volume());
  for (const Parity parity : {Parity::even, Parity::odd}) {
    Kokkos::parallel_for("kirac::meson_terms", WideRange(0, std::int64_t{4} * order.packs_per_parity()),
                         Contract{order, parity, {quark, parity}, {antiquark, parity}, terms});
  }
  const auto phases =
      detail::allocate<Kokkos::View<Complex<double>*>>(ranks, "kirac::momentum_phases", box.layer(3, 0).volume());
  const auto sums = detail::allocate<Kokkos::View<Four*>>(ranks, "kirac::meson_sums", 4 * lattice.extents().t);
  std::vector<MesonCorrelators> result;
  for (const Momentum& p : momenta) {
    set_phases(phases, order, {p[0], p[1], p[2], 0}, origin);
    Kokkos::parallel_for("kirac::meson_sums", Kokkos::TeamPolicy<>(4 * box.extents.t, on_gpu ? 256 : 1),
                         Project{terms, phases, sums, box.origin.t});
    std::vector<Four> totals = detail::download(sums);
    ranks.combine(Combine::sum, {totals.front().values.data(), 8 * totals.size()});
    result.push_back(to_channels(totals));
  }
  return result;
}

} // namespace kirac
