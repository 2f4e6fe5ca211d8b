#pragma once

// Kinds of option that CLI11 does not have.

#include "arguments.hpp"

#include <CLI/CLI.hpp>

#include <charconv>

namespace kirac::cli {

/// A whole text as one decimal number. CLI11 would take "010" for octal, "" for zero and "-1" for a large seed.
template <class Number>
Number to_number(const std::string& option, const std::string& text) {
  const std::string digits = CLI::detail::trim_copy(text);
  const char* const end = digits.data() + digits.size();
  Number number{};
  const auto [stop, error] = std::from_chars(digits.data() + (digits.starts_with('+') ? 1 : 0), end, number);
  if (error != std::errc() || stop != end || !std::isfinite(static_cast<double>(number))) {
    const char* const kind = std::is_floating_point_v<Number> ? "a finite number"
                             : std::is_signed_v<Number>       ? "a whole number"
                                                              : "a whole number that is not negative";
    throw CLI::ValidationError(option, "'" + text + "' is not " + kind);
  }
  return number;
}

template <class Number, class Target>
CLI::Option* add_number(CLI::App& app, const std::string& name, Target& target, const std::string& help) {
  return app
      .add_option_function<std::string>(
          name, [&target, name](const std::string& text) { target = to_number<Number>(name, text); }, help)
      ->type_name(std::is_floating_point_v<Number> ? "NUMBER" : "N");
}

/// Such as 0.5, 0.5-0.1i or 2e-1+1e-2j.
inline std::complex<double> to_complex(const std::string& option, const std::string& text) {
  const std::string digits = CLI::detail::to_lower(CLI::detail::trim_copy(text));
  if (!digits.ends_with('i') && !digits.ends_with('j')) {
    return to_number<double>(option, digits);
  }
  std::size_t sign = digits.size() - 1;
  while (sign > 0 && ((digits[sign] != '+' && digits[sign] != '-') || digits[sign - 1] == 'e')) {
    --sign;
  }
  return {sign > 0 ? to_number<double>(option, digits.substr(0, sign)) : 0,
          to_number<double>(option, digits.substr(sign, digits.size() - 1 - sign))};
}

/// As many parts as `form` has, such as X,Y,Z.
inline std::vector<std::string> to_parts(const std::string& option, const std::string& text, const std::string& form,
                                         char separator) {
  std::vector<std::string> parts = CLI::detail::split(CLI::detail::to_lower(text), separator);
  if (parts.size() != CLI::detail::split(form, separator).size() || text.ends_with(separator)) {
    throw CLI::ValidationError(option, "'" + text + "' does not have the form " + form);
  }
  return parts;
}

template <class Number, std::size_t Count>
std::array<Number, Count> to_numbers(const std::string& option, const std::vector<std::string>& parts) {
  std::array<Number, Count> numbers{};
  std::ranges::transform(parts, numbers.begin(), [&](const auto& part) { return to_number<Number>(option, part); });
  return numbers;
}

/// An option whose value has the parts of `form`, which go to `assign`.
template <class Assign>
CLI::Option* add_parts(CLI::App& app, const std::string& name, const std::string& form, char separator,
                       const std::string& help, const Assign& assign) {
  const auto parse_parts = [=](const std::string& text) { assign(to_parts(name, text, form, separator)); };
  return app.add_option_function<std::string>(name, parse_parts, help)->type_name(form);
}

/// An option with four numbers, such as 8x8x8x16 or 1,1,1,-1.
template <class Number, class Target>
CLI::Option* add_four(CLI::App& app, const std::string& name, Target& target, char separator, const std::string& help) {
  return add_parts(app, name, join('X', separator, 'Y', separator, 'Z', separator, 'T'), separator, help,
                   [&target, name](const auto& parts) { target = to_numbers<Number, 4>(name, parts); });
}

inline CLI::Option* add_smearing(CLI::App& app, const std::string& name, const std::string& size,
                                 std::optional<Smearing>& target, const std::string& help) {
  return add_parts(app, name, size + ",STEPS", ',', help, [&target, name](const auto& parts) {
    target = {to_number<double>(name, parts[0]), to_number<int>(name, parts[1])};
  });
}

/// An option that names one of some values.
template <class Value, class Target>
void add_choice(CLI::App& app, const std::string& option, Target& target, const std::vector<Value>& values,
                const std::string& help) {
  std::map<std::string, Value> names;
  for (const Value value : values) {
    names[name(value)] = value;
  }
  app.add_option_function<std::string>(
         option, [&target, names](const std::string& text) { target = names.at(text); }, help)
      ->check(CLI::IsMember(names));
}

} // namespace kirac::cli
