#include "sonde/live/adviser.h"

#include <gmock/gmock.h>

#include <latch>

#include "sonde/app/built_in.h"
#include "sonde/sim/mission/budget.h"
#include "support/small_survey.h"

namespace sonde {
namespace {

/// Heeds neither the clock nor an interruption. Once let go, it looks at what it was given.
class StuckPlanner final : public Planner {
 public:
  explicit StuckPlanner(std::latch& gate) : gate_(gate) {}

  Decision decide(const Situation& situation, Key key) override {
    gate_.wait();
    Arena arena;
    EXPECT_NE(situation.belief.draw(1, key), nullptr);
    return {.route = {situation.vehicle.moves(situation.state, arena).front().to}};
  }

 private:
  std::latch& gate_;
};

/// Searches for as long as it may.
class TirelessPlanner final : public Planner {
 public:
  Decision decide(const Situation& situation, Key /*key*/) override {
    for (Budget budget({}, situation.interrupt); budget.spend();) {
    }
    return {.route = {situation.state.place}};
  }
};

Study small_study() {
  return testing::SmallSurvey().study(testing::SmallSurvey::queries[3], "kind = 'qdas'", 1);
}

TEST(Adviser, GivesLegalMovesWhileThePlannerIsStuck) {
  std::latch gate(1);
  int made = 0;
  Study study = small_study();
  study.cases[0].planners[0].make = [&] {
    ++made;
    return std::make_unique<StuckPlanner>(gate);
  };
  const Registry registry = built_in_registry();
  {
    Adviser adviser(LiveMission(study), registry, 0.05);
    for (int step = 0; step < 3; ++step) {
      const Advice advice = adviser.advise(Moment::clock::now(), {}, {});
      EXPECT_THAT(advice.decided_by, ::testing::AnyOf("quick", "safest"));
      EXPECT_TRUE(advice.cut_short());
      EXPECT_THAT(advice.warnings, ::testing::IsEmpty());  // A move not on offer would leave one.
      adviser.mission().move(advice.next.value_or(""));
      adviser.mission().read("", "", 1.0);
    }
    gate.count_down();
  }
  EXPECT_LE(made, 2);  // One to look at, and one search: no other starts while that is running.
}

TEST(Adviser, HasAMoveWhenNoTimeIsLeft) {
  Study study = small_study();
  study.cases[0].planners[0].make = [] { return std::make_unique<TirelessPlanner>(); };
  const Registry registry = built_in_registry();
  Adviser adviser(LiveMission(study), registry, 1);
  const Advice advice = adviser.advise(Moment::clock::now() - std::chrono::hours(1), {}, {});
  EXPECT_THAT(advice.next, ::testing::Optional(::testing::AnyOf("b", "c", "d")));
  EXPECT_TRUE(advice.cut_short());
}

TEST(Adviser, WithTimeToSpareGivesTheUsualAdvice) {
  const Study study = small_study();
  const Registry registry = built_in_registry();
  LiveMission mission(study, {.planner = "qdas"});
  mission.move("b");
  mission.read("b", "seep", 0.0);
  Advice advice = Adviser(mission, registry, 1e6).advise(Moment::clock::now(), {}, {});
  EXPECT_EQ(std::exchange(advice.decided_by, ""), "planner");
  EXPECT_EQ(advice_json(advice), advice_json(mission.advise({}, 0)));
}

TEST(Hurry, EndsBudgetsWhileItLives) {
  const Effort day{.seconds = 86'400};
  {
    const Hurry hurry(Moment::clock::now());
    EXPECT_TRUE(Budget({}, nullptr).overdue());
    EXPECT_TRUE(Budget(day, nullptr).part(0.5).overdue());
  }
  EXPECT_FALSE(Budget(day, nullptr).overdue());
}

}  // namespace
}  // namespace sonde
