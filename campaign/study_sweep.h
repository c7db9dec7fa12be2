#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "sonde/core/value.h"

namespace sonde {

inline constexpr std::size_t most_cases = 1'000;

/// A new value for one setting of a study, from `--set` or `[sweep]`.
struct Change {
  /// Keys joined by dots. An entry of a list goes by its name, by its kind if it has no name,
  /// or by its position from 0: "planner.qdas.rollouts".
  std::string key;
  Value value;

  /// Whether the key is `section` or lies within it.
  [[nodiscard]] bool within(std::string_view section) const;

  /// Adds the tables that the key passes through. Throws InputError.
  void apply(Value& study) const;
};

/// Reads "key=value". Throws InputError.
[[nodiscard]] Change parse_override(std::string_view text);

/// The keys that a study varies, each with its values.
class Sweep {
 public:
  Sweep() = default;

  /// Reads a `[sweep]` table. Throws InputError.
  explicit Sweep(const Value& table);

  /// Varies a key over a list, in place of any list that it had. Throws InputError.
  void vary(const std::string& key, const Value& list);

  /// Stops varying what a change sets.
  void fix(const Change& change);

  /// Every combination, with the last key changing fastest. Throws InputError if there are too
  /// many, or too many for a study of this size.
  [[nodiscard]] std::vector<std::vector<Change>> cases(const Value& study) const;

  [[nodiscard]] const Value::Map& lists() const { return lists_; }

 private:
  Value::Map lists_;
};

}  // namespace sonde
