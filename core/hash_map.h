#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace sonde {

/// A map for search loops, whose keys are already well-mixed 64-bit hashes and stand for what they
/// hash. Inserting may move the values.
template <class T>
class HashMap {
 public:
  [[nodiscard]] const T* find(std::uint64_t key) const {
    const Slot& slot = slots_[position(key | 1)];
    return slot.key == 0 ? nullptr : &slot.value;
  }

  T& operator[](std::uint64_t key) {
    if (2 * size_ >= slots_.size()) {
      grow();
    }
    Slot& slot = slots_[position(key | 1)];
    if (slot.key == 0) {
      slot.key = key | 1;
      ++size_;
    }
    return slot.value;
  }

  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  struct Slot {
    std::uint64_t key = 0;  ///< Odd, or 0 in a free slot.
    T value{};
  };

  [[nodiscard]] std::size_t position(std::uint64_t key) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t at = (key >> 1) & mask;
    while (slots_[at].key != 0 && slots_[at].key != key) {
      at = (at + 1) & mask;
    }
    return at;
  }

  void grow() {
    for (Slot& slot : std::exchange(slots_, std::vector<Slot>(4 * slots_.size()))) {
      if (slot.key != 0) {
        slots_[position(slot.key)] = std::move(slot);
      }
    }
  }

  std::vector<Slot> slots_ = std::vector<Slot>(64);
  std::size_t size_ = 0;
};

}  // namespace sonde
