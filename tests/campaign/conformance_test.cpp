#include "sonde/campaign/conformance.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>

#include "sonde/app/built_in.h"

namespace sonde {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;

std::vector<std::string> notes_in_words(std::span<const ConformanceNote> notes) {
  std::vector<std::string> lines;
  for (const auto& [scenario, planner, cause] : notes) {
    lines.push_back(fmt::format("{}/{}: {}", scenario, planner, cause));
  }
  return lines;
}

TEST(Conformance, EveryScenarioRunsWithEveryPlannerThatApplies) {
  const Registry registry = built_in_registry();
  const Conformance found = check_conformance(registry);
  EXPECT_THAT(notes_in_words(found.faults), IsEmpty());
  // Only planners that need a list, a small table or a certain kind of model may refuse.
  for (const ConformanceNote& refusal : found.refusals) {
    EXPECT_THAT(refusal.piece,
                ::testing::AnyOf("route", "exact", "area-search", "pattern-search", "conjugate",
                                 "exploit", "region-index", "cass", "point-sensing", "compressive",
                                 "sigma-optimal", "v-optimal", "d-optimal", "mutual-information",
                                 "uncertainty", "expected-error", "ucb", "sopt"))
        << refusal.cause;
  }
  EXPECT_EQ(found.pairs + found.refusals.size(),
            registry.scenarios.all().size() * registry.planners.all().size());
}

class Unruly final : public Planner {
 public:
  using Choice = std::function<Place(std::span<const Move>)>;

  explicit Unruly(Choice choice) : choice_(std::move(choice)) {}

  Decision decide(const Situation& situation, Key /*key*/) override {
    Arena arena;
    return {.route = {choice_(situation.vehicle.moves(situation.state, arena))}};
  }

  static PlannerKind kind(std::string name, const Choice& choice) {
    return {.name = std::move(name), .make = [=](const Options&, const Problem&) -> PlannerFactory {
              return [=] { return std::make_unique<Unruly>(choice); };
            }};
  }

 private:
  Choice choice_;
};

TEST(Conformance, CatchesBadPlannersAndScenarios) {
  const Registry built_in = built_in_registry();
  Registry registry{.models = built_in.models};
  ScenarioKind survey = built_in.scenarios.find("survey");
  registry.scenarios.add(survey);
  std::atomic<std::size_t> calls = 0;
  registry.planners.add(Unruly::kind("sound", [](auto moves) { return moves.back().to; }));
  registry.planners.add(Unruly::kind("astray", [](auto) { return Place{999}; }));
  registry.planners.add(Unruly::kind(
      "fickle", [&](auto moves) { return (++calls <= 6 ? moves.front() : moves.back()).to; }));
  registry.planners.add({.name = "broken", .make = [](auto&&...) -> PlannerFactory {
                           throw std::logic_error("not an InputError");
                         }});
  registry.planners.add(built_in.planners.find("route"));
  survey.name = "blank";
  survey.starter = "";
  registry.scenarios.add(survey);

  const Conformance found = check_conformance(registry);
  EXPECT_THAT(notes_in_words(found.faults),
              ElementsAre(StartsWith("survey/astray: a mission ends in an error"),
                          "survey/fickle: a mission differs when it is run again",
                          "survey/broken: not an InputError",
                          StartsWith("blank/: its starter loads with no planner")));
  EXPECT_THAT(notes_in_words(found.refusals).front(), HasSubstr("survey/route"));
}

}  // namespace
}  // namespace sonde
