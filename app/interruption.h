#pragma once

#include <atomic>

namespace sonde {

/// While one lives, Ctrl-C or SIGTERM only asks the work to stop. A second one ends the process.
class Interruption {
 public:
  Interruption();
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;
  ~Interruption();

  [[nodiscard]] static const std::atomic<bool>& requested();

 private:
  void (*previous_control_c_)(int) = nullptr;
  void (*previous_termination_)(int) = nullptr;
};

}  // namespace sonde
