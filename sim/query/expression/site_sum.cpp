#include "sonde/sim/query/expression/site_sum.h"

#include <algorithm>

namespace sonde {
namespace {

/// What a result depends on.
enum class Form {
  fixed,   ///< On neither the world nor the route.
  local,   ///< At each site, on that site alone.
  summed,  ///< As a SiteSum does.
  other,
};

Form form_of(const Program& program, const Instruction& instruction,
             std::span<const Form> earlier) {
  using enum Form;
  switch (instruction.op) {
    case Operator::constant:
      return fixed;
    case Operator::visited:
    case Operator::attribute:
      return local;
    case Operator::call:
      return other;
    default:
      break;
  }
  const Form a = earlier[instruction.inputs[0]];
  const Form b = earlier[instruction.inputs[1]];
  const Form widest = std::max({a, b, earlier[instruction.inputs[2]]});
  if (widest == fixed || instruction.per_site) {
    return widest == summed ? other : widest;
  }
  switch (instruction.op) {
    case Operator::count:
    case Operator::sum:
      return widest == local && program.loops[instruction.item].unvisited.empty() ? summed : other;
    case Operator::negate:
    case Operator::add:
    case Operator::subtract:
      return widest;
    case Operator::multiply:
      return a == fixed || b == fixed ? widest : other;
    case Operator::divide:
      return b == fixed ? widest : other;
    default:
      return other;
  }
}

}  // namespace

std::optional<SiteSum> site_sum_of(const Program& program) {
  SiteSum sum;
  std::vector<Form> forms;
  forms.reserve(program.instructions.size());
  for (const Instruction& instruction : program.instructions) {
    forms.push_back(form_of(program, instruction, forms));
    if (instruction.op == Operator::attribute &&
        std::ranges::count(sum.attributes, Attribute{instruction.item}) == 0) {
      sum.attributes.push_back(Attribute{instruction.item});
    }
  }
  const bool is_one = program.type.kind == AnswerType::Kind::number &&
                      forms[program.parts.front().value] == Form::summed;
  return is_one ? std::optional(sum) : std::nullopt;
}

}  // namespace sonde
