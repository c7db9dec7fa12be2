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
    if (index(attribute) >= columns_.size()) {
      columns_.resize(index(attribute) + 1);
    }
    std::vector<const Word*>& columns = columns_[index(attribute)];
    if (index(site) >= columns.size()) {
      columns.resize(2 * index(site) + 1);
    }
    if (columns[index(site)] == nullptr) {
      const std::span<Word> column = storage_.filled(words_for(worlds_), Word{0});
      make_bits(attribute, site, column);
      columns[index(site)] = column.data();
    }
    return {columns[index(site)], words_for(worlds_)};
  }

 protected:
  explicit LazyBank(std::size_t worlds) : worlds_(worlds) {}

  /// `out` starts as zeros.
  virtual void make_bits(Attribute attribute, Site site, std::span<Word> out) const = 0;

 private:
  std::size_t worlds_;
  mutable Arena storage_;
  mutable std::vector<std::vector<const Word*>> columns_;
};

}  // namespace sonde
