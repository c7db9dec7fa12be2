#pragma once

#include <cstdint>
#include <queue>
#include <tuple>
#include <vector>

#include "sonde/sim/mission/mission.h"

namespace sonde {

/// Events that are still to come, in simulated time. Those at one time keep the order of adding.
class EventQueue {
 public:
  struct Entry {
    double time_s = 0;
    std::uint64_t order = 0;
    std::uint32_t step = 0;  ///< The move that caused it.
    Event event;

    bool operator>(const Entry& other) const {
      return std::tie(time_s, order) > std::tie(other.time_s, other.order);
    }
  };

  void add(double time_s, std::uint32_t step, const Event& event) {
    entries_.push({time_s, added_++, step, event});
  }

  [[nodiscard]] bool empty() const { return entries_.empty(); }

  Entry take_next() {
    const Entry next = entries_.top();
    entries_.pop();
    return next;
  }

 private:
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> entries_;
  std::uint64_t added_ = 0;
};

}  // namespace sonde
