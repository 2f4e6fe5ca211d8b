#include "io/lime.hpp"

#include "io/bytes.hpp"
#include "io/text.hpp"

namespace kirac {
namespace {

constexpr std::uint32_t magic = 0x456789ab;
constexpr std::size_t header_size = 144;
constexpr std::size_t type_offset = 16;
constexpr std::size_t most_records = 10'000;

std::uint64_t padded(std::uint64_t length) { return (length + 7) / 8 * 8; }

} // namespace

bool is_lime(std::string_view start) { return number_at<std::uint32_t>(start, 0, true) == magic; }

std::vector<LimeRecord> lime_records(const InputFile& file) {
  std::vector<LimeRecord> records;
  for (std::uint64_t offset = 0; offset < file.size();) {
    const std::string header = file.bytes(offset, header_size);
    if (header.size() < header_size && normalised(header).empty()) {
      break; // a stray line end
    }
    require(header.size() == header_size, "it is truncated within the LIME header at byte ", offset);
    require(is_lime(header), "it is damaged: no LIME record starts at byte ", offset);
    require(records.size() < most_records, "it has more than the limit of ", most_records, " LIME records");
    const LimeRecord record{normalised(header.substr(type_offset, header.find('\0', type_offset) - type_offset)),
                            offset + header_size, number_at<std::uint64_t>(header, 8, true)};
    require(record.length <= file.size() - record.offset, "it is truncated: the LIME record at byte ", offset,
            " claims ", record.length, " bytes, but ", file.size() - record.offset, " follow");
    offset = record.offset + padded(record.length);
    records.push_back(record);
  }
  return records;
}

void LimeWriter::add(const std::string& type, InMessage place, const std::string& text) {
  std::string payload = text;
  payload.resize(padded(text.size() + 1));
  file_.write(reserve(type, place, text.size() + 1), payload);
}

std::uint64_t LimeWriter::reserve(const std::string& type, InMessage place, std::uint64_t length) {
  std::string header = big_endian_bytes(magic) + big_endian_bytes(std::uint16_t{1}) + big_endian_bytes(place) +
                       big_endian_bytes(length) + type;
  header.resize(header_size);
  file_.write(end_, header);
  const std::uint64_t offset = end_ + header_size;
  end_ = offset + padded(length);
  return offset;
}

} // namespace kirac
