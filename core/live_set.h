#pragma once

#include <memory>
#include <mutex>
#include <vector>

namespace sonde {

/// Those of some things that are still in use, so that whoever asks for the same one shares it.
template <class Thing>
class LiveSet {
 public:
  template <class Matches, class Make>
  std::shared_ptr<const Thing> find_or_make(Matches matches, Make make) const {
    const std::scoped_lock lock(lock_);
    std::erase_if(things_, [](const auto& thing) { return thing.expired(); });
    for (const auto& each : things_) {
      if (auto thing = each.lock(); thing && matches(*thing)) {
        return thing;
      }
    }
    std::shared_ptr<const Thing> made = make();
    things_.push_back(made);
    return made;
  }

 private:
  mutable std::mutex lock_;
  mutable std::vector<std::weak_ptr<const Thing>> things_;
};

}  // namespace sonde
