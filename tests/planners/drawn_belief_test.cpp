#include <fmt/core.h>
#include <gtest/gtest.h>

#include "sonde/campaign/study_toml.h"
#include "sonde/planners/built_in.h"
#include "sonde/sim/query/make_query.h"
#include "support/files.h"
#include "support/normal_mixture.h"
#include "support/studies.h"

namespace sonde {
namespace {

constexpr std::size_t sites = 12;

/// Three moves among twelve sites, under a belief that can only be drawn from.
class DrawnBelief : public ::testing::Test {
 protected:
  DrawnBelief() {
    add_built_in_planners(registry);
    problem.prior = testing::normal_mixture(sites, {{.length = 1}, {.length = 3}});
    std::string table = "id,x,y\n";
    for (std::size_t site = 0; site < sites; ++site) {
      const Point at = problem.prior->domain()->positions[site];
      table += fmt::format("s{},{},{}\n", site, at.x, at.y);
    }
    const testing::TemporaryFolder folder;
    folder.write("sites.csv", table);
    const Study study = testing::study_of(R"(
      scenario = {kind = "survey", sites = "sites.csv", moves = 3, sensor = [{attribute = "t", noise = 0.1}]}
      model = {kind = "acygp", attribute = [{name = "t", mean = 0, sd = 1, length = 1}]})",
                                          {}, folder.path());
    problem.scenario = study.cases.front().simulator.problem().scenario;
  }

  /// On average over some trials, how far a planner's score is above that of random moves.
  Estimate lead(std::string_view query, const std::string& kind, std::string_view options) {
    problem.query =
        make_query(Options(query_options(), parse_toml(query, "query")), {}, *problem.prior);
    const auto make = [&](const std::string& name, std::string_view given) {
      const PlannerKind& planner = registry.planners.find(name, {});
      return planner.make(Options(planner.options, parse_toml(given, "planner")), problem).factory;
    };
    const Simulator simulator(problem, {}, {});
    const PlannerFactory planner = make(kind, options);
    const PlannerFactory random = make("random", "");
    RunningMean leads;
    for (std::uint64_t trial = 0; trial < 40; ++trial) {
      leads.add(simulator.run(planner, {.trial = trial}).score.value() -
                simulator.run(random, {.trial = trial}).score.value());
    }
    return leads.estimate();
  }

  Registry registry;
  Problem problem;
};

TEST_F(DrawnBelief, SearchesLearnALengthBetterThanRandomMoves) {
  for (const char* kind : {"qdas", "adaptive"}) {
    const Estimate found = lead("of = 'length(t)'", kind, "rollouts = 300");
    EXPECT_GT(found.mean, 2 * found.se) << kind;
  }
}

TEST_F(DrawnBelief, PomcpGoesWhereTheAnswerIs) {
  const Estimate found =
      lead("of = 't[\"s3\"] > 0'\nobjective = 'probability'\ntop = 1", "pomcp", "rollouts = 200");
  EXPECT_GT(found.mean, 2 * found.se);
}

}  // namespace
}  // namespace sonde
