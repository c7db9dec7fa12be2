#include "sonde/campaign/progress.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ostream>

namespace sonde {
namespace {

constexpr const char* erase_line = "\r\x1b[K";
constexpr std::size_t bar_width = 20;

/// Lines thin out, so that the log of a long run stays short.
double pause_s(ProgressDisplay::Style style, double elapsed_s) {
  return style == ProgressDisplay::Style::bar ? 0.1 : std::clamp(elapsed_s / 2, 10.0, 600.0);
}

std::string time_left(const Progress& progress) {
  if (progress.done == progress.resumed) {
    return "";
  }
  const double each_s = progress.elapsed_s / static_cast<double>(progress.done - progress.resumed);
  const auto left = static_cast<double>(progress.missions - progress.done);
  return fmt::format(", {} left", format_duration(each_s * left));
}

}  // namespace

std::string format_duration(double seconds) {
  const auto whole = std::llround(seconds);
  if (whole < 60) {
    return fmt::format("{:.{}f} s", seconds, seconds < 9.95 ? 1 : 0);
  }
  if (whole < 3600) {
    return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  }
  return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

ProgressDisplay::ProgressDisplay(std::ostream& out, Style style)
    : out_(out), style_(style), due_s_(pause_s(style, 0)) {}

ProgressDisplay::~ProgressDisplay() {
  if (bar_drawn_) {
    out_ << erase_line << std::flush;
  }
}

void ProgressDisplay::show(const Progress& progress) {
  if (progress.elapsed_s < due_s_ || progress.complete()) {
    return;
  }
  due_s_ = progress.elapsed_s + pause_s(style_, progress.elapsed_s);
  const double share = static_cast<double>(progress.done) / static_cast<double>(progress.missions);
  const std::string status = fmt::format("{:.0f}% of {} missions{}", std::floor(100 * share),
                                         progress.missions, time_left(progress));
  if (style_ == Style::bar) {
    const std::string filled(static_cast<std::size_t>(share * bar_width), '#');
    out_ << fmt::format("{}[{:.<{}}] {}", erase_line, filled, bar_width, status);
    bar_drawn_ = true;
  } else {
    out_ << status << '\n';
  }
  out_.flush();
}

}  // namespace sonde
