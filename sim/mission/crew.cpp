#include "sonde/sim/mission/crew.h"

#include <memory>
#include <utility>

namespace sonde {
namespace {

using Roles = std::shared_ptr<const std::vector<PlannerFactory>>;

class Crew final : public Planner {
 public:
  Crew(Roles roles, bool as_given) : roles_(std::move(roles)), as_given_(as_given) {}

  Decision decide(const Situation& situation, Key key) override {
    Decision decision = roles_->at(situation.role)()->decide(situation, key);
    decision.expected.reset();  // It leaves out the other vehicles, later queries and losses.
    return decision;
  }

  [[nodiscard]] bool flown_as_given() const override { return as_given_; }

 private:
  Roles roles_;
  bool as_given_;
};

}  // namespace

PlannerFactory crew_of(std::vector<PlannerFactory> roles) {
  const bool as_given = roles.front()()->flown_as_given();
  return
      [as_given, shared = std::make_shared<const std::vector<PlannerFactory>>(std::move(roles))] {
        return std::make_unique<Crew>(shared, as_given);
      };
}

}  // namespace sonde
