#include <kirac/field/link_field.hpp>

#include "field/packed_gauge.hpp"
#include "field/packed_links.hpp"
#include "field/surround.hpp"
#include "lattice/site_loops.hpp"

namespace kirac {
namespace {

/// The largest real or imaginary part of `measure(U)` over all links U; infinite if any is not finite.
template <class Measure>
double largest_entry(const GaugeField& gauge, const Measure& measure) {
  const PackedGauge links(gauge);
  double largest = 0;
  reduce_packs(
      "kirac::check_links", gauge.lattice().order(),
      KOKKOS_LAMBDA(Parity parity, int pack, double& result) {
        Pack<double> bound(0);
        Pack<double> zero_if_finite(0);
        for (int mu = 0; mu < 4; ++mu) {
          const MatrixPack<double> m = measure(links.link({parity, pack}, mu));
          KIRAC_UNROLL
          for (int k = 0; k < 9; ++k) {
            bound = max(bound, max(abs(m.entries[k].re), abs(m.entries[k].im)));
            zero_if_finite += Pack<double>(0) * (m.entries[k].re + m.entries[k].im);
          }
        }
        for (int lane = 0; lane < lanes; ++lane) {
          result = max(result, lane_of(zero_if_finite, lane) == 0 ? lane_of(bound, lane) : HUGE_VAL);
        }
      },
      Kokkos::Max<double>(largest));
  return gauge.lattice().communicator().combine(Combine::max, largest);
}

struct Itself {
  KIRAC_INLINE MatrixPack<double> operator()(const MatrixPack<double>& u) const { return u; }
};

struct CompressionError {
  LinkFormat format;

  KIRAC_INLINE MatrixPack<double> operator()(const MatrixPack<double>& u) const {
    MatrixPack<double> rebuilt = u;
    if (format == LinkFormat::reals8) {
      from_parameters(rebuilt, to_parameters(u));
    }
    complete_third_row(rebuilt);
    return rebuilt - u;
  }
};

/// How far compression may move an entry: as far as the rounding in a matrix that was made unitary in this precision.
template <Precision P>
constexpr double allowed_change = (is_fixed_point<P> ? 1 : 64) * P::epsilon;

template <Precision P>
LinkFormat choose_format(const GaugeField& gauge, std::optional<LinkFormat> wanted) {
  if (wanted == LinkFormat::reals18) {
    return LinkFormat::reals18;
  }
  const LinkFormat format = wanted.value_or(LinkFormat::reals12);
  const double change = largest_entry(gauge, CompressionError{format});
  if (change <= allowed_change<P>) {
    return format;
  }
  require(!wanted, "the links are not in SU(3) to ", P::name, " precision: storing them as ", static_cast<int>(format),
          " reals would change an entry by ", change, "; use 18 reals");
  return LinkFormat::reals18;
}

template <Precision P>
void compress(const LinkField<P>& field, const GaugeField& gauge) {
  const GaugeField entering = with_entering_links(gauge);
  const PackedGauge ahead(gauge);
  const PackedGauge behind(entering);
  const PackedLinks<P> to(field);
  for_each_pack(
      "kirac::compress_links", gauge.lattice().order(), KOKKOS_LAMBDA(Parity parity, int pack) {
        const Place here{parity, pack};
        for (int direction = 0; direction < directions; ++direction) {
          const int mu = direction / 2;
          to[parity].store(pack, direction,
                           direction % 2 == 0 ? ahead.link(here, mu) : behind.link(behind.step(here, direction), mu));
        }
      });
}

} // namespace

template <Precision P>
LinkField<P>::LinkField(const GaugeField& gauge, std::optional<LinkFormat> format) : lattice_(gauge.lattice()) {
  const double largest = largest_entry(gauge, Itself{});
  require(std::isfinite(largest), "the gauge field has a link that is not finite");
  format_ = choose_format<P>(gauge, format);
  step_ = static_cast<float>(std::max(largest, 1.0) / Half::limit);
  values_ = Values(lattice_.communicator(), "kirac::links", 2, lattice_.order().packs_per_parity(),
                   2 * directions * link_length<P>(format_));
  compress(*this, gauge);
}

template <Precision P>
GaugeField LinkField<P>::expanded() const {
  GaugeField gauge(lattice_, Contents::unset);
  const PackedLinks<P> from(*this);
  const PackedGauge to(gauge);
  for_each_pack(
      "kirac::expand_links", lattice_.order(), KOKKOS_LAMBDA(Parity parity, int pack) {
        for (int mu = 0; mu < 4; ++mu) {
          const auto u = from[parity].load(pack, 2 * mu, from.format());
          to.store(parity, pack, mu, MatrixPack<double>::from([&](int i, int j) { return convert<double>(u(i, j)); }));
        }
      });
  return gauge;
}

template class LinkField<Double>;
template class LinkField<Single>;
template class LinkField<Half>;

} // namespace kirac
