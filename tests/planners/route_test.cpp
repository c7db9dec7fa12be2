#include <fmt/format.h>

#include "support/refusal.h"
#include "support/studies.h"

namespace sonde {
namespace {

Study flying(std::string_view route, int moves) {
  return testing::study_of(
      fmt::format("trials = 2\nscenario = {{kind = 'fire-roads', range = 0, moves = {}}}\n"
                  "planner = {{kind = 'route', route = {}}}",
                  moves, route));
}

TEST(RoutePlanner, FollowsItsListUntilThatOrTheMovesEnd) {
  for (const auto& [moves, made, ending] :
       {std::tuple(8, "NMN", Ending::abandoned), std::tuple(2, "NM", Ending::moves)}) {
    const Study study = flying("['N', 'M', 'N']", moves);
    for (const Trial& trial : testing::play(study)) {
      std::string places;
      for (const MoveRecord& move : trial.moves) {
        places += study.cases[0].simulator.problem().scenario->places[index(move.to)];
      }
      EXPECT_EQ(places, made);
      EXPECT_EQ(trial.ending, ending);
    }
  }
}

TEST(RoutePlanner, IsCheckedWhenTheStudyLoads) {
  EXPECT_REFUSED(flying("['N', 'A']", 1), "study.toml:3: move 2 of the route, from 'N' to 'A'");
  EXPECT_REFUSED(flying("['N', 'm']", 8), "did you mean 'M'?");
}

}  // namespace
}  // namespace sonde
