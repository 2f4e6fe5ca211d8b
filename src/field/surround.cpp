#include "field/surround.hpp"

#include "lattice/halo.hpp"
#include "lattice/site_loops.hpp"

namespace kirac {
namespace {

using SiteWords = Words<double, gauge_chunk>;

/// Copies a box of sites that starts at the origin of both orders.
void copy_sites(const SiteOrder& from_order, SiteWords from, const SiteOrder& to_order, SiteWords to,
                const Coord& extents) {
  const Box box{{}, extents};
  Kokkos::parallel_for(
      "kirac::copy_sites", WideRange(0, box.volume()), KOKKOS_LAMBDA(std::int64_t i) {
        const auto site_of = [&](const SiteOrder& order, const SiteWords& words) {
          const Site site = order.site(order.box().origin + box.position(i));
          return words.data + words.index(site.parity, order.pack(site.x_cb), order.lane(site.x_cb), 0);
        };
        const double* const source = site_of(from_order, from);
        double* const target = site_of(to_order, to);
        for (int word = 0; word < from.per_site; ++word) {
          target[to.index(0, 0, word)] = source[from.index(0, 0, word)];
        }
      });
}

/// A box of links that each rank sends, and where it puts the one that it gets.
struct Face {
  int direction; ///< from which it arrives
  Box from;
  Coord to;
  std::optional<Parity> only = std::nullopt;
};

void pass_links(const Lattice& lattice, const GaugeField& field, std::initializer_list<Face> faces, int first_axis,
                int axes) {
  using Link = ColourMatrix<double>;
  Mailbox& mailbox = lattice.halo().mailbox();
  Mailbox::Sizes sizes{};
  for (const Face& face : faces) {
    sizes.at(face.direction) = face.from.volume() * axes * sizeof(Link);
  }
  const GaugeAccessor links = field.accessor();
  Link* outgoing = reinterpret_cast<Link*>(mailbox.outgoing(sizes));
  for (const Face& face : faces) {
    const Box box = face.from;
    Kokkos::parallel_for(
        "kirac::pack_links", WideRange(mailbox.packer(), 0, box.volume()), KOKKOS_LAMBDA(std::int64_t i) {
          const Site site = links.order().site(box.position(i));
          for (int k = 0; k < axes; ++k) {
            outgoing[i * axes + k] = links.load(site, first_axis + k);
          }
        });
    outgoing += box.volume() * axes;
  }
  mailbox.exchange([] {});
  const Link* incoming = reinterpret_cast<const Link*>(mailbox.incoming());
  for (const Face& face : faces) {
    const Box box{face.to, face.from.extents};
    const bool both = !face.only;
    const Parity only = face.only.value_or(Parity::even);
    Kokkos::parallel_for(
        "kirac::unpack_links", WideRange(0, box.volume()), KOKKOS_LAMBDA(std::int64_t i) {
          const Site site = links.order().site(box.position(i));
          for (int k = 0; k < axes && (both || site.parity == only); ++k) {
            links.store(site, first_axis + k, incoming[i * axes + k]);
          }
        });
    incoming += box.volume() * axes;
  }
}

Box last_layer(const Box& box, int mu) { return box.layer(mu, box.origin[mu] + box.extents[mu] - 1); }

GaugeField wider_field(const Lattice& lattice) {
  const SiteOrder& order = lattice.order();
  Coord extents = order.box().extents;
  for (int mu = 0; mu < 4; ++mu) {
    // Two idle layers keep all 16 lanes in use.
    extents[mu] += lattice.ranks().halos().at(mu) ? (order.pack_size() == 16 ? 4 : 2) : 0;
  }
  const Communicator& ranks = lattice.communicator();
  const double bytes = static_cast<double>(Box{{}, extents}.volume()) * GaugeField::bytes_per_site;
  std::optional<GaugeField> field;
  detail::with_memory(ranks, "kirac::gauge", bytes, [&] { field.emplace(Lattice(extents, Ranks::self())); });
  return *field;
}

} // namespace

Surround::Surround(const GaugeField& gauge)
    : lattice_(gauge.lattice()), links_(is_copy() ? wider_field(lattice_) : gauge) {
  if (is_copy()) {
    copy_sites(lattice_.order(), gauge.values().words(), links_.lattice().order(), links_.values().words(),
               own().extents);
    refresh(0, 4);
  }
}

// Each axis passes on what the earlier ones brought, which fills the corners.
void Surround::refresh(int first, int count) const {
  Box known = own();
  for (int mu = 0; mu < 4; ++mu) {
    if (lattice_.ranks().halos().at(mu)) {
      const int length = own().extents[mu];
      const int wider = links_.lattice().extents()[mu];
      pass_links(lattice_, links_,
                 {{2 * mu, known.layer(mu, 0), known.layer(mu, length).origin},
                  {2 * mu + 1, known.layer(mu, length - 1), known.layer(mu, wider - 1).origin}},
                 first, count);
      known.extents[mu] = wider;
    }
  }
}

void Surround::copy_out(const Storage<double, gauge_chunk>& from, const Storage<double, gauge_chunk>& to) const {
  copy_sites(links_.lattice().order(), from.words(), lattice_.order(), to.words(), own().extents);
}

void Surround::keep(const GaugeField& gauge) const {
  if (is_copy()) {
    copy_out(links_.values(), gauge.values());
  }
}

GaugeField Surround::spare() const { return is_copy() ? wider_field(lattice_) : GaugeField(lattice_); }

GaugeField with_entering_links(const GaugeField& gauge) {
  const Lattice& lattice = gauge.lattice();
  if (!lattice.ranks().has_halos()) {
    return gauge;
  }
  GaugeField copy = copy_of(gauge);
  for (int mu = 0; mu < 4; ++mu) {
    if (lattice.ranks().halos().at(mu)) {
      const Box last = last_layer(lattice.box(), mu);
      pass_links(lattice, copy, {{2 * mu + 1, last, last.origin}}, mu, 1);
    }
  }
  return copy;
}

void return_entering_links(const GaugeField& gauge, Parity parity) {
  const Lattice& lattice = gauge.lattice();
  for (int mu = 0; mu < 4; ++mu) {
    if (lattice.ranks().halos().at(mu)) {
      const Box last = last_layer(lattice.box(), mu);
      pass_links(lattice, gauge, {{2 * mu, last, last.origin, parity}}, mu, 1);
    }
  }
}

} // namespace kirac
