#include "sonde/sim/query/expression/plain_values.h"

namespace sonde {
namespace {

double total(Operator op, std::span<const SiteValue> values, const Program& program) {
  // The extra digits make the mean of equal values that same value.
  long double sum = 0;
  long double weights = 0;
  for (const auto& [site, value] : values) {
    const long double weight = op == Operator::mean ? program.area(site) : 1;
    sum += weight * value;
    weights += weight;
  }
  if (op == Operator::mean && weights > 0) {
    sum /= weights;
  }
  return saturated(static_cast<double>(sum));
}

}  // namespace

double reduce_plain(Operator op, std::span<SiteValue> values, double share,
                    const Program& program) {
  if (values.empty()) {
    return op == Operator::argmin || op == Operator::argmax ? program.none : 0;
  }
  const auto least = [&] { return *std::ranges::min_element(values, {}, &SiteValue::value); };
  const auto most = [&] { return *std::ranges::max_element(values, {}, &SiteValue::value); };
  switch (op) {
    case Operator::at:
      return values.front().value;
    case Operator::min:
      return least().value;
    case Operator::any:
    case Operator::max:
      return most().value;
    case Operator::argmin:
      return static_cast<double>(index(least().site));
    case Operator::argmax:
      return static_cast<double>(index(most().site));
    case Operator::quantile:
      return quantile_of(values, share, &SiteValue::value);
    default:
      return total(op, values, program);
  }
}

PlainValues::PlainValues(const Program& program, std::span<const Site> visited, Arena& arena)
    : program_(program),
      values_(arena.take<double>(program.instructions.size())),
      visited_(arena.copy(visited)) {
  std::ranges::sort(visited_);
  for (const Slot slot : program.steps.plain) {
    const Instruction& instruction = program[slot];
    values_[slot] =
        is_reduction(instruction.op) ? reduce(instruction, arena) : result(instruction, {});
  }
}

std::span<SiteTurn> PlainValues::turns(const SiteLoop& loop, Arena& arena) const {
  const std::span<SiteTurn> turns = arena.take<SiteTurn>(loop.unvisited.size() + visited_.size());
  std::size_t count = 0;
  auto next = loop.unvisited.begin();
  for (const Site site : visited_) {
    for (; next != loop.unvisited.end() && *next <= site; ++next) {
      if (*next != site) {
        turns[count++] = {.site = *next, .visited = false};
      }
    }
    if (loop.role(site).if_visited) {
      turns[count++] = {.site = site, .visited = true};
    }
  }
  for (; next != loop.unvisited.end(); ++next) {
    turns[count++] = {.site = *next, .visited = false};
  }
  return turns.first(count);
}

double PlainValues::result(const Instruction& instruction, SiteTurn turn) const {
  if (instruction.op == Operator::constant) {
    return program_.constant(instruction, turn.site);
  }
  if (instruction.op == Operator::visited) {
    return turn.visited ? 1 : 0;
  }
  const auto [a, b, c] = instruction.inputs;
  return apply_operator(instruction.op, values_[a], values_[b], values_[c]);
}

double PlainValues::reduce(const Instruction& instruction, Arena& arena) {
  const Arena::Scope scope(arena);
  const SiteLoop& loop = program_.loops[instruction.item];
  const std::span<const SiteTurn> all = turns(loop, arena);
  const std::span<SiteValue> kept = arena.take<SiteValue>(all.size());
  std::size_t count = 0;
  for (const SiteTurn turn : all) {
    if (enter(loop, turn)) {
      kept[count++] = {turn.site, values_[loop.value]};
    }
  }
  return reduce_plain(instruction.op, kept.first(count), loop.share, program_);
}

}  // namespace sonde
