#pragma once

#include <cmath>
#include <complex>
#include <sstream>
#include <stdexcept>

namespace kirac {

/// Thrown for bad input and for failed solves. The message names the cause and the value.
class Error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// The parts as an output stream prints them, one after another.
template <class... Parts>
std::string join(const Parts&... parts) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text.precision(12);
  (text << ... << parts);
  return text.str();
}

/// The values in brackets, with commas between them.
template <class Values>
std::string listed(const Values& values) {
  std::string text;
  for (const auto& value : values) {
    text += join(text.empty() ? "" : ", ", value);
  }
  return '(' + text + ')';
}

template <class... Parts>
[[noreturn]] void fail(const Parts&... message) {
  throw Error(join(message...));
}

template <class... Parts>
void require(bool condition, const Parts&... message) {
  if (!condition) {
    fail(message...);
  }
}

template <class Number>
void require_finite(const char* name, Number value) {
  require(std::isfinite(std::real(value)) && std::isfinite(std::imag(value)), name, " must be finite, but is ", value);
}

} // namespace kirac
