#include "sonde/analysis/score_curve.h"

#include <gmock/gmock.h>

#include "sonde/store/writer.h"
#include "support/files.h"

namespace sonde {
namespace {

TEST(ScoreCurve, KeepsAShortMissionsLastScoreAndLeavesOutOneWithNone) {
  const testing::TemporaryFolder folder;
  const std::filesystem::path file = folder.path() / "r.h5";
  ResultsWriter writer(file, {.planners = {"a"}}, {});
  for (const Doubles& scores : {Doubles{2}, {100, missing}, {4, 6, 8}}) {
    const MissionId id{.planner = "a", .trial = static_cast<std::int64_t>(writer.missions())};
    std::vector<MoveRow> moves;
    for (const double score : scores) {
      moves.push_back({.mission = id, .score = score});
    }
    writer.append({.trial = {.mission = id,
                             .score = scores.back(),
                             .start_score = 1,
                             .moves = std::ssize(moves)},
                   .moves = moves});
  }
  writer.checkpoint();

  const std::vector<ScoreCurve> curves = score_curves(ResultsReader(file));
  Doubles means;
  for (const Estimate& step : curves.at(0).steps) {
    means.push_back(step.mean);
  }
  EXPECT_THAT(means, ::testing::ElementsAre(1, 3, 4, 5));
}

}  // namespace
}  // namespace sonde
