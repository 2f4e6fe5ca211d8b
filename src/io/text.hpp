#pragma once

// Values in the text of headers, whatever their letter case, spacing and line ends.

#include <optional>
#include <string>
#include <string_view>

namespace kirac {

/// In upper case, and without the blanks and NULs around it.
std::string normalised(std::string_view text);

/// A value that a header may give.
struct Entry {
  std::string key;
  std::optional<std::string> text = std::nullopt; ///< normalised, and not empty

  /// Notes one place where the header gives it. Throws if an earlier one differs.
  void add(const std::string& value);

  /// Throws if the header does not give it.
  const Entry& needed() const;

  // Each of these throws if the text is not a number of its kind.
  std::optional<int> integer() const;
  std::optional<double> real() const;
  std::optional<unsigned> hexadecimal() const;
};

/// The text of an XML element that has no children. Real files have XML that no parser takes, so this only searches.
Entry xml_entry(std::string_view xml, const std::string& tag);

/// USQCD's XML up to its `<info>`, in which a writer may put anything, normalised.
std::string before_info(std::string_view xml);

/// The value of the lines `key = value`.
Entry line_entry(std::string_view lines, const std::string& key);

} // namespace kirac
