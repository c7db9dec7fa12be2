#pragma once

#include <fmt/core.h>

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "support/files.h"
#include "support/studies.h"

namespace sonde::testing {

/// Five sites in a row, three moves, a sensor that errs, and a table of every world. Small enough
/// to solve in an instant, yet what is read changes the best move.
class SmallSurvey {
 public:
  /// One of each objective and specialisation, but `best_share`.
  static constexpr std::array queries{
      "of = 'count(seep and visited)'",
      "of = 'count(seep and visited)', within = [2, inf]",
      "of = 'count(seep and visited)', until = 1.2",
      "of = 'count(seep) > 2', objective = 'probability', top = 1",
      "of = 'count(seep)', objective = 'information'",
      "of = 'count(seep)', objective = 'information', until = 0.3",
  };

  SmallSurvey() {
    folder_.write("sites.csv", "id,x,y\na,0,0\nb,1,0\nc,2,0\nd,3,0\ne,4,0\n");
    std::string worlds = "weight,a,b,c,d,e\n";
    RandomStream random(Key{});
    for (unsigned world = 0; world < 32; ++world) {
      const double size = random.uniform();
      worlds += fmt::format("{},{},{},{},{},{}\n", size * size * size, world & 1U, world >> 1 & 1U,
                            world >> 2 & 1U, world >> 3 & 1U, world >> 4);
    }
    folder_.write("worlds.csv", worlds);
  }

  /// Planner 0 is `exact`, and planner 1 has the given settings.
  [[nodiscard]] Study study(std::string_view query, std::string_view planner, int trials,
                            const std::vector<std::string>& overrides = {}) const {
    return study_of(fmt::format(R"(
      trials = {}
      model = {{kind = "table", worlds = "worlds.csv"}}
      query = {{{}}}
      planner = [{{kind = "exact"}}, {{{}}}]
      [scenario]
      kind = "survey"
      sites = "sites.csv"
      start = "c"
      range = 1
      moves = 3
      sensor = [{{attribute = "seep", flip = 0.1}}])",
                                trials, query, planner),
                    overrides, folder_.path());
  }

 private:
  TemporaryFolder folder_;
};

[[nodiscard]] inline Estimate mean_regret(const std::vector<Trial>& trials) {
  RunningMean mean;
  for (const Trial& trial : trials) {
    mean.add(trial.metrics.at("regret"));
  }
  return mean.estimate();
}

}  // namespace sonde::testing
