#pragma once

#include <chrono>
#include <string_view>

namespace kirac::cli {

/// Shows progress on standard error: as a bar on a terminal, and otherwise as a line every ten seconds.
class ProgressBar {
public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar(ProgressBar&&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ProgressBar& operator=(ProgressBar&&) = delete;
  ~ProgressBar();

  void show(double fraction, std::string_view text);

private:
  bool terminal_;
  std::chrono::steady_clock::time_point last_;
};

} // namespace kirac::cli
