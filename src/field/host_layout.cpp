#include <kirac/field/host_layout.hpp>

#include "lattice/site_loops.hpp"

namespace kirac {
namespace {

using Array = Kokkos::View<Complex<double>*>;
using Borrowed = Kokkos::View<Complex<double>*, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>;

Borrowed borrow(std::span<const std::complex<double>> values) {
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): arrays that came as const are only read
  return Borrowed(reinterpret_cast<Complex<double>*>(const_cast<std::complex<double>*>(values.data())), values.size());
}

/// The host array itself on a CPU, and a copy on a GPU.
Array upload(std::span<const std::complex<double>> values, std::size_t size) {
  require(values.size() == size, "the field has ", size, " complex numbers, but the array has ", values.size());
  return Kokkos::create_mirror_view_and_copy(Array::memory_space(), borrow(values));
}

/// Where the numbers of one site start in an array with `length` numbers for each site and `outer` as slowest index.
KIRAC_INLINE std::int64_t start(const SiteOrder& order, Site site, int outer, int length) {
  return (outer * order.box().volume() + order.box().index(order.position(site))) * length;
}

void transfer(const SpinorField<Double>& field, const Array& array, bool to_field) {
  const auto spinors = field.accessor();
  const bool whole = !field.shape().parity;
  const Parity held = field.shape().parity.value_or(Parity::even);
  for_each_site(
      "kirac::spinor_host_layout", spinors.order(), KOKKOS_LAMBDA(Parity parity, int x_cb) {
        for (int vector = 0; vector < spinors.vectors() && (whole || parity == held); ++vector) {
          auto& values =
              reinterpret_cast<Accessor<Double>::Values&>(array(start(spinors.order(), {parity, x_cb}, vector, 12)));
          if (to_field) {
            spinors.store(parity, x_cb, vector, values);
          } else {
            values = spinors.load(parity, x_cb, vector);
          }
        }
      });
  Kokkos::fence("kirac::spinor_host_layout");
}

void transfer(const GaugeField& field, const Array& array, bool to_field) {
  const GaugeAccessor links = field.accessor();
  for_each_site(
      "kirac::gauge_host_layout", links.order(), KOKKOS_LAMBDA(Parity parity, int x_cb) {
        for (int mu = 0; mu < 4; ++mu) {
          auto& link = reinterpret_cast<ColourMatrix<double>&>(array(start(links.order(), {parity, x_cb}, mu, 9)));
          if (to_field) {
            links.store({parity, x_cb}, mu, link);
          } else {
            link = links.load({parity, x_cb}, mu);
          }
        }
      });
  Kokkos::fence("kirac::gauge_host_layout");
}

std::size_t host_size(const SpinorField<Double>& field) { return 12 * field.shape().on(std::nullopt).vectors(); }

std::size_t host_size(const GaugeField& field) { return 36 * field.lattice().box().volume(); }

template <class Field>
void read_array(const Field& field, std::span<const std::complex<double>> values) {
  field.lattice().communicator().together([&] { transfer(field, upload(values, host_size(field)), true); });
}

template <class Field>
HostArray make_array(const Field& field) {
  HostArray values;
  field.lattice().communicator().together([&] {
    values.resize(host_size(field));
    const Array array = Kokkos::create_mirror_view(Array::memory_space(), borrow(values));
    transfer(field, array, false);
    Kokkos::deep_copy(borrow(values), array);
  });
  return values;
}

} // namespace

void from_host(const SpinorField<Double>& field, std::span<const std::complex<double>> values) {
  read_array(field, values);
}

void from_host(const GaugeField& field, std::span<const std::complex<double>> values) { read_array(field, values); }

HostArray to_host(const SpinorField<Double>& field) { return make_array(field); }

HostArray to_host(const GaugeField& field) { return make_array(field); }

} // namespace kirac
