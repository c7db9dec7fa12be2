#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace sonde {

inline constexpr std::size_t longest_expression = 10'000;  ///< In bytes.
inline constexpr std::size_t deepest_expression = 100;

/// Something wrong at one place in an expression.
class ExpressionMistake : public std::runtime_error {
 public:
  ExpressionMistake(std::size_t offset, const std::string& cause)
      : std::runtime_error(cause), offset_(offset) {}

  [[nodiscard]] std::size_t offset() const { return offset_; }

 private:
  std::size_t offset_;
};

/// One piece of an expression.
struct Syntax {
  enum class Kind {
    number,
    label,
    name,
    keyword,  ///< `visited`, `true` or `false`.
    prefix,   ///< An operator on the last value,
    infix,    ///< or on the last two.
    choice,   ///< if, then and else, of the last three values.
    site,     ///< The last value at the site that `text` names.
    open,     ///< A bracket; `text` names the function if it starts a call.
    close,
  };

  Kind kind;
  std::string text;    ///< Without quotes and escapes.
  std::size_t offset;  ///< In bytes from the start of the expression.
};

/// The pieces in postfix order, so that no later stage recurses. Throws ExpressionMistake.
[[nodiscard]] std::vector<Syntax> parse_expression(std::string_view text);

}  // namespace sonde
