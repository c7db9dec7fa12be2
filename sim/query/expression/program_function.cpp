#include "sonde/sim/query/expression/program_function.h"

#include <algorithm>
#include <mutex>
#include <utility>
#include <vector>

#include "sonde/sim/query/expression/evaluate.h"
#include "sonde/sim/query/expression/linear.h"
#include "sonde/sim/query/expression/site_sum.h"
#include "sonde/sim/query/expression/trend.h"

namespace sonde {
namespace {

class ProgramFunction final : public QueryFunction {
 public:
  explicit ProgramFunction(Program program)
      : program_(std::move(program)),
        uses_world_(program_.reads_attributes),
        linear_(is_linear(program_)),
        site_sum_(site_sum_of(program_)) {
    for (const AnswerPart& part : program_.parts) {
      if (part.loop) {
        note(program_.loops[*part.loop]);
      }
    }
    for (const auto* steps : {&program_.steps.plain, &program_.steps.per_world}) {
      for (const Slot slot : *steps) {
        if (const Instruction& step = program_[slot]; is_reduction(step.op)) {
          note(program_.loops[step.item]);
        } else if (step.op == Operator::call) {
          note(*program_.calls[step.item].function);
        }
      }
    }
  }

  [[nodiscard]] const AnswerType& type() const override { return program_.type; }
  [[nodiscard]] bool uses_world() const override { return uses_world_; }
  [[nodiscard]] std::span<const Parameter> parameters() const override { return parameters_; }
  [[nodiscard]] bool uses_visited() const override {
    return !heeding_loops_.empty() || !heeding_calls_.empty();
  }

  [[nodiscard]] Answers evaluate(const Bank& bank, std::span<const Site> visited,
                                 Arena& arena) const override {
    return evaluate_program(program_, bank, uses_visited() ? visited : visited.first(0), arena);
  }

  [[nodiscard]] bool heeds_visit(Site site) const override {
    return std::ranges::any_of(heeding_loops_,
                               [=](auto* loop) { return loop->role(site).heeds_visit; }) ||
           std::ranges::any_of(heeding_calls_, [=](auto* call) { return call->heeds_visit(site); });
  }

  [[nodiscard]] bool reveals(Attribute attribute, Site site) const override {
    const auto shows = [&](const SiteLoop& loop) {
      const Instruction& value = program_[loop.value];
      return value.op == Operator::attribute && Attribute{value.item} == attribute &&
             loop.role(site).kept_if_visited;
    };
    return std::ranges::any_of(program_.parts, [&](const AnswerPart& part) {
      const Instruction& value = program_[part.value];
      if (part.loop) {
        return shows(program_.loops[*part.loop]);
      }
      if (value.op == Operator::call) {
        return program_.calls[value.item].function->reveals(attribute, site);
      }
      return value.op == Operator::at && shows(program_.loops[value.item]);
    });
  }

  [[nodiscard]] Trend trend(std::span<const ValueRange> attributes) const override {
    return trend_of(program_, attributes);
  }

  [[nodiscard]] bool linear() const override { return linear_; }
  [[nodiscard]] std::vector<LinearForm> linear_parts(std::span<const Site> visited) const override {
    if (!linear_ || uses_visited()) {
      return linear_ ? linear_forms(program_, visited) : std::vector<LinearForm>{};
    }
    std::call_once(expanded_, [this] { fixed_parts_ = linear_forms(program_, {}); });
    return fixed_parts_;
  }

  [[nodiscard]] const SiteSum* site_sum() const override {
    return site_sum_ ? &*site_sum_ : nullptr;
  }

 private:
  void note(const SiteLoop& loop) {
    if (std::ranges::any_of(loop.roles, &SiteRole::heeds_visit)) {
      heeding_loops_.push_back(&loop);
    }
  }

  void note(const QueryFunction& call) {
    uses_world_ = uses_world_ || call.uses_world();
    parameters_.insert(parameters_.end(), call.parameters().begin(), call.parameters().end());
    if (call.uses_visited()) {
      heeding_calls_.push_back(&call);
    }
  }

  const Program program_;
  bool uses_world_;
  bool linear_;
  std::optional<SiteSum> site_sum_;
  std::vector<Parameter> parameters_;
  std::vector<const SiteLoop*> heeding_loops_;  ///< Those that some visit can change.
  std::vector<const QueryFunction*> heeding_calls_;
  mutable std::once_flag expanded_;
  mutable std::vector<LinearForm> fixed_parts_;  ///< If no visit changes them.
};

}  // namespace

std::shared_ptr<const QueryFunction> function_of(Program program) {
  return std::make_shared<ProgramFunction>(std::move(program));
}

}  // namespace sonde
