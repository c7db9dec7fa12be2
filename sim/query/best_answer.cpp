#include "sonde/sim/query/best_answer.h"

#include <fmt/format.h>

#include <algorithm>

namespace sonde {
namespace {

Answer part_in(std::size_t world, const Column& part, const AnswerType& type) {
  if (const Bits* bits = std::get_if<Bits>(&part)) {
    return bit(*bits, world) ? 1.0 : 0.0;
  }
  if (const Reals* reals = std::get_if<Reals>(&part)) {
    return as_written((*reals)[world] + 0.0F);
  }
  return type.labels[static_cast<std::size_t>(std::get<Labels>(part)[world])];
}

/// `world_of(part)` says which world to take each part from.
template <class WorldOf>
Answer assemble(Answers answers, const AnswerType& type, WorldOf world_of) {
  if (type.kind != AnswerType::Kind::tuple) {
    return part_in(world_of(answers.front()), answers.front(), type);
  }
  std::vector<std::string> parts;
  for (const Column& part : answers) {
    parts.push_back(std::visit([](const auto& value) { return fmt::to_string(value); },
                               part_in(world_of(part), part, type)));
  }
  return fmt::format("({})", fmt::join(parts, ", "));
}

std::size_t likeliest_world(const CodedAnswers& coded, const Cell& cell) {
  const std::vector<double> weights = coded.weights(cell);
  const auto code = static_cast<std::uint32_t>(std::ranges::max_element(weights) - weights.begin());
  return static_cast<std::size_t>(std::ranges::find(coded.codes(), code) - coded.codes().begin());
}

}  // namespace

Answer answer_in(std::size_t world, Answers answers, const AnswerType& type) {
  return assemble(answers, type, [&](const Column& /*part*/) { return world; });
}

Answer likeliest_answer(Answers answers, const CodedAnswers& coded, const Cell& cell,
                        const AnswerType& type) {
  return answer_in(likeliest_world(coded, cell), answers, type);
}

Answer typical_answer(Answers answers, std::size_t worlds, const AnswerType& type, Arena& arena) {
  return assemble(answers, type, [&](const Column& part) {
    const Arena::Scope scope(arena);
    const Reals* reals = std::get_if<Reals>(&part);
    if (reals == nullptr) {
      return likeliest_world(CodedAnswers({&part, 1}, worlds, arena), Cell(worlds));
    }
    const std::span<float> sorted = arena.copy(reals->first(worlds));
    const auto middle = sorted.begin() + std::ssize(sorted) / 2;
    std::ranges::nth_element(sorted, middle);
    return static_cast<std::size_t>(std::ranges::find(*reals, *middle) - reals->begin());
  });
}

}  // namespace sonde
