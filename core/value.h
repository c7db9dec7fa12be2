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

  std::variant<bool, std::int64_t, double, std::string, List, Map> data;
  Location where;
};

}  // namespace sonde
