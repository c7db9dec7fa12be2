#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <set>

#include "support/files.h"

#include "support/studies.h"

namespace sonde {
namespace {

/// A survey of sites a0 to f5: the letter counts east and the digit north, a metre apart.
class Lawn {
 public:
  Lawn() {
    std::string sites = "id,x,y\n";
    for (int at = 0; at < 36; ++at) {
      sites += fmt::format("{},{},{}\n", id(at % 6, at / 6), at % 6, at / 6);
    }
    folder_.write("sites.csv", sites);
  }

  /// Links between neighbours. Those into the `hazards` lose the vehicle with this chance.
  void link(const std::set<std::string>& hazards, double risk) const {
    std::string links = "from,to,risk\n";
    for (int from = 0; from < 36; ++from) {
      for (int to = 0; to < 36; ++to) {
        if (std::abs(from % 6 - to % 6) + std::abs(from / 6 - to / 6) == 1) {
          const std::string end = id(to % 6, to / 6);
          links += fmt::format("{},{},{}\n", id(from % 6, from / 6), end,
                               hazards.contains(end) ? risk : 0);
        }
      }
    }
    folder_.write("links.csv", links);
  }

  [[nodiscard]] Study study(std::string_view scenario, std::string_view planner = "",
                            std::string_view more = "") const {
    return testing::study_of(fmt::format("trials = 1\nmodel = {{kind = 'acygp', attribute = {{name "
                                         "= 't', mean = 0, sd = 1, length = 2}}}}\n"
                                         "scenario = {{kind = 'survey', sites = 'sites.csv', {}, "
                                         "sensor = {{attribute = 't', noise = 1}}}}\n{}\n"
                                         "[[planner]]\nkind = 'lawnmower'\n{}",
                                         scenario, more, planner),
                             {}, folder_.path());
  }

 private:
  static std::string id(int x, int y) { return fmt::format("{:c}{}", 'a' + x, y); }

  testing::TemporaryFolder folder_;
};

std::string mown(const Study& study) {
  const Trial trial = testing::play(study).front();
  std::vector<std::string> ids;
  ids.reserve(trial.moves.size());
  for (const MoveRecord& move : trial.moves) {
    ids.push_back(study.cases[0].simulator.problem().scenario->places[index(move.to)]);
  }
  return fmt::format("{}{}", fmt::join(ids, " "), trial.error);
}

TEST(Lawnmower, SpreadsFreeMovesEvenly) {
  EXPECT_EQ(mown(Lawn().study("moves = 4")), "b1 e1 e4 b4");
}

TEST(Lawnmower, KeepsToItsSpacingAndHeading) {
  const Lawn lawn;
  EXPECT_EQ(mown(lawn.study("moves = 13, range = 1.5, start = 'a0'", "spacing = 3\nheading = 90")),
            "a1 b1 c1 d1 e1 f1 f2 f3 f4 e4 d4 c4 b4");
  EXPECT_EQ(mown(lawn.study("moves = 14, range = 1, start = 'f5'", "spacing = 3\nheading = 0")),
            "e5 e4 e3 e2 e1 e0 d0 c0 b0 b1 b2 b3 b4 b5");
}

TEST(Lawnmower, CanKeepToTheSitesThatTheQueryReads) {
  const std::string route =
      mown(Lawn().study("moves = 4", "area = 'query'", "query.of = 'mean(t where x > 2.5)'"));
  EXPECT_EQ(route.size(), 11) << route;
  EXPECT_EQ(route.find_first_of("abc"), std::string::npos) << route;
}

TEST(Lawnmower, ReadsEverySiteIfTheBudgetAllows) {
  const Trial trial = testing::play(Lawn().study("moves = 36, range = 1")).front();
  std::set<Place> places;
  for (const MoveRecord& move : trial.moves) {
    places.insert(move.to);
  }
  EXPECT_EQ(places.size(), 36);
}

TEST(Lawnmower, GoesRoundWhatItsOwnLimitOrTheBoundForbids) {
  const Lawn lawn;
  for (const auto& [risk, bound] : {std::pair(0.5, ""), std::pair(1e-3, "risk.bound = 1e-4")}) {
    lawn.link({"c0", "c1", "c2"}, risk);
    const std::string route = mown(lawn.study("moves = 24, links = 'links.csv', start = 'a0'",
                                              "spacing = 3\nheading = 90", bound));
    for (const char* site : {"c0", "c1", "c2"}) {
      EXPECT_EQ(route.find(site), std::string::npos) << route;
    }
    for (const char* site : {"b1", "e1", "e4", "b4"}) {
      EXPECT_NE(route.find(site), std::string::npos) << route;
    }
  }
}

TEST(Lawnmower, StopsOnceItsBudgetIsSpent) {
  const Study study =
      Lawn().study("moves = 100, range = 1, start = 'a0'", "", "mission.distance = 12");
  EXPECT_EQ(testing::play(study).front().moves.size(), 12);
}

TEST(Lawnmower, DoesNotTurnBackForALostReading) {
  const Lawn lawn;
  const auto with = [&](std::string_view mission) {
    return lawn.study("moves = 13, range = 1.5, start = 'a0'", "spacing = 3\nheading = 90",
                      mission);
  };
  const Study lossy = with("mission = {delay = 2.5, loss = 0.25}");
  const Trial trial = testing::play(lossy).front();
  EXPECT_TRUE(std::ranges::any_of(std::span(trial.readings).first(6),
                                  [](const ReadingRecord& one) { return !one.reading.value; }));
  EXPECT_EQ(mown(lossy), mown(with("")));
}

TEST(Lawnmower, LeavesOutSitesThatEarlierDivesRead) {
  const Study study = testing::study_of(R"(
      trials = 1
      scenario = {kind = "seep-field", count = 8, surveyed = 4, moves = 4}
      model = {kind = "acygp", refit = 0, attribute = {name = "seep", type = "binary"}}
      planner = {kind = "lawnmower"})",
                                        {}, {});
  const Trial trial = testing::play(study).front();
  std::set<std::size_t> places;
  for (const MoveRecord& move : trial.moves) {
    places.insert(index(move.to));
  }
  EXPECT_EQ(places, (std::set<std::size_t>{4, 5, 6, 7}));
}

TEST(Lawnmower, MadeAnewSkipsWhatIsReadOrAwaited) {
  const Study study = Lawn().study("moves = 4");
  const Problem& problem = study.cases[0].simulator.problem();
  const auto probe = [&](const char* id) {
    return Probe{.site = Site{problem.scenario->domain->sites.index(id, {})}};
  };
  const std::array readings{Reading{probe("b1"), std::nullopt}};
  const std::array awaited{probe("e1")};
  const Decision decision =
      study.cases[0].planners[0].make()->decide({.belief = *problem.prior,
                                                 .query = problem.query,
                                                 .vehicle = *problem.scenario->vehicle,
                                                 .state = problem.scenario->start,
                                                 .readings = readings,
                                                 .awaited = awaited},
                                                Key{});
  EXPECT_EQ(problem.scenario->places[index(decision.route.at(0))], "e4");
}

}  // namespace
}  // namespace sonde
