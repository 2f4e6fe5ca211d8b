#include "io/samples.hpp"

#include <iomanip>

namespace kirac::test {
namespace {

unsigned crc32(std::string_view bytes) {
  unsigned crc = ~0U;
  for (const char byte : bytes) {
    crc ^= static_cast<unsigned char>(byte);
    for (int bit = 0; bit < 8; ++bit) {
      crc = (crc >> 1U) ^ ((crc & 1U) * 0xedb88320U);
    }
  }
  return ~crc;
}

void mix(std::array<unsigned, 2>& sums, unsigned value, std::size_t number) {
  sums[0] ^= std::rotl(value, static_cast<int>(number % 29));
  sums[1] ^= std::rotl(value, static_cast<int>(number % 31));
}

std::size_t big_endian_number(std::string_view bytes) {
  std::size_t number = 0;
  for (const char byte : bytes) {
    number = number * 256 + static_cast<unsigned char>(byte);
  }
  return number;
}

} // namespace

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  const std::size_t at = text.find(from);
  EXPECT_NE(at, std::string::npos) << from;
  return text.replace(at, from.size(), to);
}

std::string lime(const std::string& type, const std::string& payload) {
  return bytes_of(0x456789ab, true) + bytes_of(0x10000, true) + bytes_of(payload.size(), true) + type +
         std::string(128 - type.size(), '\0') + payload + std::string((8 - payload.size() % 8) % 8, '\0');
}

std::vector<LimeContent> lime_contents(const std::string& file) {
  std::vector<LimeContent> records;
  for (std::size_t at = 0; at < file.size(); at += 144 + (records.back().payload.size() + 7) / 8 * 8) {
    EXPECT_EQ(big_endian_number(file.substr(at, 6)), 0x456789ab0001);
    records.push_back({&file[at + 16], static_cast<unsigned char>(file[at + 6]),
                       file.substr(at + 144, big_endian_number(file.substr(at + 8, 8)))});
  }
  return records;
}

std::array<unsigned, 2> scidac_sums(const std::string& data, std::size_t site_size) {
  std::array<unsigned, 2> sums{};
  for (std::size_t site = 0; site < data.size() / site_size; ++site) {
    mix(sums, crc32(data.substr(site * site_size, site_size)), site);
  }
  return sums;
}

std::string checksum_xml(const std::string& data, std::size_t site_size) {
  const auto [a, b] = scidac_sums(data, site_size);
  return join(std::hex, std::setfill('0'), "<suma>", std::setw(8), a, "</suma><sumb>", std::setw(8), b, "</sumb>");
}

std::string ildg_xml(const reference::Gauge& links, int precision) {
  const auto [x, y, z, t] = links.extents;
  return join("<field>su3gauge</field><precision>", precision, "</precision><lx>", x, "</lx><ly>", y, "</ly><lz>", z,
              "</lz><lt>", t, "</lt>");
}

std::string scidac_start(const reference::Position& extents, const std::string& user_xml) {
  const auto [x, y, z, t] = extents;
  return lime("scidac-private-file-xml",
              join("<dims>", x, ' ', y, ' ', z, ' ', t, " </dims><volfmt>0</volfmt>", '\0')) +
         lime("scidac-file-xml", user_xml + '\0');
}

std::string scidac_field(char precision, int site_size, const std::string& user_xml, const std::string& data) {
  return lime("scidac-private-record-xml", join("<precision>", precision, "</precision><typesize>", site_size / 4,
                                                "</typesize><datacount>4</datacount>", '\0')) +
         lime("scidac-record-xml", user_xml + '\0') + lime("scidac-binary-data", data) +
         lime("scidac-checksum", checksum_xml(data, site_size) + '\0');
}

std::string scidac_file(const reference::Gauge& links) {
  return scidac_start(links.extents, "") + scidac_field('D', 576, "plain words", link_bytes<double>(links, true));
}

std::string milc_file(const reference::Gauge& links, bool big_endian) {
  const std::string words = link_bytes<float>(links, true);
  std::array<unsigned, 2> sums{};
  for (std::size_t k = 0; k < words.size() / 4; ++k) {
    mix(sums, big_endian_number(words.substr(4 * k, 4)), k);
  }
  std::string header = bytes_of(20103, big_endian);
  for (const int extent : links.extents) {
    header += bytes_of(extent, big_endian);
  }
  return header + std::string(68, '\0') + bytes_of(sums[0], big_endian) + bytes_of(sums[1], big_endian) +
         link_bytes<float>(links, big_endian);
}

std::string openqcd_file(const reference::Gauge& links) {
  const auto [nx, ny, nz, nt] = links.extents;
  std::string bytes = bytes_of(nt, false) + bytes_of(nx, false) + bytes_of(ny, false) + bytes_of(nz, false) +
                      bytes_of(3 * reference::plaquette(links), false);
  for (int k = 0; k < links.volume(); ++k) {
    const auto [z, y, x, t] = reference::Gauge{{nz, ny, nx, nt}, {}}.position(k);
    const int site = x + nx * (y + ny * (z + nz * t));
    for (const int mu : {3, 0, 1, 2}) {
      if ((x + y + z + t) % 2 == 1) {
        bytes += complex_bytes<double>(links.link(site, mu).entries(), false) +
                 complex_bytes<double>(links.link(links.shifted(site, mu, -1), mu).entries(), false);
      }
    }
  }
  return bytes;
}

} // namespace kirac::test
