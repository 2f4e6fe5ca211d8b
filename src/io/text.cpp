#include "io/text.hpp"

#include <kirac/core/error.hpp>

#include <algorithm>
#include <charconv>
#include <iomanip>

namespace kirac {
namespace {

constexpr std::size_t none = std::string::npos;
constexpr std::string_view blanks(" \t\r\n\0", 5);

template <class Number, class... Base>
std::optional<Number> parse(const Entry& entry, std::string_view prefix, Base... base) {
  if (!entry.text) {
    return std::nullopt;
  }
  const std::string& text = *entry.text;
  const char* const end = text.data() + text.size();
  Number number{};
  const auto [stop, error] =
      std::from_chars(text.data() + (text.starts_with(prefix) ? prefix.size() : 0), end, number, base...);
  require(error == std::errc() && stop == end, "the header's ", entry.key,
          " is not a valid number: ", std::quoted(text.substr(0, 80)));
  return number;
}

} // namespace

std::string normalised(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  std::string result(text.substr(0, text.find_last_not_of(blanks) + 1));
  std::ranges::transform(result, result.begin(), [](char c) { return c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c; });
  return result;
}

void Entry::add(const std::string& value) {
  if (text && !value.empty() && *text != value) {
    fail("the header gives ", key, " twice, as ", std::quoted(text->substr(0, 80)), " and as ",
         std::quoted(value.substr(0, 80)));
  }
  text = value.empty() ? text : value;
}

const Entry& Entry::needed() const {
  require(text.has_value(), "the header has no ", key);
  return *this;
}

std::optional<int> Entry::integer() const { return parse<int>(*this, "+"); }

std::optional<double> Entry::real() const { return parse<double>(*this, "+"); }

std::optional<unsigned> Entry::hexadecimal() const { return parse<unsigned>(*this, "0X", 16); }

Entry xml_entry(std::string_view xml, const std::string& tag) {
  Entry entry{'<' + tag + '>'};
  const std::string wanted = normalised(tag);
  for (std::size_t open = xml.find('<'); open != none;) {
    const bool comment = xml.substr(open).starts_with("<!--");
    const std::size_t close = comment ? xml.find("-->", open) : xml.find('>', open);
    const std::size_t next = xml.find('<', close);
    if (!comment && next != none && xml[close - 1] != '/' && xml[open + 1] != '/') {
      std::string name = normalised(xml.substr(open + 1, close - open - 1));
      name = name.substr(0, name.find_first_of(blanks));
      if (name.substr(name.find(':') + 1) == wanted) {
        entry.add(normalised(xml.substr(close + 1, next - close - 1)));
      }
    }
    open = next;
  }
  return entry;
}

std::string before_info(std::string_view xml) {
  const std::string text = normalised(xml);
  return text.substr(0, text.find("<INFO"));
}

Entry line_entry(std::string_view lines, const std::string& key) {
  Entry entry{key};
  const std::string wanted = normalised(key);
  while (!lines.empty()) {
    const std::string_view line = lines.substr(0, lines.find('\n'));
    if (const std::size_t equals = line.find('='); equals != none && normalised(line.substr(0, equals)) == wanted) {
      entry.add(normalised(line.substr(equals + 1)));
    }
    lines.remove_prefix(std::min(lines.size(), line.size() + 1));
  }
  return entry;
}

} // namespace kirac
