#pragma once

#include <cstdint>
#include <queue>
#include <tuple>
#include <vector>

namespace sonde {

/// Events that are still to come, in simulated time. Those at one time keep the order of adding.
template <class Event>
class EventQueue {
 public:
  void add(double time_s, const Event& event) { entries_.push({time_s, added_++, event}); }

  [[nodiscard]] bool empty() const { return entries_.empty(); }
  [[nodiscard]] double next_time() const { return entries_.top().time_s; }

  Event take_next() {
    const Event next = entries_.top().event;
    entries_.pop();
    return next;
  }

 private:
  struct Entry {
    double time_s = 0;
    std::uint64_t order = 0;
    Event event;

    bool operator>(const Entry& other) const {
      return std::tie(time_s, order) > std::tie(other.time_s, other.order);
    }
  };

  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> entries_;
  std::uint64_t added_ = 0;
};

}  // namespace sonde
