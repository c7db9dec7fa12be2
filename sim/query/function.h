#pragma once

#include <cstdint>
#include <functional>
#include <limits>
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

/// One part of the answer, in every world of a bank. Its numbers are never NaN.
using Column = std::variant<Bits, Reals, Labels>;

/// Every part: one column, unless the answer is a tuple.
using Answers = std::span<const Column>;

struct AnswerType {
  /// A field is a tuple with a part for each of its sites, so its length may depend on `visited`.
  enum class Kind { boolean, number, label, tuple };
  Kind kind = Kind::boolean;
  std::vector<std::string> labels;  ///< One list for all parts.
};

/// One answer as results show it: a number, with 0 and 1 for false and true, or a text.
using Answer = std::variant<double, std::string>;

/// A constant plus a weighted sum of real attributes at sites.
struct LinearForm {
  double constant = 0;
  std::vector<Term> terms;
};

/// A constant, plus a term for each visited site that depends on the values at that site alone.
struct SiteSum {
  std::vector<Attribute> attributes;  ///< That the terms use.
};

/// The least and the most that a number can be.
struct ValueRange {
  double low = std::numeric_limits<float>::lowest();
  double high = std::numeric_limits<float>::max();
};

/// What is certain of an answer, in every world.
struct Trend {
  bool never_negative = false;
  bool never_lowered = false;  ///< By one more visit.
  bool only_extended = false;  ///< One more visit may add parts, but changes none.
};

/// The thesis's query function: the answer in a world, given the sites read.
/// One call serves a whole bank, and threads share the function.
class QueryFunction {
 public:
  virtual ~QueryFunction() = default;

  [[nodiscard]] virtual const AnswerType& type() const = 0;

  /// Whether the answer can depend on `visited`, and on the world.
  [[nodiscard]] virtual bool uses_visited() const = 0;
  [[nodiscard]] virtual bool uses_world() const { return true; }

  /// The model's parameters that it asks a bank for.
  [[nodiscard]] virtual std::span<const Parameter> parameters() const { return {}; }

  /// `visited` lists each site read in the mission once, in no particular order.
  /// The answers live in `arena` or in the bank.
  [[nodiscard]] virtual Answers evaluate(const Bank& bank, std::span<const Site> visited,
                                         Arena& arena) const = 0;

  // The rest is optional, and lets Sonde take shortcuts.

  /// Whether visiting this site can change the answer.
  [[nodiscard]] virtual bool heeds_visit(Site /*site*/) const { return uses_visited(); }

  /// Whether one more visit never makes the answer smaller.
  [[nodiscard]] virtual bool visits_never_lower() const { return false; }

  /// Given the range of each attribute. A risk bound that grows with reward needs it.
  [[nodiscard]] virtual Trend trend(std::span<const ValueRange> /*attributes*/) const {
    return {.never_negative = type().kind == AnswerType::Kind::boolean,
            .never_lowered = !uses_visited() || visits_never_lower(),
            .only_extended = !uses_visited()};
  }

  /// Whether, once the site is visited, its value of the attribute is a part of the answer.
  [[nodiscard]] virtual bool reveals(Attribute /*attribute*/, Site /*site*/) const { return false; }

  /// Whether every part is a LinearForm whatever is visited; and if so, those parts.
  [[nodiscard]] virtual bool linear() const { return false; }
  [[nodiscard]] virtual std::vector<LinearForm> linear_parts(
      std::span<const Site> /*visited*/) const {
    return {};
  }

  /// Null unless the answer is a SiteSum.
  [[nodiscard]] virtual const SiteSum* site_sum() const { return nullptr; }
};

/// The answers that have only this part.
[[nodiscard]] inline Answers only(const Column& column, Arena& arena) {
  return arena.filled(1, column);
}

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
