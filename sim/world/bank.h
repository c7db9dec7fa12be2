#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "sonde/core/bits.h"
#include "sonde/sim/world/reading.h"

namespace sonde {

using Reals = std::span<const float>;

/// The greatest size of a real value that is read from a file. Worlds hold floats.
inline constexpr double largest_real = 1e30;

/// Possible worlds, stored by column. The truth is a bank of one.
///
/// A bank may make its columns on demand, so one thread uses it at a time unless its type says
/// otherwise. A column never depends on the order of asking, and lives as long as the bank.
class Bank {
 public:
  virtual ~Bank() = default;

  [[nodiscard]] virtual std::size_t size() const = 0;
  [[nodiscard]] virtual ValueType type(Attribute attribute) const = 0;

  /// A binary attribute at a site: one bit a world.
  [[nodiscard]] virtual Bits bits(Attribute attribute, Site site) const = 0;

  /// A real attribute at a site: one finite number a world.
  [[nodiscard]] virtual Reals reals(Attribute attribute, Site site) const = 0;

  /// One of the domain's parameters: one finite number a world, which is 0 or 1 if it is binary.
  /// Empty if these worlds have none, as when they come from a file. It is never asked for a
  /// parameter that is certain.
  [[nodiscard]] virtual Reals parameter(Parameter /*parameter*/) const { return {}; }

  /// What a probe would show in one world if it had no noise.
  [[nodiscard]] double value(const Probe& probe, std::size_t world) const;
};

/// The double that is written as the float is: 0.1, not 0.10000000149.
[[nodiscard]] double as_written(float value);

/// A bank that holds all its columns. Threads may share it.
class StoredBank final : public Bank {
 public:
  /// One type for each attribute. Every value starts as 0.
  StoredBank(std::size_t worlds, const std::vector<ValueType>& types, std::size_t sites);

  [[nodiscard]] std::size_t size() const override { return worlds_; }
  [[nodiscard]] ValueType type(Attribute attribute) const override {
    return attributes_[index(attribute)].type;
  }

  [[nodiscard]] Bits bits(Attribute attribute, Site site) const override {
    return Bits(attributes_[index(attribute)].words).subspan(index(site) * words_, words_);
  }
  [[nodiscard]] Reals reals(Attribute attribute, Site site) const override {
    return Reals(attributes_[index(attribute)].numbers).subspan(index(site) * worlds_, worlds_);
  }

  [[nodiscard]] std::span<Word> writable_bits(Attribute attribute, Site site) {
    return std::span(attributes_[index(attribute)].words).subspan(index(site) * words_, words_);
  }
  [[nodiscard]] std::span<float> writable_reals(Attribute attribute, Site site) {
    return std::span(attributes_[index(attribute)].numbers).subspan(index(site) * worlds_, worlds_);
  }

 private:
  struct Columns {
    ValueType type;
    std::vector<Word> words;
    std::vector<float> numbers;
  };

  std::size_t worlds_;
  std::size_t words_;  ///< In a column of bits.
  std::vector<Columns> attributes_;
};

}  // namespace sonde
