#include <gtest/gtest.h>

#include <set>

#include "sonde/sim/query/evaluator.h"
#include "support/files.h"
#include "support/studies.h"

namespace sonde {
namespace {

/// Thesis Figure 3-2. After a fair coin at `first`, the choice is `steady` or `bold`, each with a
/// coin of its own. The best half of outcomes is 13 and 11, by heads and then `steady`. A planner
/// that kept the share at a half after heads would go to `bold` for its 16.
class RescaledShare : public ::testing::Test {
 protected:
  static Study make() {
    const testing::TemporaryFolder folder;
    folder.write("sites.csv", "id\nfirst\nsteady\nbold\n");
    folder.write("links.csv", "from,to\nship,first\nfirst,steady\nfirst,bold\n");
    folder.write("worlds.csv",
                 "first,steady,bold\n0,0,0\n0,0,1\n0,1,0\n0,1,1\n1,0,0\n1,0,1\n1,1,0\n1,1,1\n");
    return testing::study_of(R"(
      trials = 40
      model = {kind = "table", worlds = "worlds.csv"}
      planner = [{kind = "qdas"}, {kind = "exact"}]
      [scenario]
      kind = "survey"
      sites = "sites.csv"
      links = "links.csv"
      start = "ship"
      moves = 2
      sensor = [{attribute = "heads"}]
      [query]
      of = '''
        if visited["steady"] then (if heads["first"] then 11 else 4) + 2 * heads["steady"]
        else if not visited["bold"] then 0
        else if heads["first"] then 2 + 14 * heads["bold"]
        else 1 + 2 * heads["bold"]'''
      best_share = 0.5)",
                             {}, folder.path());
  }

  const Study study = make();
  const Problem& problem = study.cases[0].simulator.problem();
};

TEST_F(RescaledShare, IsOneAfterHeadsAndZeroAfterTails) {
  const std::vector<Probe> route{{.site = Site{0}}, {.site = Site{1}}};
  Evaluator evaluator(*problem.prior, problem.query, {}, {}, {});
  EXPECT_EQ(evaluator.score(Outlook::now, route), 12);
  EXPECT_EQ(evaluator.share_left(route, std::array{Reading{route[0], 1}}), 1);
  EXPECT_EQ(evaluator.share_left(route, std::array{Reading{route[0], 0}}), 0);
}

TEST_F(RescaledShare, PlannersStayOnCourseAfterHeadsAndGiveUpAfterTails) {
  for (const std::size_t planner : {0, 1}) {
    std::set<Ending> endings;
    for (const Trial& trial : testing::play(study, planner)) {
      ASSERT_EQ(trial.error, "");
      EXPECT_EQ(trial.moves.at(0).expected, 12);
      const bool heads = trial.readings.at(0).reading.value == 1;
      EXPECT_EQ(trial.ending, heads ? Ending::moves : Ending::abandoned);
      EXPECT_EQ(problem.scenario->places[index(trial.moves.back().to)], heads ? "steady" : "first");
      endings.insert(trial.ending);
    }
    EXPECT_EQ(endings.size(), 2);
  }
}

}  // namespace
}  // namespace sonde
