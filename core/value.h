#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "sonde/core/error.h"

namespace sonde {

/// A setting as the user wrote it, unchecked and free of any file format.
///
///     Value model = Value::Map{{"kind", "table"}, {"worlds", "worlds.csv"}};
struct Value {
  using List = std::vector<Value>;
  using Map = std::vector<std::pair<std::string, Value>>;  ///< In the order written.

  // The conversions are implicit so that settings can be written as literals.
  Value() : data(Map{}) {}
  Value(bool flag) : data(flag) {}
  Value(int integer) : data(std::int64_t{integer}) {}
  Value(std::int64_t integer) : data(integer) {}
  Value(double number) : data(number) {}
  Value(const char* text) : data(std::string(text)) {}
  Value(std::string text) : data(std::move(text)) {}
  Value(List list) : data(std::move(list)) {}
  Value(Map map) : data(std::move(map)) {}

  /// The entry of a map; null if there is none, or if this is not a map.
  [[nodiscard]] const Value* find(std::string_view key) const;
  [[nodiscard]] Value* find(std::string_view key);

  /// Adds or replaces an entry of this map, and returns it.
  Value& set(std::string_view key, Value value);

  /// The content if it is a T, and otherwise null.
  template <class T>
  [[nodiscard]] const T* as() const {
    return std::get_if<T>(&data);
  }
  template <class T>
  [[nodiscard]] T* as() {
    return std::get_if<T>(&data);
  }

  /// Compares content, wherever it was written.
  bool operator==(const Value& other) const;

  std::variant<bool, std::int64_t, double, std::string, List, Map> data;
  Location where;
  bool on_command_line = false;  ///< If so, a path starts at the current folder, not the study's.
};

/// As one would write it in a study, on one line: `{exits = ["A", "E"], range = 12.0}`.
[[nodiscard]] std::string spell(const Value& value);

/// A key as one would write it in a study: bare if it can be, and otherwise in quotes.
[[nodiscard]] std::string spell_key(std::string_view key);

}  // namespace sonde
