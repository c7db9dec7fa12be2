#include "support/studies.h"

#include <gtest/gtest.h>

#include "sonde/app/built_in.h"

namespace sonde::testing {

Study study_of(std::string_view text, const std::vector<std::string>& overrides,
               const std::filesystem::path& folder) {
  return parse_study(text, "study.toml", folder, built_in_registry(), overrides);
}

std::vector<Trial> play(const Study& study, std::size_t planner) {
  const Case& first = study.cases.front();
  std::vector<Trial> trials;
  for (std::uint64_t trial = 0; trial < study.trials; ++trial) {
    trials.push_back(
        first.simulator.run(first.planners[planner].make, {.seed = study.seed, .trial = trial}));
  }
  return trials;
}

Estimate mean_score(const std::vector<Trial>& trials) {
  RunningMean mean;
  for (const Trial& trial : trials) {
    EXPECT_EQ(trial.error, "");
    mean.add(trial.score.value_or(Estimate::unknown));
  }
  return mean.estimate();
}

}  // namespace sonde::testing
