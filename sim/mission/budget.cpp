#include "sonde/sim/mission/budget.h"

#include <utility>

namespace sonde {
namespace {

thread_local std::optional<Hurry::Clock::time_point> end_of_hurry;

}  // namespace

Hurry::Hurry(Clock::time_point end) : outer_(std::exchange(end_of_hurry, end)) {}

Hurry::~Hurry() { end_of_hurry = outer_; }

std::optional<Hurry::Clock::time_point> Hurry::end() { return end_of_hurry; }

Budget::Budget(const Effort& effort, const std::atomic<bool>* interrupt)
    : effort_(effort), interrupt_(interrupt) {
  // A search that divides its seconds among stages then divides those that it really has.
  if (effort_.seconds && hurried_end_) {
    effort_.seconds =
        std::min(*effort_.seconds, std::chrono::duration<double>(*hurried_end_ - started_).count());
  }
}

}  // namespace sonde
