#include "sonde/app/interruption.h"

#include <chrono>
#include <csignal>

namespace sonde {
namespace {

using Clock = std::chrono::steady_clock;

std::atomic<bool> interrupted;
std::atomic<Clock::time_point> interrupted_at;

void on_signal(int number) {
  // Tools such as `timeout` send one request twice, so an immediate repeat is not insistence.
  if (!interrupted) {
    interrupted_at = Clock::now();
    interrupted = true;
  } else if (Clock::now() - interrupted_at.load() > std::chrono::seconds(1)) {
    std::signal(number, SIG_DFL);
    std::raise(number);
  }
}

}  // namespace

Interruption::Interruption() {
  interrupted = false;
  previous_control_c_ = std::signal(SIGINT, on_signal);
  previous_termination_ = std::signal(SIGTERM, on_signal);
}

Interruption::~Interruption() {
  std::signal(SIGINT, previous_control_c_);
  std::signal(SIGTERM, previous_termination_);
}

const std::atomic<bool>& Interruption::requested() { return interrupted; }

}  // namespace sonde
