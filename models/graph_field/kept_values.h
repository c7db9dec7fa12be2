#pragma once

#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace sonde {

using SharedValues = std::shared_ptr<const std::vector<double>>;

/// A vector that one link of a line has worked out from that of the link before. Only the last
/// link to do so keeps its own alive, so a line's memory does not grow with nodes times links.
class KeptValues {
 public:
  /// The vector of `link`, by `advance(link, vector of its parent)` from the nearest link that has
  /// one. The first link is given an empty vector. The result never depends on what was kept.
  template <class Link, class Advance>
  static SharedValues of(const Link& link, KeptValues Link::*kept, Advance advance) {
    std::vector<const Link*> missing;
    SharedValues values;
    const Link* from = &link;
    for (; from != nullptr && !(values = (from->*kept).find()); from = from->parent()) {
      missing.push_back(from);
    }
    if (missing.empty()) {
      return values;
    }
    auto next = values ? std::make_shared<std::vector<double>>(*values)
                       : std::make_shared<std::vector<double>>();
    for (; !missing.empty(); missing.pop_back()) {
      advance(*missing.back(), *next);
    }
    (link.*kept).keep(next);
    if (from != nullptr && from->parent() != nullptr) {
      (from->*kept).release();
    }
    return next;
  }

  [[nodiscard]] SharedValues find() const {
    const std::scoped_lock lock(lock_);
    return known_.lock();
  }

  void keep(SharedValues values) const {
    const std::scoped_lock lock(lock_);
    known_ = held_ = std::move(values);
  }

  void release() const {
    const std::scoped_lock lock(lock_);
    held_.reset();
  }

 private:
  mutable std::mutex lock_;
  mutable SharedValues held_;
  mutable std::weak_ptr<const std::vector<double>> known_;
};

}  // namespace sonde
