#include "sonde/app/fit/progress_notes.h"

#include <algorithm>
#include <condition_variable>
#include <ostream>
#include <utility>

namespace sonde {

using std::chrono::milliseconds;

ProgressNotes::ProgressNotes(std::ostream& out, milliseconds first)
    : writer_([this, &out, first](const std::stop_token& stop) {
        std::condition_variable_any alarm;
        std::unique_lock lock(mutex_);
        const char* advice = " Fewer attributes are quicker; Ctrl-C stops.";
        milliseconds waited{0};
        while (true) {
          const milliseconds wait =
              std::min<milliseconds>(std::max(waited, first), std::chrono::minutes(1));
          if (alarm.wait_for(lock, stop, wait, [&] { return stop.stop_requested(); })) {
            return;
          }
          waited += wait;
          out << "Fitting " << stage_ << ", after " << waited.count() / 1000 << " s."
              << std::exchange(advice, "") << '\n'
              << std::flush;
        }
      }) {}

void ProgressNotes::begin(std::string stage) {
  const std::scoped_lock lock(mutex_);
  stage_ = std::move(stage);
}

}  // namespace sonde
