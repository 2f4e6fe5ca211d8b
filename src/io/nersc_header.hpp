#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace kirac {

/// The `KEY = value` lines that start a NERSC file. Letter case, spacing and line ends do not matter.
class NerscHeader {
public:
  /// The most bytes that a header may have.
  static constexpr std::size_t limit = 1 << 20;

  /// Parses the start of a file. Throws unless it holds a complete header.
  explicit NerscHeader(std::string_view start);

  /// The bytes before the data.
  std::size_t size() const { return size_; }

  /// The value of an upper-case key, in upper case. Throws if the header gives it twice, with different values.
  std::optional<std::string> text(const std::string& key) const;

  // Each of these throws if the value is not a number of its kind.
  std::optional<int> integer(const std::string& key) const;
  std::optional<double> real(const std::string& key) const;
  std::optional<unsigned> hexadecimal(const std::string& key) const;

private:
  std::multimap<std::string, std::string> entries_;
  std::size_t size_ = 0;
};

} // namespace kirac
