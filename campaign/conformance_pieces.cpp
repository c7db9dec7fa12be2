#include "sonde/campaign/conformance_pieces.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace sonde {
namespace {

constexpr std::size_t checked_worlds = 70;  // More than one word of bits, and not a whole number.

std::vector<double> values_at(const Bank& bank, const Probe& probe) {
  const bool whole = bank.type(probe.attribute) == ValueType::binary
                         ? bank.bits(probe.attribute, probe.site).size() >= words_for(bank.size())
                         : bank.reals(probe.attribute, probe.site).size() >= bank.size();
  demand(bank.size() == checked_worlds && whole, "it draws another number of worlds than asked");
  std::vector<double> values;
  for (std::size_t world = 0; world < bank.size(); ++world) {
    values.push_back(bank.value(probe, world));
    demand(std::isfinite(values.back()), "a world has a value that is not finite");
  }
  return values;
}

std::vector<double> part_values(const Column& column, const AnswerType& type) {
  using enum AnswerType::Kind;
  constexpr std::string_view too_few = "an answer lacks a value for some worlds";
  std::vector<double> values;
  AnswerType::Kind kind = boolean;
  if (const auto* bits = std::get_if<Bits>(&column)) {
    demand(bits->size() >= words_for(checked_worlds), too_few);
    for (std::size_t world = 0; world < checked_worlds; ++world) {
      values.push_back(bit(*bits, world) ? 1 : 0);
    }
  } else if (const auto* reals = std::get_if<Reals>(&column)) {
    kind = number;
    values.assign(reals->begin(), reals->end());
  } else {
    kind = label;
    values.assign(std::get<Labels>(column).begin(), std::get<Labels>(column).end());
  }
  demand(values.size() >= checked_worlds, too_few);
  demand(type.kind == kind || type.kind == tuple, "an answer is not of the type that it declares");
  values.resize(checked_worlds);
  for (const double value : values) {
    demand(!std::isnan(value), "an answer is NaN");
    demand(kind != label || (value >= 0 && value < static_cast<double>(type.labels.size())),
           "an answer is none of its labels");
  }
  return values;
}

std::vector<std::vector<double>> answer_values(const QueryFunction& function, const Bank& bank,
                                               std::span<const Site> visited) {
  Arena arena;
  std::vector<std::vector<double>> parts;
  for (const Column& column : function.evaluate(bank, visited, arena)) {
    parts.push_back(part_values(column, function.type()));
  }
  demand(parts.size() == 1 || function.type().kind == AnswerType::Kind::tuple,
         "an answer that is not a tuple must have one part");
  return parts;
}

/// Tries sites, then places, then attributes for its arguments.
std::shared_ptr<const QueryFunction> bind_to_any_ids(const FunctionKind& kind,
                                                     const Problem& problem,
                                                     std::span<const Site> known) {
  const Domain& domain = *problem.prior->domain();
  std::string refusal;
  for (const Names* ids : {&domain.sites, &problem.scenario->places, &domain.attributes}) {
    FunctionCall call{.known = known, .where = {kind.name}};
    for (std::size_t at = 0; at < kind.parameters.size(); ++at) {
      call.arguments.push_back(ids->all()[at % ids->size()]);
    }
    try {
      return kind.make(call, domain);
    } catch (const InputError& error) {
      refusal = refusal.empty() ? error.what() : refusal;
    }
  }
  throw InputError(refusal);
}

}  // namespace

void demand(bool holds, std::string_view otherwise) {
  if (!holds) {
    throw std::runtime_error(std::string(otherwise));
  }
}

void check_belief(const Belief& prior, std::span<const Reading> readings) {
  const std::shared_ptr<const Belief> belief = prior.given(readings);
  const std::unique_ptr<Bank> bank = belief->draw(checked_worlds, Key(1));
  const std::unique_ptr<Bank> again = belief->draw(checked_worlds, Key(1));
  for (const auto& [probe, value] : readings) {
    const std::vector<double> values = values_at(*bank, probe);
    demand(values == values_at(*again, probe), "one key draws different worlds");
    if (value && probe.noise.exact()) {
      const auto agrees = [read = *value](double drawn) {
        return std::abs(drawn - read) <= 1e-2 * (1 + std::abs(read));
      };
      demand(std::ranges::all_of(values, agrees), "a world contradicts a reading without noise");
    }
  }
}

void check_function(const FunctionKind& kind, const Problem& problem) {
  const std::vector<Site> known = known_sites(*problem.prior);
  const std::shared_ptr<const QueryFunction> function = bind_to_any_ids(kind, problem, known);
  demand(function != nullptr, "`make` returns null");
  const std::unique_ptr<Bank> bank = problem.prior->draw(checked_worlds, Key(1));
  const std::unique_ptr<Bank> other = problem.prior->draw(checked_worlds, Key(2));
  std::vector<Site> visited;
  for (std::uint32_t site = 0; site < problem.prior->domain()->sites.size(); site += 2) {
    visited.push_back(Site{site});
  }
  const auto answers = answer_values(*function, *bank, visited);
  demand(answers == answer_values(*function, *bank, visited), "an answer differs when asked again");
  demand(answers == answer_values(*function, *bank, {}) || function->uses_visited(),
         "an answer depends on the sites visited, though uses_visited() is false");
  demand(answers == answer_values(*function, *other, visited) || function->uses_world(),
         "an answer depends on the world, though uses_world() is false");
}

}  // namespace sonde
