#include <fmt/format.h>

#include <algorithm>

#include "sonde/campaign/truth_file.h"
#include "support/files.h"
#include "support/refusal.h"
#include "support/studies.h"

namespace sonde {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Shown = std::vector<std::optional<double>>;

class TruthSection : public ::testing::Test {
 protected:
  TruthSection() {
    folder.write("sites.csv", "station,x,y,temp_c,depth\na,0,0,1.2,\nb,3,0,,5\nc,7,0,1.4,9\n");
    std::string worlds = "a,b,c\n";
    for (int world = 0; world < 8; ++world) {
      worlds += fmt::format("{},{},{}\n", world & 1 ? 1.2 : 2.0, world & 2 ? 0 : 9,
                            world & 4 ? 1.4 : 3.0);
    }
    folder.write("worlds.csv", worlds);
  }

  /// `[truth]` is on line 8.
  Study study(std::string_view truth, const std::vector<std::string>& overrides = {}) const {
    return testing::study_of(fmt::format(R"(trials = 1
        model = {{kind = "table", worlds = "worlds.csv"}}
        planner = {{kind = "route", route = ["a", "b", "c"]}}
        [scenario]
        kind = "survey"
        sites = "sites.csv"
        sensor = {{attribute = "heat"}}
        [truth]
        {})",
                                         truth),
                             with_columns(overrides), folder.path());
  }

  Study with_file(std::string_view text, std::string_view more = "") const {
    folder.write("real.csv", text);
    return study(fmt::format("file = 'real.csv'\n{}", more));
  }

  static std::vector<std::string> with_columns(std::vector<std::string> overrides) {
    overrides.insert(overrides.begin(), "scenario.columns={id = 'station', heat = 'temp_c'}");
    return overrides;
  }

  static Trial trial_of(const Study& study, std::size_t at = 0) {
    const Case& played = study.cases.at(at);
    return played.simulator.run(played.planners.front().make, {});
  }

  static Shown shown(const Trial& trial) {
    Shown values;
    for (const ReadingRecord& record : trial.readings) {
      values.push_back(record.reading.value);
    }
    return values;
  }

  testing::TemporaryFolder folder;
};

TEST_F(TruthSection, HoldsLabelsAndCounts) {
  const auto domain = std::make_shared<Domain>();
  domain->sites.add("a");
  domain->sites.add("b");
  const Attribute ground = domain->add_attribute("ground", {});
  domain->traits.back().make_category({"mud", "none", "sand"});
  domain->add_attribute("fish", {.type = ValueType::real, .whole = true});
  const auto read = [&](std::string_view rows) {
    folder.write("real.csv", fmt::format("id,ground,fish\n{}", rows));
    const std::vector<Option> declared = truth_file_options();
    return read_truth_file(Options(declared, Value::Map{{"file", "real.csv"}}, folder.path()), {},
                           domain, {});
  };
  const Truth truth = read("a,Sand,3\nb,NA,0\n");
  EXPECT_EQ(truth.worlds->draw(1, Key{})->value({ground, Site{0}}, 0), 2);
  EXPECT_THAT(truth.gaps, ElementsAre(Probe{ground, Site{1}}));
  EXPECT_REFUSED(read("a,silt,3\nb,mud,0\n"), "is not among the labels 'mud'");
  EXPECT_REFUSED(read("a,mud,3\nb,mud,0.5\n"), "is not a whole number");
}

TEST_F(TruthSection, AGapIsRecordedAndPaidFor) {
  const Trial trial = trial_of(study("file = 'sites.csv'"));
  EXPECT_THAT(shown(trial), ElementsAre(1.2, std::nullopt, 1.4));
  ASSERT_EQ(trial.moves.size(), 3);
  EXPECT_EQ(trial.moves[1].time_s, 3);
  EXPECT_EQ(trial.ending, Ending::abandoned);
  EXPECT_NEAR(*trial.score, std::log(4), 1e-12);
}

// The site with the gap is the one that a planner would most like to read.
TEST_F(TruthSection, NoPlannerKeepsReturningToAGap) {
  for (const std::string planner : {"adaptive", "pomcp", "qdas", "info-max", "greedy", "exact"}) {
    for (const std::string noise : {"0", "0.1"}) {
      if (planner == "exact" && noise != "0") {
        continue;
      }
      for (const Trial& trial : testing::play(
               study("file = 'sites.csv'",
                     {"trials=5", "scenario.moves=3", "scenario.sensor.noise=" + noise,
                      "query.of=max(heat)", fmt::format("planner={{kind = '{}'}}", planner)}))) {
        EXPECT_EQ(trial.error, "") << planner;
        EXPECT_TRUE(std::isfinite(trial.score.value_or(NAN))) << planner;
        EXPECT_EQ(std::ranges::count(shown(trial), std::optional<double>()), 1)
            << planner << " with noise " << noise;
      }
    }
  }
}

TEST_F(TruthSection, RowsMayComeInAnyOrder) {
  const Study loaded =
      with_file("Name;T\nc;3\nb;9\na;1,2\n", "columns = {id = 'name', heat = 'T'}");
  EXPECT_THAT(shown(trial_of(loaded)), ElementsAre(1.2, 9, 3));
  EXPECT_THAT(loaded.resolved, HasSubstr("[truth]"));
  EXPECT_EQ(std::ranges::count(loaded.inputs, "real.csv", &InputFile::name), 1);
}

TEST_F(TruthSection, AnotherModelMaySupplyTheWorldsAndBeSwept) {
  folder.write("cold.csv", "a,b,c\n1.2,0,1.4\n");
  folder.write("hot.csv", "c,b,a\n3,9,2\n");
  const Study swept = study(R"(kind = "table"
      [sweep]
      truth.worlds = ["cold.csv", "hot.csv"]
      scenario.speed = [1, 2])");
  EXPECT_THAT(shown(trial_of(swept, 1)), ElementsAre(1.2, 0, 1.4));
  EXPECT_THAT(shown(trial_of(swept, 2)), ElementsAre(2, 9, 3));
  EXPECT_EQ(swept.inputs.size(), 4);
  EXPECT_EQ(swept.cases[0].simulator.problem().prior, swept.cases[3].simulator.problem().prior);
  EXPECT_EQ(testing::study_of(swept.resolved, {}, folder.path()).resolved, swept.resolved);

  const std::string hot = "truth.worlds=" + (folder.path() / "hot.csv").string();
  EXPECT_THAT(shown(trial_of(study("kind = 'table'", {hot}))), ElementsAre(2, 9, 3));
}

TEST_F(TruthSection, AttributesLineUpWhateverTheirOrder) {
  folder.write("sites.csv", "station,temp_c\na,\n");
  folder.write("worlds.csv", "a,p@a,q@a\n0,0,2\n1,1,3\n");
  folder.write("true.csv", "q@a,p@a,a\n1,0,1\n");
  const std::vector<std::string> overrides{"planner.route.route=a", "query.of=sum(q)"};
  EXPECT_EQ(trial_of(study("kind = 'table'\nworlds = 'true.csv'", overrides)).true_answer,
            Answer(1.0));

  folder.write("true.csv", "q@a,p@a,a,r@a\n1,0,1,0\n");
  EXPECT_REFUSED(study("kind = 'table'\nworlds = 'true.csv'", overrides),
                 "study.toml:8: the truth must have the model's attributes");
  folder.write("true.csv", "q@a,a\n1,1\n");
  EXPECT_REFUSED(study("kind = 'table'\nworlds = 'true.csv'", overrides), "no column gives 'p'");
}

TEST_F(TruthSection, NamesTheCauseOfAMistake) {
  EXPECT_REFUSED(study(""), "study.toml:8: [truth] needs either");
  EXPECT_REFUSED(with_file("id,heat\na,1\nb,1\n"), "no row gives the site 'c'");
  EXPECT_REFUSED(with_file("id,heat\na,1\nd,1\n"), "real.csv:3: unknown site 'd'");
  EXPECT_REFUSED(with_file("id,heat\na,1\nb,1\nc,1\na,2\n"), "real.csv:5: column 'heat' has '2'");
  EXPECT_REFUSED(with_file("id,heat\na,1\nb,warm\nc,1\n"), "real.csv:3: column 'heat' has 'warm'");
  EXPECT_REFUSED(with_file("id,cold\na,1\nb,1\nc,1\n"), "no column 'heat'");
  EXPECT_REFUSED(with_file("heat\n1\n2\n3\n"), "with no column 'id'");
  EXPECT_REFUSED(with_file("id,t\n", "columns = {haet = 't'}"), "did you mean 'heat'?");
  EXPECT_REFUSED(with_file("id,temp\n", "columns = {heat = 'tmep'}"), "did you mean 'temp'?");
}

TEST_F(TruthSection, MustAgreeWithWhatTheScenarioKnows) {
  folder.write("nodes.csv", "id,x,y,exit\nA,0,0,0\nB,1,0,0\nC,2,0,1\n");
  folder.write("roads.csv", "id,from,to\nAB,A,B\nBC,B,C\n");
  const auto with_known_road = [&](std::string_view real) {
    folder.write("real.csv", real);
    return testing::study_of(R"(truth.file = "real.csv"
        planner = {kind = "route", route = ["B", "C"]}
        scenario = {kind = "fire-roads", nodes = "nodes.csv", roads = "roads.csv", start = "A", blocked = "AB"})",
                             {}, folder.path());
  };
  EXPECT_THAT(shown(trial_of(with_known_road("id,blocked\nAB,\nBC,no\n"))), ElementsAre(1, 0));
  EXPECT_REFUSED(with_known_road("id,blocked\nAB,0\nBC,0\n"),
                 "the truth rules out what the scenario knows");
}

}  // namespace
}  // namespace sonde
