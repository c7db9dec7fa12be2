#pragma once

// What a table's column holds, judged by its name and its cells.

#include <cstddef>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sonde/core/table.h"
#include "sonde/models/acygp/spec_options.h"

namespace sonde {

inline constexpr std::size_t most_guessed_labels = 12;
inline constexpr std::size_t most_column_labels = 64;

struct TypeGuess {
  ExpectedAttribute attribute;  ///< With no type if the column cannot be an attribute.
  std::string why;
};

/// Numbers are normal unless they crowd against a bound, since the other types cost more to fit.
/// Throws InputError for a column of numbers with some that cannot be read.
[[nodiscard]] TypeGuess guess_type(const Table& table, std::size_t column);

/// Why the column is better left out although it has a type, such as that it numbers the rows.
[[nodiscard]] std::optional<std::string> reason_to_leave_out(const Table& table,
                                                             std::size_t column);

/// As ordered_labels() has them.
[[nodiscard]] std::vector<std::string> labels_in(const Table& table, std::size_t column);

struct ValueBounds {
  double least = -std::numeric_limits<double>::infinity();
  double most = std::numeric_limits<double>::infinity();
};

/// Zero below if no value is negative, and 1 or 100 above if they look like shares of that.
[[nodiscard]] ValueBounds bounds_of(const std::string& name, std::span<const double> values);

/// Those that are not NaN.
[[nodiscard]] std::vector<double> present_values(std::span<const double> values);

}  // namespace sonde
