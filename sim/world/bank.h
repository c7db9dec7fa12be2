#pragma once

#include <cstddef>
#include <vector>

#include "sonde/core/bits.h"
#include "sonde/sim/world/reading.h"

namespace sonde {

/// Possible worlds, stored by column. The truth is a bank of one.
///
/// A bank may make its columns on demand, so one thread uses it at a time unless its type says
/// otherwise. A column never depends on the order of asking, and lives as long as the bank.
class Bank {
 public:
  virtual ~Bank() = default;

  [[nodiscard]] virtual std::size_t size() const = 0;

  /// A binary attribute at a site: one bit a world.
  [[nodiscard]] virtual Bits bits(Attribute attribute, Site site) const = 0;
};

/// A bank that holds all its columns. Threads may share it.
class StoredBank final : public Bank {
 public:
  /// Every value starts as 0.
  StoredBank(std::size_t worlds, std::size_t attributes, std::size_t sites)
      : worlds_(worlds), sites_(sites), words_(attributes * sites * words_for(worlds)) {}

  [[nodiscard]] std::size_t size() const override { return worlds_; }

  [[nodiscard]] Bits bits(Attribute attribute, Site site) const override {
    return Bits(words_).subspan(offset(attribute, site), words_for(worlds_));
  }

  [[nodiscard]] std::span<Word> writable_bits(Attribute attribute, Site site) {
    return std::span(words_).subspan(offset(attribute, site), words_for(worlds_));
  }

 private:
  [[nodiscard]] std::size_t offset(Attribute attribute, Site site) const {
    return (index(attribute) * sites_ + index(site)) * words_for(worlds_);
  }

  std::size_t worlds_;
  std::size_t sites_;
  std::vector<Word> words_;
};

}  // namespace sonde
