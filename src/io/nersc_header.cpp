#include "io/nersc_header.hpp"

#include <kirac/core/error.hpp>

#include <algorithm>
#include <charconv>
#include <iomanip>

namespace kirac {
namespace {

std::string normalised(std::string_view text) {
  constexpr std::string_view blanks = " \t\r";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  std::string result(text.substr(0, text.find_last_not_of(blanks) + 1));
  std::ranges::transform(result, result.begin(), [](unsigned char c) { return static_cast<char>(std::toupper(c)); });
  return result;
}

template <class Number, class... Base>
std::optional<Number> parse(const std::string& key, const std::optional<std::string>& value, std::string_view prefix,
                            Base... base) {
  if (!value) {
    return std::nullopt;
  }
  const char* const begin = value->data() + (value->starts_with(prefix) ? prefix.size() : 0);
  const char* const end = value->data() + value->size();
  Number number{};
  const auto [stop, error] = std::from_chars(begin, end, number, base...);
  require(error == std::errc() && stop == end, "the header's ", key, " is not a valid number: ", std::quoted(*value));
  return number;
}

} // namespace

NerscHeader::NerscHeader(std::string_view start) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  size_ = start.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
  bool begun = false;
  for (std::size_t end = 0; (end = start.find('\n', size_)) != std::string_view::npos;) {
    const std::string line = normalised(start.substr(size_, end - size_));
    size_ = end + 1;
    if (!begun && !line.empty()) {
      if (line != "BEGIN_HEADER") {
        break;
      }
      begun = true;
    } else if (line == "END_HEADER") {
      return;
    } else if (const std::size_t equals = line.find('='); equals != std::string::npos) {
      entries_.emplace(normalised(line.substr(0, equals)), normalised(line.substr(equals + 1)));
    }
  }
  require(begun, "it is not a NERSC gauge file: it does not start with the line BEGIN_HEADER");
  fail("its header has no END_HEADER line", start.size() >= limit ? " within the limit of 1 MiB" : "");
}

std::optional<std::string> NerscHeader::text(const std::string& key) const {
  std::optional<std::string> value;
  for (auto [entry, end] = entries_.equal_range(key); entry != end; ++entry) {
    if (value && *value != entry->second) {
      fail("the header gives ", key, " twice, as ", std::quoted(*value), " and as ", std::quoted(entry->second));
    }
    value = entry->second;
  }
  return value == "" ? std::nullopt : value;
}

std::optional<int> NerscHeader::integer(const std::string& key) const { return parse<int>(key, text(key), "+"); }

std::optional<double> NerscHeader::real(const std::string& key) const { return parse<double>(key, text(key), "+"); }

std::optional<unsigned> NerscHeader::hexadecimal(const std::string& key) const {
  return parse<unsigned>(key, text(key), "0X", 16);
}

} // namespace kirac
