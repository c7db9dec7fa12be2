#include "sonde/sim/mission/simulator.h"

#include <gmock/gmock.h>

#include <stdexcept>

#include "sonde/sim/mission/event_queue.h"
#include "support/studies.h"

namespace sonde {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr std::string_view escape = "[scenario]\nkind = 'fire-roads'\nmoves = 4\nspeed = 2\n";

/// Flies to the places listed, and then does what `afterwards` does.
class Scripted final : public Planner {
 public:
  Scripted(std::vector<Place> route, std::function<Decision()> afterwards)
      : route_(std::move(route)), afterwards_(std::move(afterwards)) {}

  Decision decide(const Situation& /*situation*/, Key /*key*/) override {
    return next_ < route_.size() ? Decision{{route_[next_++]}} : afterwards_();
  }

 private:
  std::vector<Place> route_;
  std::function<Decision()> afterwards_;
  std::size_t next_ = 0;
};

class SimulatorTest : public ::testing::Test {
 protected:
  [[nodiscard]] Place place(char id) const {
    return Place{simulator.problem().scenario->places.index(std::string(1, id))};
  }

  [[nodiscard]] Trial fly(
      std::string_view ids, std::uint64_t trial = 0,
      const std::function<Decision()>& afterwards = [] { return Decision{}; }) const {
    std::vector<Place> route;
    for (const char id : ids) {
      route.push_back(place(id));
    }
    return simulator.run([&] { return std::make_unique<Scripted>(route, afterwards); },
                         {.seed = 1, .trial = trial});
  }

  Simulator simulator = testing::study_of(escape).cases.front().simulator;
};

TEST_F(SimulatorTest, RecordsMovesAndReadingsInSimulatedTime) {
  const Trial trial = fly("NOKO");
  EXPECT_EQ(trial.ending, Ending::moves);
  ASSERT_EQ(trial.moves.size(), 4);
  EXPECT_EQ(trial.moves[0].from, place('L'));
  EXPECT_DOUBLE_EQ(trial.moves[1].time_s, (4 + 3) / 2.0);
  ASSERT_EQ(trial.readings.size(), 4);
  EXPECT_EQ(trial.readings[1].step, 2);
  EXPECT_EQ(trial.readings[1].time_s, trial.moves[1].time_s);
  EXPECT_EQ(trial.readings[2].reading.value, trial.readings[3].reading.value);
}

TEST_F(SimulatorTest, AnEscapeScoresOnlyIfEveryRoadOfItWasSeenOpen) {
  int escapes = 0;
  for (std::uint64_t number = 0; number < 50; ++number) {
    const Trial trial = fly("NOP", number);
    const bool open = std::ranges::all_of(
        trial.readings, [](const ReadingRecord& record) { return record.reading.value == 0; });
    EXPECT_EQ(trial.ending, Ending::abandoned);
    EXPECT_EQ(trial.score, open ? 1 : 0);
    EXPECT_EQ(trial.answer, trial.true_answer);
    escapes += open ? 1 : 0;
  }
  EXPECT_GT(escapes, 0);
}

TEST_F(SimulatorTest, EveryRouteMeetsTheSameWorld) {
  for (std::uint64_t number = 0; number < 50; ++number) {
    EXPECT_EQ(fly("NO", number).readings.back().reading.value,
              fly("IKON", number).readings.back().reading.value);
  }
}

TEST_F(SimulatorTest, AnExceptionEndsTheTrialWithItsScoreSoFar) {
  const Trial trial = fly("N", 0, []() -> Decision { throw std::runtime_error("out of ideas"); });
  EXPECT_EQ(trial.ending, Ending::error);
  EXPECT_EQ(trial.error, "out of ideas");
  EXPECT_EQ(trial.moves.size(), 1);
  EXPECT_EQ(trial.score, 0);
}

TEST_F(SimulatorTest, RefusesAMoveOutOfRange) {
  EXPECT_THAT(fly("E").error, HasSubstr("from 'L' to 'E'"));
}

TEST_F(SimulatorTest, AnInterruptionIsNotAFailure) {
  EXPECT_THROW((void)fly("", 0, []() -> Decision { throw Interrupted(); }), Interrupted);
}

TEST(EventQueue, OrdersByTimeAndThenByAdding) {
  EventQueue<std::uint32_t> queue;
  std::uint32_t step = 0;
  for (const double time_s : {2.0, 1.0, 2.0, 0.5, 1.0}) {
    queue.add(time_s, step++);
  }
  std::vector<std::uint32_t> steps;
  while (!queue.empty()) {
    steps.push_back(queue.take_next());
  }
  EXPECT_THAT(steps, ElementsAre(3, 1, 4, 0, 2));
}

}  // namespace
}  // namespace sonde
