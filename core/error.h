#pragma once

#include <cstddef>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace sonde {

/// Where a user wrote something.
struct Location {
  std::string file;      ///< A path as the user would type it, or an argument such as "--set".
  std::size_t line = 0;  ///< From 1; 0 if the cause is not on one line.
};

/// A mistake in what the user gave. It reads "file:line: cause", and the command exits with 2.
class InputError : public std::runtime_error {
 public:
  explicit InputError(const std::string& cause) : std::runtime_error(cause) {}
  InputError(const Location& where, std::string_view cause);
};

/// Unwinds work that the user asked to stop. It is never recorded as a failure.
class Interrupted : public std::runtime_error {
 public:
  Interrupted() : std::runtime_error("interrupted") {}
};

/// Users' text in single quotes for a message: on one line, and cut short if it is long.
[[nodiscard]] std::string in_quotes(std::string_view text);

/// The first few names in quotes, for a message: "'A', 'B' and 7 more".
[[nodiscard]] std::string listed(std::span<const std::string> names);

/// Words a wrong name and offers the nearest right one: "unknown road 'BX'; did you mean 'BF'?".
/// If none is near, it lists the first few.
[[nodiscard]] std::string unknown_name(std::string_view what, std::string_view name,
                                       std::span<const std::string> known);

}  // namespace sonde
