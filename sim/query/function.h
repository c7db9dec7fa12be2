#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "sonde/core/arena.h"
#include "sonde/core/error.h"
#include "sonde/sim/world/bank.h"

namespace sonde {

/// Indices into AnswerType::labels, one a world.
using Labels = std::span<const std::int32_t>;

/// The answer in every world of a bank.
using Column = std::variant<Bits, Labels>;

struct AnswerType {
  enum class Kind { boolean, label };
  Kind kind = Kind::boolean;
  std::vector<std::string> labels;
};

/// One answer as results show it: a number, with 0 and 1 for false and true, or a text.
using Answer = std::variant<double, std::string>;

/// The thesis's query function: the answer in a world, given the sites read.
/// One call serves a whole bank, and threads share the function.
class QueryFunction {
 public:
  virtual ~QueryFunction() = default;

  [[nodiscard]] virtual const AnswerType& type() const = 0;

  /// Whether the answer can depend on `visited`.
  [[nodiscard]] virtual bool uses_visited() const = 0;

  /// `visited` lists each site read in the mission once, in no particular order.
  /// The column lives in `arena` or in the bank.
  [[nodiscard]] virtual Column evaluate(const Bank& bank, std::span<const Site> visited,
                                        Arena& arena) const = 0;
};

/// How a function is called, for `sonde list` and messages.
struct FunctionSignature {
  std::string name;
  std::vector<std::string> parameters;  ///< Each takes an id.
  std::string help;
};

struct FunctionCall {
  std::vector<std::string> arguments;  ///< One for each parameter.
  std::span<const Site> known;         ///< Sites whose values are certain before the first move.
  Location where;
};

/// A function that a scenario offers to queries.
struct ScenarioFunction {
  FunctionSignature signature;
  /// Throws InputError at `where` for a wrong argument.
  std::function<std::shared_ptr<const QueryFunction>(const FunctionCall&)> bind;
};

}  // namespace sonde
