#include "sonde/campaign/schedule.h"

#include <gmock/gmock.h>

#include <numeric>
#include <sstream>
#include <thread>

#include "sonde/campaign/progress.h"
#include "sonde/core/error.h"

namespace sonde {
namespace {

/// Work whose missions score their own number.
class Scheduling : public ::testing::Test {
 protected:
  static Trial numbered(std::uint64_t mission) { return {.score = static_cast<double>(mission)}; }

  static void wait_until(const std::function<bool()>& done) {
    while (!done()) {
      std::this_thread::yield();
    }
  }

  void expect_delivered(double first, std::size_t count) const {
    std::vector<double> wanted(count);
    std::iota(wanted.begin(), wanted.end(), first);
    EXPECT_EQ(delivered, wanted);
  }

  std::vector<double> delivered;
  Work work{.end = 50000,
            .play = [](std::uint64_t mission, auto&) { return numbered(mission); },
            .deliver = [this](auto, const Trial& trial) { delivered.push_back(*trial.score); },
            .tick = [] {}};
};

TEST_F(Scheduling, DeliversEachMissionOnceAndInOrder) {
  work.first = 37;
  for (const std::size_t threads : {0, 1, 2, 7}) {
    delivered.clear();
    run_in_order(work, threads, nullptr);
    expect_delivered(37, work.end - 37);
  }
}

TEST_F(Scheduling, GoesOnPastASlowMission) {
  std::atomic<int> overtakers = 0;
  work.play = [&](std::uint64_t mission, auto&) {
    if (mission == 0) {
      wait_until([&] { return overtakers > 4000; });
    }
    ++overtakers;
    return numbered(mission);
  };
  run_in_order(work, 2, nullptr);
  expect_delivered(0, work.end);
}

TEST_F(Scheduling, DeliversWhatPrecedesAnEndlessMissionAndStopsIt) {
  std::atomic<bool> interrupt = false;
  work.play = [&](std::uint64_t mission, const std::atomic<bool>& stop) {
    if (mission == 61) {
      wait_until([&] { return stop.load(); });
      throw Interrupted();
    }
    return numbered(mission);
  };
  work.tick = [&] { interrupt = delivered.size() == 61; };
  for (const std::size_t threads : {1, 2}) {
    delivered.clear();
    interrupt = false;
    run_in_order(work, threads, &interrupt);
    expect_delivered(0, 61);
  }
}

TEST_F(Scheduling, HoldsBackLongMissionsForASlowWriter) {
  constexpr std::int64_t moves = 10'000;
  std::atomic<std::int64_t> waiting = 0;
  std::int64_t most_waiting = 0;
  work.end = 400;
  work.play = [&](std::uint64_t mission, auto&) {
    Trial trial = numbered(mission);
    trial.moves.resize(moves);
    waiting += moves;
    return trial;
  };
  work.deliver = [&, record = work.deliver](std::uint64_t mission, const Trial& trial) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    most_waiting = std::max(most_waiting, waiting.fetch_sub(moves));
    record(mission, trial);
  };
  run_in_order(work, 8, nullptr);
  expect_delivered(0, work.end);
  EXPECT_LE(most_waiting, 500'000 + 8 * moves);
}

TEST_F(Scheduling, StartsNoMissionAfterAnInterruptAndDeliversAllBeforeIt) {
  std::atomic<bool> interrupt = false;
  work.play = [&](std::uint64_t mission, auto&) {
    interrupt = interrupt || mission == 61;
    return numbered(mission);
  };
  run_in_order(work, 1, &interrupt);
  expect_delivered(0, 62);
}

TEST_F(Scheduling, DeliversNothingAfterAFailure) {
  int attempts = 0;
  work.deliver = [&](std::uint64_t mission, const Trial&) {
    ++attempts;
    if (mission == 500) {
      throw std::runtime_error("disk full");
    }
  };
  EXPECT_THAT([&] { run_in_order(work, 2, nullptr); },
              ::testing::ThrowsMessage<std::runtime_error>("disk full"));
  EXPECT_EQ(attempts, 501);
}

TEST(ProgressDisplay, ForecastsFromThisRunAloneAndKeepsLogsShort) {
  std::ostringstream log;
  ProgressDisplay display(log, ProgressDisplay::Style::lines);
  display.show({.missions = 1000, .done = 501, .resumed = 500, .elapsed_s = 1});
  display.show({.missions = 1000, .done = 600, .resumed = 500, .elapsed_s = 50});
  display.show({.missions = 1000, .done = 602, .resumed = 500, .elapsed_s = 51});
  EXPECT_EQ(log.str(), "60% of 1000 missions, 3 min 20 s left\n");
}

TEST(ProgressDisplay, ErasesItsBar) {
  std::ostringstream terminal;
  ProgressDisplay(terminal, ProgressDisplay::Style::bar)
      .show({.missions = 4, .done = 1, .elapsed_s = 2500});
  EXPECT_EQ(terminal.str(),
            "\r\x1b[K[#####...............] 25% of 4 missions, 2 h 05 min left\r\x1b[K");
}

}  // namespace
}  // namespace sonde
