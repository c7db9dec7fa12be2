#pragma once

#include <cstddef>
#include <functional>
#include <iosfwd>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sonde/sim/registry.h"

namespace sonde {

/// What a command works with.
struct Context {
  const Registry& registry;
  std::ostream& out;  ///< For results.
  std::ostream& err;  ///< For progress and messages.
  bool err_is_terminal = false;
  std::istream* in = nullptr;  ///< Null if there is nothing to read.
};

struct Flag {
  std::string name;   ///< Without its dashes.
  std::string value;  ///< What stands for its value in the help: "N". Empty: it takes none.
  std::string help;
  bool repeats = false;
};

/// A command line that has passed its command's declaration.
struct Arguments {
  std::vector<std::string> operands;
  std::map<std::string, std::vector<std::string>> flags;  ///< Those given, with their values.

  [[nodiscard]] bool has(const std::string& flag) const { return flags.contains(flag); }
  [[nodiscard]] std::optional<std::string> value(const std::string& flag) const;
  [[nodiscard]] std::vector<std::string> values(const std::string& flag) const;

  /// The items of a value such as a,b,c. One that holds a comma goes in double quotes.
  [[nodiscard]] std::vector<std::string> list(const std::string& flag) const;

  /// Throws InputError unless the value, if there is one, is a whole number in this range.
  [[nodiscard]] std::optional<std::uint64_t> whole_number(const std::string& flag,
                                                          std::uint64_t least,
                                                          std::uint64_t most) const;
};

/// The one declaration of a command. It drives parsing and `--help`.
struct Command {
  std::string name;
  std::string help;  ///< One line.
  /// As in the help. One in brackets is optional, and one with dots repeats: "[NAME...]".
  std::vector<std::string> operands;
  std::vector<Flag> flags;
  /// Fails by throwing: InputError for the user's mistakes.
  std::function<void(const Arguments&, const Context&)> run;
};

/// Throws InputError. Every command takes `--help`, which excuses missing operands.
[[nodiscard]] Arguments parse_arguments(const Command& command, std::span<const std::string> words);

[[nodiscard]] std::string help_text(const Command& command);

}  // namespace sonde
