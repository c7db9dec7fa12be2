#pragma once

#include <chrono>
#include <iosfwd>
#include <mutex>
#include <string>
#include <thread>

namespace sonde {

/// While one lives, it says what is being done: after `first`, and then at doubling intervals of up
/// to a minute. Nothing else may write to `out` meanwhile.
class ProgressNotes {
 public:
  explicit ProgressNotes(std::ostream& out,
                         std::chrono::milliseconds first = std::chrono::seconds(5));

  /// As in "fold 2 of 5".
  void begin(std::string stage);

 private:
  std::mutex mutex_;
  std::string stage_;
  std::jthread writer_;
};

}  // namespace sonde
