#pragma once

#include <kirac/core/error.hpp>

#include <iomanip>
#include <iostream>
#include <vector>

namespace kirac::cli {

/// A JSON object whose reals have 17 significant digits, which JSON libraries do not offer. Keys and names are
/// the program's own words, never a user's text, so nothing needs escaping.
class JsonObject {
public:
  template <class Value>
  JsonObject& add(const char* key, const Value& value) {
    members_ += (members_.empty() ? "" : ", ") + text(key) + ": " + text(value);
    return *this;
  }

  void print() const { std::cout << text(*this) << '\n'; }

private:
  static std::string text(bool value) { return value ? "true" : "false"; }

  static std::string text(int value) { return std::to_string(value); }

  static std::string text(double value) {
    return std::isfinite(value) ? join(std::scientific, std::setprecision(16), value) : "null";
  }

  static std::string text(const char* name) { return join('"', name, '"'); }

  static std::string text(const std::string& name) { return text(name.c_str()); }

  static std::string text(const JsonObject& object) { return '{' + object.members_ + '}'; }

  template <class Value>
  static std::string text(const std::vector<Value>& values) {
    std::string list;
    for (const Value& value : values) {
      list += (list.empty() ? "" : ", ") + text(value);
    }
    return '[' + list + ']';
  }

  std::string members_;
};

} // namespace kirac::cli
