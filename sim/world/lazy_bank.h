#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "sonde/core/arena.h"
#include "sonde/sim/world/bank.h"

namespace sonde {

/// A bank that makes each column when it is first asked for, and keeps it.
class LazyBank : public Bank {
 public:
  [[nodiscard]] std::size_t size() const final { return worlds_; }

  [[nodiscard]] Bits bits(Attribute attribute, Site site) const final {
    return kept<Word>(attribute, site, words_for(worlds_),
                      [&](std::span<Word> out) { make_bits(attribute, site, out); });
  }

  [[nodiscard]] Reals reals(Attribute attribute, Site site) const final {
    return kept<float>(attribute, site, worlds_,
                       [&](std::span<float> out) { make_reals(attribute, site, out); });
  }

 protected:
  explicit LazyBank(std::size_t worlds) : worlds_(worlds) {}

  /// These write all of `out`.
  virtual void make_bits(Attribute attribute, Site site, std::span<Word> out) const = 0;
  virtual void make_reals(Attribute attribute, Site site, std::span<float> out) const = 0;

 private:
  template <class T, class Make>
  std::span<const T> kept(Attribute attribute, Site site, std::size_t length, Make make) const {
    if (index(attribute) >= columns_.size()) {
      columns_.resize(index(attribute) + 1);
    }
    if (index(site) >= columns_[index(attribute)].size()) {
      columns_[index(attribute)].resize(2 * index(site) + 1);
    }
    if (columns_[index(attribute)][index(site)] == nullptr) {
      const std::span<T> column = storage_.take<T>(length);
      make(column);
      columns_[index(attribute)][index(site)] = column.data();
    }
    return {static_cast<const T*>(columns_[index(attribute)][index(site)]), length};
  }

  std::size_t worlds_;
  mutable Arena storage_;
  mutable std::vector<std::vector<const void*>> columns_;
};

}  // namespace sonde
