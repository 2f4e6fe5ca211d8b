#include "progress_bar.hpp"

#include <unistd.h>

#include <algorithm>
#include <iomanip>
#include <iostream>

namespace kirac::cli {
namespace {

constexpr std::string_view clear_line = "\r\033[K";

} // namespace

ProgressBar::ProgressBar() : terminal_(isatty(STDERR_FILENO) != 0), last_(std::chrono::steady_clock::now()) {}

ProgressBar::~ProgressBar() { std::cerr << (terminal_ ? clear_line : ""); }

void ProgressBar::show(double fraction, std::string_view text) {
  const auto now = std::chrono::steady_clock::now();
  if (now - last_ < std::chrono::milliseconds(terminal_ ? 100 : 10'000)) {
    return;
  }
  last_ = now;
  fraction = fraction > 0 ? std::min(fraction, 1.0) : 0;
  if (terminal_) {
    constexpr std::size_t width = 24;
    const auto filled = static_cast<std::size_t>(fraction * width);
    std::cerr << clear_line << '[' << std::string(filled, '#') << std::string(width - filled, ' ') << "] ";
  }
  std::cerr << std::setw(3) << static_cast<int>(100 * fraction) << "% " << text << (terminal_ ? "" : "\n");
}

} // namespace kirac::cli
