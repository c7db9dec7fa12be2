#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>

namespace sonde {

/// How far a campaign has come. A mission is one planner's attempt at one trial of one case.
struct Progress {
  std::uint64_t missions = 0;  ///< In the whole campaign.
  std::uint64_t done = 0;      ///< Can exceed `missions` if the file already held more.
  std::uint64_t resumed = 0;   ///< Done by earlier runs.
  double elapsed_s = 0;        ///< In this run.

  [[nodiscard]] bool complete() const { return done >= missions; }
};

/// "45 s", "3 min 20 s", "2 h 05 min".
[[nodiscard]] std::string format_duration(double seconds);

/// Shows progress and the time left: on a terminal as a bar, which it erases at the end, and
/// elsewhere as a line now and then.
class ProgressDisplay {
 public:
  enum class Style { bar, lines };

  ProgressDisplay(std::ostream& out, Style style);
  ProgressDisplay(const ProgressDisplay&) = delete;
  ProgressDisplay& operator=(const ProgressDisplay&) = delete;
  ~ProgressDisplay();

  void show(const Progress& progress);

 private:
  std::ostream& out_;
  Style style_;
  double due_s_;
  bool bar_drawn_ = false;
};

}  // namespace sonde
