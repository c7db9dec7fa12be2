#include "sonde/sim/query/expression/trend.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace sonde {
namespace {

/// What a result can be, and what one more visit can do to it in a given world.
struct Behaviour {
  ValueRange range;
  bool rises = false;
  bool falls = false;

  [[nodiscard]] bool steady() const { return !rises && !falls; }
  [[nodiscard]] Behaviour negated() const { return {{-range.high, -range.low}, falls, rises}; }
};

constexpr ValueRange zero_to_one{0, 1};

Behaviour rising_in(const Behaviour& a, const Behaviour& b, ValueRange range) {
  return {range, a.rises || b.rises, a.falls || b.falls};
}

Behaviour erratic_in(const Behaviour& a, const Behaviour& b, ValueRange range = {}) {
  const bool moves = !a.steady() || !b.steady();
  return {range, moves, moves};
}

/// The range of an operator that has its extremes where its inputs do.
ValueRange at_corners(Operator op, const Behaviour& a, const Behaviour& b) {
  const auto at = [&](double x, double y) { return apply_operator(op, x, y, y); };
  const auto [low, high] =
      std::minmax({at(a.range.low, b.range.low), at(a.range.low, b.range.high),
                   at(a.range.high, b.range.low), at(a.range.high, b.range.high)});
  return {low, high};
}

Behaviour product(const Behaviour& a, const Behaviour& b) {
  const auto through = [](const Behaviour& one, const Behaviour& factor) {
    return factor.range.low >= 0    ? one
           : factor.range.high <= 0 ? one.negated()
                                    : erratic_in(one, one);
  };
  return rising_in(through(a, b), through(b, a), at_corners(Operator::multiply, a, b));
}

Behaviour choice(const Behaviour& test, const Behaviour& yes, const Behaviour& no) {
  const Behaviour switched = yes.range.low >= no.range.high   ? test
                             : yes.range.high <= no.range.low ? test.negated()
                                                              : erratic_in(test, test);
  return rising_in(
      switched, rising_in(yes, no, {}),
      {std::min(yes.range.low, no.range.low), std::max(yes.range.high, no.range.high)});
}

/// Over no sites, each gives 0.
Behaviour reduced(Operator op, const Behaviour& value, const Behaviour& mask) {
  using enum Operator;
  Behaviour term = product(value, {zero_to_one, mask.rises, mask.falls});
  if (op == count || op == sum) {
    term.range = {term.range.low < 0 ? ValueRange{}.low : 0, ValueRange{}.high};
    return term;
  }
  if (op == argmin || op == argmax) {
    return erratic_in(value, mask);
  }
  const bool grows = op == any || (op == max && value.range.low >= 0);
  return grows || mask.steady() ? term : erratic_in(value, mask, term.range);
}

Behaviour applied(Operator op, const Behaviour& a, const Behaviour& b, const Behaviour& c) {
  using enum Operator;
  switch (op) {
    case negate:
      return a.negated();
    case logical_not:
      return {zero_to_one, a.falls, a.rises};
    case sqrt:
    case exp:
    case floor:
    case add:
    case lesser:
    case greater:
    case to_number:
    case logical_and:
    case logical_or:
      return rising_in(a, b, at_corners(op, a, b));
    case subtract:
      return rising_in(a, b.negated(), at_corners(op, a, b));
    case multiply:
      return product(a, b);
    case divide:
      if (b.range.low > 0 || b.range.high < 0) {
        return product(a, {{1 / b.range.high, 1 / b.range.low}, b.falls, b.rises});
      }
      return b.steady() && b.range.low == 0 ? product(a, {{.low = 0}}) : erratic_in(a, b);
    case abs:
      return a.range.low >= 0 ? a : erratic_in(a, a, {.low = 0});
    case log:
      return a.range.low > 0 ? rising_in(a, a, at_corners(op, a, a)) : erratic_in(a, a);
    case power:
      if (a.range.low >= 0 && b.range.low > 0 && b.steady()) {
        return rising_in(a, a, at_corners(op, a, b));
      }
      return a.range.low >= 0 || (b.range.low == b.range.high && std::fmod(b.range.low, 2) == 0)
                 ? erratic_in(a, b, {.low = 0})
                 : erratic_in(a, b);
    case less:
    case less_equal:
      return rising_in(a.negated(), b, zero_to_one);
    case choose:
      return choice(a, b, c);
    default:
      return erratic_in(a, b, zero_to_one);
  }
}

Behaviour source(const Program& program, const Instruction& instruction,
                 std::span<const ValueRange> attributes) {
  if (instruction.op == Operator::visited) {
    return {.range = zero_to_one, .rises = true};
  }
  if (instruction.op == Operator::attribute) {
    return {instruction.sort == Sort::label ? ValueRange{} : attributes[instruction.item]};
  }
  if (instruction.op == Operator::call) {
    const QueryFunction& function = *program.calls[instruction.item].function;
    const Trend trend = function.trend(attributes);
    return {instruction.sort == Sort::flag ? zero_to_one
            : trend.never_negative         ? ValueRange{.low = 0}
                                           : ValueRange{},
            function.uses_visited(), !trend.never_lowered};
  }
  ValueRange range{ValueRange{}.high, ValueRange{}.low};
  for (const double value : *program.constants[instruction.item]) {
    range = {std::fmin(range.low, value), std::fmax(range.high, value)};
  }
  return {range};
}

}  // namespace

Trend trend_of(const Program& program, std::span<const ValueRange> attributes) {
  std::vector<Behaviour> results;
  for (const Instruction& instruction : program.instructions) {
    const auto [a, b, c] = instruction.inputs;
    results.push_back(instruction.op <= Operator::call ? source(program, instruction, attributes)
                      : is_reduction(instruction.op)
                          ? reduced(instruction.op, results[a], results[b])
                          : applied(instruction.op, results[a], results[b], results[c]));
    if (instruction.op == Operator::multiply && a == b) {  // A square.
      results.back().range.low = std::max(results.back().range.low, 0.0);
    }
  }
  Trend trend{.never_negative = true, .never_lowered = true, .only_extended = true};
  for (const AnswerPart& part : program.parts) {
    const Behaviour& value = results[part.loop ? program.loops[*part.loop].value : part.value];
    trend.never_negative &= value.range.low >= 0;
    trend.never_lowered &= !value.falls;
    trend.only_extended &=
        value.steady() && !(part.loop && results[program.loops[*part.loop].mask].falls);
  }
  return trend;
}

}  // namespace sonde
