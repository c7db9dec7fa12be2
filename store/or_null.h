#pragma once

#include <optional>

namespace sonde {

/// The value as JSON, or null if there is none. The caller names the JSON library's type.
template <class Json, class T>
[[nodiscard]] Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

}  // namespace sonde
