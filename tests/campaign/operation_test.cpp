#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

#include "support/files.h"
#include "support/refusal.h"
#include "support/studies.h"

namespace sonde {
namespace {

using testing::mean_score;
using testing::play;

/// A square of independent seeps, each with a chance of one half, a unit apart.
class SeepGrid {
 public:
  SeepGrid() {
    std::string sites = "id,x,y,east\n";
    for (int site = 0; site < 16; ++site) {
      sites += fmt::format("s{},{},{},{}\n", site, site % 4, site / 4, site % 4);
    }
    folder_.write("sites.csv", sites);
  }

  [[nodiscard]] Study study(std::string_view more,
                            const std::vector<std::string>& overrides = {}) const {
    constexpr std::string_view text = R"toml(
      trials = 40
      query = {of = "count(seep and visited)"}
      planner = [{kind = "adaptive", rollouts = 100}]
      model.kind = "acygp"
      model.attribute = [{name = "seep", type = "binary", mean = 0, sd = 1, length = 0.01}]
      scenario = {kind = "survey", sites = "sites.csv", start = "s0", range = 1.5, moves = 4, sensor = [{attribute = "seep"}]}
    )toml";
    return testing::study_of(fmt::format("{}{}", text, more), overrides, folder_.path());
  }

  /// Random one-way links, whose costs have nothing to do with one another.
  void write_links(std::uint64_t seed, double risk = 0) const {
    RandomStream random(Key{.low = seed});
    std::string links = "from,to,duration,energy,risk\n";
    for (int from = 0; from < 6; ++from) {
      for (int to = 0; to < 6; ++to) {
        if (from != to && (from == 0 || (from == 1 && to == 0) || random.uniform() < 0.6)) {
          links += fmt::format("s{},s{},{},{},{}\n", from, to, 1 + random.below(5),
                               1 + random.below(5), risk * random.uniform());
        }
      }
    }
    folder_.write("links.csv", links);
  }

  [[nodiscard]] std::string linked(int moves) const {
    return fmt::format(
        R"(scenario={{kind = "survey", sites = "{0}/sites.csv", links = "{0}/links.csv",)"
        R"(start = "s0", moves = {1}, sensor = [{{attribute = "seep"}}]}})",
        folder_.path().string(), moves);
  }

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_.path(); }

 private:
  testing::TemporaryFolder folder_;
};

std::set<Place> places_reached(const Trial& trial) {
  std::set<Place> places;
  for (const MoveRecord& move : trial.moves) {
    places.insert(move.to);
  }
  return places;
}

/// Calls `end` with the last state of every route that the vehicle allows.
void every_route(const Vehicle& vehicle, const VehicleState& state,
                 const std::function<void(const VehicleState&, bool stuck)>& end) {
  Arena arena;
  const std::span<const Move> moves = vehicle.moves(state, arena);
  end(state, moves.empty());
  for (const Move& move : moves) {
    every_route(vehicle, state.after(move), end);
  }
}

TEST(Ration, AllowsExactlyTheRoutesThatEndAtBaseWithinOneBudget) {
  const SeepGrid grid;
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    grid.write_links(seed);
    const Study study = grid.study("mission = {time = 11, return = true}", {grid.linked(11)});
    const Scenario& scenario = *study.cases[0].simulator.problem().scenario;
    int allowed = 0;
    every_route(*scenario.vehicle, scenario.start, [&](const VehicleState& state, bool stuck) {
      EXPECT_LE(state.time_s, 11);
      EXPECT_TRUE(!stuck || state.place == scenario.start.place);
      allowed += state.place == scenario.start.place ? 1 : 0;
    });
    const Study open = grid.study("mission = {time = 11}", {grid.linked(11)});
    int possible = 0;
    every_route(*open.cases[0].simulator.problem().scenario->vehicle, scenario.start,
                [&](const VehicleState& state, bool /*stuck*/) {
                  possible += state.place == scenario.start.place ? 1 : 0;
                });
    EXPECT_EQ(allowed, possible) << seed;
  }
}

TEST(Ration, StrandsNoRouteUnderSeveralBudgets) {
  const SeepGrid grid;
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    grid.write_links(seed);
    const Study study = grid.study("mission = {time = 13, energy = 12, distance = 9, base = 's2'}",
                                   {grid.linked(5)});
    const Scenario& scenario = *study.cases[0].simulator.problem().scenario;
    every_route(*scenario.vehicle, scenario.start, [&](const VehicleState& state, bool stuck) {
      EXPECT_TRUE(state.time_s <= 13 && state.energy_j <= 12 && state.distance_m <= 9.000001);
      EXPECT_TRUE(!stuck || state.place == Place{2});
    });
  }
}

TEST(Ration, AdaptiveReadsAsManySitesAsTheDistanceAllows) {
  // The best loop of length 4 reads four sites, the start last.
  for (const Trial& trial :
       play(SeepGrid().study("mission = {distance = 4, return = true}",
                             {"scenario.moves=6", "trials=5", "planner.rollouts=1000"}))) {
    EXPECT_EQ(places_reached(trial).size(), 4);
    EXPECT_EQ(trial.moves.back().to, Place{0});
  }
}

TEST(Ration, AVehicleGoesHomeOnceTheQueryIsSettled) {
  int settled_early = 0;
  for (const Trial& trial :
       play(SeepGrid().study("mission = {return = true}", {"query.until=1", "scenario.moves=8"}))) {
    EXPECT_EQ(trial.moves.back().to, Place{0});
    if (trial.ending == Ending::threshold) {
      EXPECT_EQ(trial.score, 1);
      EXPECT_EQ(trial.cost, trial.readings.back().step);
      settled_early += *trial.cost < static_cast<double>(trial.moves.size()) ? 1 : 0;
    }
  }
  EXPECT_GT(settled_early, 20);
}

TEST(Link, LateReadingsAreAwaitedAndCountInTheEnd) {
  const Study study = SeepGrid().study("mission = {delay = 1.5}");
  std::size_t most_awaited = 0;
  class Spy final : public Planner {
   public:
    explicit Spy(std::size_t& most) : most_(most) {}
    Decision decide(const Situation& situation, Key /*key*/) override {
      const std::size_t made = 4 - situation.state.moves_left;
      EXPECT_EQ(situation.readings.size(), made < 2 ? 0 : made - 2);
      EXPECT_EQ(situation.readings.size() + situation.awaited.size(), made);
      most_ = std::max(most_, situation.awaited.size());
      return {.route = {std::array{Place{1}, Place{2}, Place{3}, Place{7}}.at(made)}};
    }

   private:
    std::size_t& most_;
  };
  const Trial trial =
      study.cases[0].simulator.run([&] { return std::make_unique<Spy>(most_awaited); }, {});
  EXPECT_EQ(most_awaited, 2);
  double seeps = 0;
  for (const ReadingRecord& record : trial.readings) {
    EXPECT_EQ(record.time_s, record.step + 1.5);
    seeps += *record.reading.value;
  }
  EXPECT_EQ(trial.readings.size(), 4);
  EXPECT_EQ(trial.score, seeps);

  for (const Trial& planned : play(SeepGrid().study("mission = {delay = 100}", {"trials=5"}))) {
    EXPECT_EQ(places_reached(planned).size(), 4);
  }
}

TEST(Link, LosesItsShareOfReadingsAndASiteMayBeTriedAgain) {
  RunningMean lost;
  int tried_again = 0;
  for (const Trial& trial : play(SeepGrid().study("mission = {loss = 0.3}", {"trials=150"}))) {
    std::set<Site> missed;
    double seeps = 0;
    for (const auto& [step, vehicle, time_s, reading] : trial.readings) {
      lost.add(reading.value ? 0 : 1);
      seeps += reading.value.value_or(0);
      tried_again += reading.value && missed.contains(reading.probe.site) ? 1 : 0;
      if (!reading.value) {
        missed.insert(reading.probe.site);
      }
    }
    EXPECT_EQ(trial.score, seeps);
  }
  EXPECT_NEAR(lost.estimate().mean, 0.3, 4 * lost.estimate().se);
  EXPECT_GT(tried_again, 0);
}

TEST(NextQuery, TurnsTheVehicleAndScoresTheMission) {
  for (const char* when : {"after_moves = 2", "after_time = 1.9"}) {
    const Study study = SeepGrid().study(
        fmt::format("next_query = [{{of = 'count(visited and east == 0)', {}}}]", when),
        {"query.of=sum(east where visited)", "scenario.moves=5", "trials=2"});
    EXPECT_EQ(study.cases[0].aim.of, "count(visited and east == 0)");
    for (const Trial& trial : play(study)) {
      EXPECT_EQ(index(trial.moves[1].to) % 4, 2);
      EXPECT_EQ(trial.moves[1].score, 0);
      EXPECT_EQ(trial.score, 2);
    }
  }
}

TEST(Fleet, EachDecidesAsItArrivesAndReadsWithItsOwnSensors) {
  const Study study = SeepGrid().study(
      R"(vehicle = [{speed = 1, moves = 2},
                    {speed = 3, start = "s15", sensor = [{attribute = "seep", flip = 0.2}]}])",
      {"scenario.range=1", "trials=3"});
  for (const Trial& trial : play(study)) {
    ASSERT_EQ(trial.moves.size(), 6);
    EXPECT_TRUE(std::ranges::is_sorted(trial.moves, {}, &MoveRecord::time_s));
    EXPECT_EQ(std::ranges::find(trial.moves, 1, &MoveRecord::vehicle)->from, Place{15});
    for (const MoveRecord& move : trial.moves) {
      EXPECT_DOUBLE_EQ(move.time_s, move.distance_m / (move.vehicle == 0 ? 1 : 3));
    }
    for (const ReadingRecord& record : trial.readings) {
      EXPECT_EQ(record.vehicle, trial.moves[record.step - 1].vehicle);
      EXPECT_EQ(record.reading.probe.noise.flip, record.vehicle == 0 ? 0 : 0.2);
    }
  }
  const SeepGrid grid;
  const std::string fleet = "vehicle = [{name = 'a'}, {name = 'b', distance = 2}]";
  const std::string resolved = grid.study(fleet, {"vehicle.b.speed=2"}).resolved;
  EXPECT_EQ(testing::study_of(resolved, {}, grid.folder()).resolved, resolved);
}

TEST(Fleet, TwoThatCoordinateBeatTwoThatIgnoreEachOther) {
  const SeepGrid grid;
  const auto trials_sharing = [&](std::string_view what) {
    return play(grid.study(fmt::format("vehicle = [{{}}, {{}}]\nmission = {{share = '{}'}}", what),
                           {"trials=60", "scenario.moves=3"}));
  };
  const std::vector<Trial> together = trials_sharing("plans");
  const std::vector<Trial> apart = trials_sharing("nothing");
  RunningMean gain;
  for (std::size_t trial = 0; trial < together.size(); ++trial) {
    EXPECT_EQ(places_reached(together[trial]).size(), 6);
    gain.add(*together[trial].score - *apart[trial].score);
  }
  EXPECT_NEAR(mean_score(together).mean, 3, 4 * mean_score(together).se);
  EXPECT_GT(gain.estimate().mean, 3 * gain.estimate().se);
}

TEST(Fleet, KeepsOneRiskBoundAndGoesOnAfterALoss) {
  const SeepGrid grid;
  grid.write_links(1, 0.1);
  const Study study = grid.study("vehicle = [{}, {}]\nrisk = {bound = 0.3}",
                                 {grid.linked(3), "planner={kind = 'random'}", "trials=400"});
  RunningMean surplus;
  int went_on = 0;
  for (const Trial& trial : play(study)) {
    EXPECT_LE(trial.risk(), 0.3);
    const auto losses = std::ranges::count(trial.moves, true, &MoveRecord::failed);
    EXPECT_EQ(trial.ending == Ending::failure, losses > 0);
    surplus.add(static_cast<double>(losses) - trial.risk());
    went_on += losses > 0 && !trial.moves.back().failed ? 1 : 0;
  }
  EXPECT_NEAR(surplus.estimate().mean, 0, 4 * surplus.estimate().se);
  EXPECT_GT(went_on, 0);
}

TEST(Fleet, AVehiclesOwnReturnReplacesTheMissionsBase) {
  const SeepGrid grid;
  const Study study = grid.study("mission = {base = 's2'}\nvehicle = [{}, {return = true}]",
                                 {"planner={kind = 'random'}", "trials=5"});
  for (const Trial& trial : play(study)) {
    std::vector<std::size_t> ends(2);
    for (const MoveRecord& move : trial.moves) {
      ends[move.vehicle] = index(move.to);
    }
    EXPECT_THAT(ends, ::testing::ElementsAre(2, 0));
  }
}

TEST(Operation, RefusesWhatItCannotKeep) {
  const SeepGrid grid;
  EXPECT_REFUSED(grid.study("mission = {time = 0.5}", {"scenario.dwell=1"}),
                 "no first move fits within 4 moves, time = 0.5");
  EXPECT_REFUSED(grid.study("mission = {return = true}", {"scenario.start=ship"}),
                 "leaves a way to 'ship'");
  EXPECT_REFUSED(grid.study("mission = {base = 's99'}"), "'s99'");
  EXPECT_REFUSED(grid.study("vehicle = [{sped = 2}]"), "'speed'");
  EXPECT_REFUSED(grid.study("next_query = [{of = 'any(seep)'}]"), "say when the query changes");
  EXPECT_REFUSED(grid.study("next_query = [{of = 'any(seep)', after_moves = 4}]"),
                 "under the mission's 4 moves");
  EXPECT_REFUSED(
      grid.study("mission = {time = 3}\nnext_query = [{of = 'any(seep)', after_time = 3}]"),
      "under the 3 seconds");
  EXPECT_REFUSED(grid.study("next_query = [{of = 'any(seep)', after_time = 60}]"), "seconds that");
  EXPECT_REFUSED(grid.study("vehicle = [{name = 'a'}, {name = 'a'}]"), "two vehicles are named");
  EXPECT_REFUSED(grid.study("mission = {loss = 0.1}", {"query.best_share=0.5"}),
                 "needs one vehicle");
  EXPECT_REFUSED(grid.study("mission = {delay = 1}\nrisk = {bound = '0.1 * reward'}"),
                 "use a constant bound");
  EXPECT_REFUSED(grid.study("vehicle = [{}, {}]", {"planner={kind = 'exact'}"}),
                 "needs one vehicle");
}

}  // namespace
}  // namespace sonde
