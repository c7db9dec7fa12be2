#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>

#include "support/files.h"
#include "support/studies.h"

namespace sonde {
namespace {

class GaussianMissions : public ::testing::Test {
 protected:
  GaussianMissions() {
    std::string sites = "id,x,y,depth\n";
    RandomStream random(Key{});
    for (int site = 0; site < 12; ++site) {
      sites +=
          fmt::format("s{},{},{},{}\n", site, 8 * random.uniform(), 8 * random.uniform(), site);
    }
    folder.write("sites.csv", sites);
  }

  /// Three moves, with temperatures in `unit`. Only the model has seeps if `sensors` lacks them.
  [[nodiscard]] std::vector<Trial> play(std::string_view query, std::string_view planner,
                                        std::string_view sensors, double unit = 1) const {
    const std::string text = fmt::format(R"(
      trials = 3
      scenario = {{kind = "survey", sites = "sites.csv", moves = 3, sensor = [{}]}}
      query = {{{}}}
      planner = [{{{}}}]
      [model]
      kind = "acygp"
      attribute = [{{name = "t", type = "normal", mean = {}, sd = {}, length = 2}},
                   {{name = "seep", type = "binary", mean = 0, sd = 2, length = 3}}])",
                                         sensors, query, planner, 15 * unit, 2 * unit);
    return testing::play(testing::study_of(text, {}, folder.path()));
  }

  testing::TemporaryFolder folder;
};

TEST_F(GaussianMissions, EveryPlannerTakesEveryQuery) {
  for (const char* query :
       {"of = 't'",
        "of = 'seep'",
        "of = '(t, seep)'",
        "of = 't where depth > 4'",
        "of = 't where not visited', objective = 'information'",
        "of = 'mean(t)', until = 0.5",
        "of = 'mean(t)', best_share = 0.5",
        "of = 'mean(t where visited)', objective = 'probability'",
        "of = 'mean(t where not visited)', objective = 'probability', top = 0.5",
        "of = 'sum(t where visited)', best_share = 0.5",
        "of = 'count(visited)'",
        "of = 'max(t)', best_share = 0.5",
        "of = 'max(t)', objective = 'probability', top = 1",
        "of = 'max(t where visited)', objective = 'information'",
        "of = 'max(t where visited)', within = [17, inf]",
        "of = '(min(t), max(t))', objective = 'probability'",
        "of = 'min(count(t > 16), 3)', objective = 'value', top = 2",
        "of = 'argmax(t)', objective = 'probability', top = 1",
        "of = 'count(seep where visited)', until = 2",
        "of = 'max(t where seep)'"}) {
    for (const char* sensors :
         {"{attribute = 't'}", "{attribute = 'seep'}",
          "{attribute = 't', noise = 0.5}, {attribute = 'seep', flip = 0.1}"}) {
      for (const char* planner :
           {"kind = 'adaptive', rollouts = 8, worlds = 64",
            "kind = 'qdas', rollouts = 8, worlds = 200, outcomes = 5",
            "kind = 'qdas', rollouts = 8, worlds = 30, outcomes = 5, samples = 5",
            "kind = 'pomcp', rollouts = 8, worlds = 30", "kind = 'info-max', rollouts = 8",
            "kind = 'greedy', worlds = 2, outcomes = 2"}) {
        for (const Trial& trial : play(query, planner, sensors)) {
          EXPECT_TRUE(trial.ending != Ending::error && std::isfinite(trial.score.value_or(NAN)))
              << query << "; " << sensors << "; " << planner << "; " << trial.error;
        }
      }
    }
  }
}

TEST_F(GaussianMissions, UnitsChangeNoDecision) {
  const auto routes = [&](std::string_view of, std::string_view objective, double reading_unit,
                          double answer_unit) {
    std::vector<Site> sites;
    for (const Trial& trial :
         play(fmt::format("of = '{} * {}', objective = '{}'", answer_unit, of, objective),
              "kind = 'qdas', rollouts = 60",
              fmt::format("{{attribute = 't', noise = {}}}", reading_unit / 2), reading_unit)) {
      for (const auto& taken : trial.readings) {
        sites.push_back(taken.reading.probe.site);
      }
    }
    return sites;
  };
  for (const char* of : {"mean(t)", "max(t)"}) {
    for (const char* objective : {"information", "probability"}) {
      const std::vector<Site> plain = routes(of, objective, 1, 1);
      EXPECT_EQ(plain.size(), 9);
      EXPECT_EQ(routes(of, objective, 1000, 1), plain) << of << ", " << objective;
      EXPECT_EQ(routes(of, objective, 1, 0.001), plain) << of << ", " << objective;
    }
  }
}

}  // namespace
}  // namespace sonde
