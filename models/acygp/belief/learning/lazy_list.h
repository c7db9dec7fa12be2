#pragma once

#include <cstddef>
#include <mutex>
#include <vector>

namespace sonde {

/// Items that are made when first asked for. Threads may share the list. One that asks for an item
/// while another makes it waits, so making one must not wait for other tasks.
template <class Item>
class LazyList {
 public:
  explicit LazyList(std::size_t size) : slots_(size) {}

  template <class Make>
  const Item& at(std::size_t position, Make make) const {
    Slot& slot = slots_[position];
    std::call_once(slot.made, [&] { slot.item = make(); });
    return slot.item;
  }

 private:
  struct Slot {
    std::once_flag made;
    Item item;
  };

  mutable std::vector<Slot> slots_;
};

}  // namespace sonde
