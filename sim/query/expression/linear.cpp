#include "sonde/sim/query/expression/linear.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <utility>

#include "sonde/sim/query/expression/plain_values.h"

namespace sonde {
namespace {

bool is_linear(const Program& program, const Instruction& instruction,
               const std::vector<bool>& earlier) {
  if (!instruction.per_world) {
    return true;
  }
  if (instruction.sort != Sort::number) {
    return false;
  }
  const auto [a, b, c] = instruction.inputs;
  const auto plain = [&](Slot slot) { return !program[slot].per_world; };
  switch (instruction.op) {
    case Operator::attribute:
      return true;
    case Operator::call:
      return program.calls[instruction.item].function->linear();
    case Operator::negate:
    case Operator::add:
    case Operator::subtract:
      return earlier[a] && earlier[b];
    case Operator::multiply:
      return (plain(a) && earlier[b]) || (earlier[a] && plain(b));
    case Operator::divide:
    case Operator::at:
    case Operator::sum:
    case Operator::mean:
      return earlier[a] && plain(b);
    case Operator::choose:
      return plain(a) && earlier[b] && earlier[c];
    default:
      return false;
  }
}

/// Hands the weight of each result down to its inputs, from the answer to the attributes.
/// Going backwards, sum(t - mean(t)) passes over the sites twice, and not once for each site.
class Expansion {
 public:
  Expansion(const Program& program, std::span<const Site> visited)
      : program_(program),
        visited_(visited),
        plain_(program, visited, arena_),
        weights_(program.instructions.size()) {}

  std::vector<LinearForm> forms() {
    std::vector<LinearForm> forms;
    for (const AnswerPart& part : program_.parts) {
      if (!part.loop) {
        give(part.value, 1);
        forms.push_back(collect());
        continue;
      }
      const SiteLoop& loop = program_.loops[*part.loop];
      for (const SiteTurn turn : plain_.turns(loop, arena_)) {
        if (expand_site(loop, turn, 1)) {
          forms.push_back(collect());
        }
      }
    }
    return forms;
  }

 private:
  void give(Slot slot, double weight) {
    if (program_[slot].per_world) {
      weights_[slot] += weight;
    } else {
      constant_ += weight * plain_[slot];
    }
  }

  LinearForm collect() {
    for (const Slot slot : program_.steps.per_world | std::views::reverse) {
      if (is_reduction(program_[slot].op)) {
        expand_loop(program_[slot], std::exchange(weights_[slot], 0));
      } else {
        expand(slot, {});
      }
    }
    LinearForm form{.constant = std::exchange(constant_, 0)};
    for (const auto& [key, weight] : std::exchange(terms_, {})) {
      if (weight != 0) {
        form.terms.push_back({key.first, key.second, weight});
      }
    }
    return form;
  }

  void expand_loop(const Instruction& instruction, double weight) {
    if (weight == 0) {
      return;
    }
    const Arena::Scope scope(arena_);
    const SiteLoop& loop = program_.loops[instruction.item];
    const std::span<const SiteTurn> turns = plain_.turns(loop, arena_);
    const bool is_mean = instruction.op == Operator::mean;
    double area = 0;
    for (const SiteTurn turn : turns) {
      area += plain_.enter(loop, turn) ? program_.area(turn.site) : 0;
    }
    if (is_mean && area == 0) {
      return;
    }
    for (const SiteTurn turn : turns) {
      expand_site(loop, turn, is_mean ? weight * program_.area(turn.site) / area : weight);
    }
  }

  /// False if the mask leaves the site out.
  bool expand_site(const SiteLoop& loop, SiteTurn turn, double weight) {
    if (!plain_.enter(loop, turn)) {
      return false;
    }
    give(loop.value, weight);
    for (const Slot slot : loop.steps.per_world | std::views::reverse) {
      expand(slot, turn.site);
    }
    return true;
  }

  void expand(Slot slot, Site site) {
    const double weight = std::exchange(weights_[slot], 0);
    if (weight == 0) {
      return;
    }
    const Instruction& instruction = program_[slot];
    const auto [a, b, c] = instruction.inputs;
    switch (instruction.op) {
      case Operator::attribute:
        terms_[{Attribute{instruction.item}, site}] += weight;
        return;
      case Operator::call:
        return expand_call(*program_.calls[instruction.item].function, weight);
      case Operator::negate:
        return give(a, -weight);
      case Operator::add:
      case Operator::subtract:
        give(a, weight);
        return give(b, instruction.op == Operator::add ? weight : -weight);
      case Operator::multiply:
        return program_[a].per_world ? give(a, weight * plain_[b]) : give(b, weight * plain_[a]);
      case Operator::divide:
        return give(a, plain_[b] == 0 ? 0 : weight / plain_[b]);
      default:
        return give(plain_[a] != 0 ? b : c, weight);
    }
  }

  void expand_call(const QueryFunction& function, double weight) {
    const LinearForm form = function.linear_parts(visited_).front();
    constant_ += weight * form.constant;
    for (const Term& term : form.terms) {
      terms_[{term.attribute, term.site}] += weight * term.weight;
    }
  }

  const Program& program_;
  std::span<const Site> visited_;
  Arena arena_;
  PlainValues plain_;
  std::vector<double> weights_;  ///< By slot: given, and not yet handed down.
  double constant_ = 0;
  std::map<std::pair<Attribute, Site>, double> terms_;
};

}  // namespace

bool is_linear(const Program& program) {
  std::vector<bool> linear;
  linear.reserve(program.instructions.size());
  for (const Instruction& instruction : program.instructions) {
    linear.push_back(is_linear(program, instruction, linear));
  }
  return std::ranges::all_of(program.parts, [&](const AnswerPart& part) {
    return part.sort != Sort::label && linear[part.value];
  });
}

std::vector<LinearForm> linear_forms(const Program& program, std::span<const Site> visited) {
  return Expansion(program, visited).forms();
}

}  // namespace sonde
