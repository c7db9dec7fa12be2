#include "sea.h"
#include "sonde/app/built_in.h"
#include "support/refusal.h"
#include "support/studies.h"

namespace sonde::testing {
namespace {

/// North for four moves, 30 m from a wall to the east.
Study beside_a_wall(const std::vector<std::string>& overrides) {
  Registry registry = built_in_registry();
  registry.scenarios.add(
      {.name = "sea", .options = sea_options(), .make = [](const Options& options) {
         return roaming(options, channel(-500, 30));
       }});
  return parse_study(R"(
    trials = 200
    scenario = {kind = "sea", moves = 4, sensor = {attribute = "t"}}
    model = {kind = "acygp", attribute = [{name = "t", type = "normal", mean = 0, sd = 1, length = 200}]}
    query = {of = "t['e0n0']", objective = "information"}
    planner = [{kind = "route", route = ["e0n3", "e0n6", "e0n9", "e0n12"]}]
  )",
                     "study.toml", {}, registry, overrides);
}

std::ptrdiff_t failures(const Study& study) {
  const std::vector<Trial> trials = play(study);
  EXPECT_EQ(trials.front().error, "");
  return std::ranges::count(trials, Ending::failure, &Trial::ending);
}

TEST(TrueErrors, CanLoseMoreVehiclesThanWereCharged) {
  EXPECT_EQ(failures(beside_a_wall({})), 0);
  const Study drifting = beside_a_wall({"truth.vehicle.drift=[0.15, 0]"});
  EXPECT_GT(failures(drifting), 70);  // The mean ends on the wall, and the walk is kept.
  EXPECT_LT(failures(drifting), 130);
  EXPECT_THAT(drifting.resolved, ::testing::HasSubstr("0.15"));
}

TEST(TrueErrors, GoWithOtherTrueWorlds) {
  const Study study = beside_a_wall(
      {"trials=3", "truth.vehicle.loss_rate=1e6", "truth.kind=acygp",
       "truth.attribute=[{name = 't', type = 'normal', mean = 0, sd = 2, length = 300}]"});
  EXPECT_EQ(failures(study), 3);
  EXPECT_THAT(study.resolved, ::testing::HasSubstr("300"));
}

TEST(TrueErrors, AreChecked) {
  EXPECT_REFUSED(beside_a_wall({"truth.vehicle.drfit=[1, 0]"}), "'drift'");
  EXPECT_REFUSED(study_of("scenario.kind = 'fire-roads'\ntruth.vehicle.walk = 1"), "has no errors");
}

}  // namespace
}  // namespace sonde::testing
