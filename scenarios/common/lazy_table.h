#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <deque>
#include <mutex>
#include <utility>
#include <vector>

namespace sonde {

/// Numbered values, each made when it is first asked for. Threads share it, and take no lock to
/// read a value that has been made.
template <class T>
class LazyTable {
 public:
  explicit LazyTable(std::size_t size) : directory_(size / page_size + 1) {}

  /// Threads that ask at once may each call `make`; all get the same result.
  template <class Make>
  [[nodiscard]] const T& at(std::size_t number, const Make& make) const {
    const Page* page = directory_[number / page_size].load(std::memory_order_acquire);
    const T* value =
        page != nullptr ? (*page)[number % page_size].load(std::memory_order_acquire) : nullptr;
    return value != nullptr ? *value : keep(number, make());
  }

 private:
  static constexpr std::size_t page_size = 1024;
  using Page = std::array<std::atomic<const T*>, page_size>;

  const T& keep(std::size_t number, T value) const {
    const std::scoped_lock lock(mutex_);
    std::atomic<Page*>& page = directory_[number / page_size];
    if (page == nullptr) {
      page = &pages_.emplace_back();
    }
    std::atomic<const T*>& slot = (*page)[number % page_size];
    if (slot == nullptr) {
      slot = &values_.emplace_back(std::move(value));
    }
    return *slot;
  }

  mutable std::vector<std::atomic<Page*>> directory_;
  mutable std::mutex mutex_;
  mutable std::deque<Page> pages_;
  mutable std::deque<T> values_;
};

}  // namespace sonde
