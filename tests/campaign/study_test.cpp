#include "sonde/campaign/study.h"

#include <fmt/format.h>

#include "sonde/campaign/study_toml.h"
#include "sonde/models/table/table_model.h"
#include "sonde/scenarios/fire_roads/fire_roads.h"
#include "support/files.h"
#include "support/refusal.h"

namespace sonde {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::Pair;

/// The thesis map, with a model and planners that only record how they were set.
class StudyFile : public ::testing::Test {
 protected:
  StudyFile() {
    ScenarioKind map = fire_roads_scenario();
    map.name = "map";
    map.make = [make = map.make](const Options& options) {
      Scenario scenario = make(options);
      const Value attribute = Value::Map{{"name", "blocked"}, {"length", options.number("speed")}};
      scenario.default_model = Value::Map{{"kind", "calm"}, {"attribute", Value::List{attribute}}};
      return scenario;
    };
    registry.scenarios.add(map);

    const Option attributes{.name = "attribute",
                            .type = OptionType::tables,
                            .members = {{.name = "name"},
                                        {.name = "length", .type = OptionType::number},
                                        {.name = "sd", .type = OptionType::number, .fallback = 1}}};
    const auto all_open = [this](const Options& options,
                                 const std::shared_ptr<const Domain>& domain) {
      models.push_back(spell(options.resolved()));
      return table_belief({StoredBank(1, {ValueType::binary}, domain->sites.size()), {1}}, domain);
    };
    registry.models.add({.name = "calm", .options = {attributes}, .make = all_open});
    registry.models.add({.name = "filed",
                         .options = {{.name = "data", .type = OptionType::file}},
                         .make = all_open});

    for (const std::string_view name : {default_planner, std::string_view("other")}) {
      registry.planners.add(
          {.name = std::string(name),
           .options = {{.name = "effort", .type = OptionType::integer, .fallback = 5}},
           .make = [this](const Options& options, const Problem&) {
             efforts.push_back(options.integer("effort"));
             return PlannerFactory();
           }});
    }
  }

  Study parse(std::string_view text, const std::vector<std::string>& overrides = {}) {
    models.clear();
    efforts.clear();
    return parse_study(text, "s.toml", folder.path(), registry, overrides);
  }

  /// What follows `[scenario]` starts on line 3.
  Study with(std::string_view more, const std::vector<std::string>& overrides = {}) {
    return parse(fmt::format("[scenario]\nkind = 'map'\n{}", more), overrides);
  }

  static const Problem& problem(const Study& study, std::size_t at = 0) {
    return study.cases.at(at).simulator.problem();
  }

  testing::TemporaryFolder folder;
  Registry registry;
  std::vector<std::string> models;
  std::vector<std::int64_t> efforts;
};

TEST_F(StudyFile, NeedsOnlyAScenario) {
  const Study study = with("");
  EXPECT_EQ(study.trials, 100);
  ASSERT_EQ(study.cases.size(), 1);
  EXPECT_EQ(study.cases[0].planners.at(0).name, default_planner);
  EXPECT_EQ(study.resolved, R"toml(seed = 1

[scenario]
kind = "map"
moves = 8
speed = 1.0

[model]
kind = "calm"

[[model.attribute]]
name = "blocked"
length = 1.0
sd = 1.0

[query]
of = "escape_confirmed(\"L\")"
best_share = 1.0
minimise = "moves"

[[planner]]
kind = "adaptive"
effort = 5
)toml");
}

TEST_F(StudyFile, ResolvesAlikeWhateverTheLayoutAndTrials) {
  const std::string plain = with("range = 9").resolved;
  EXPECT_EQ(parse("\xEF\xBB\xBFtrials = 7 # Few.\r\nplanner.kind = 'adaptive'\r\n"
                  "scenario = {range = 9.0, moves = 8, kind = 'map'}")
                .resolved,
            plain);
  EXPECT_NE(with("range = 10").resolved, plain);
  EXPECT_NE(with("range = 9", {"seed=2"}).resolved, plain);
}

TEST_F(StudyFile, TheScenarioFillsInAQueryWithoutOf) {
  const Study study = with("[query]\nobjective = 'probability'\ntop = 1");
  EXPECT_NE(problem(study).query.of, nullptr);
  EXPECT_EQ(problem(study).query.objective.top, 1);
}

TEST_F(StudyFile, SweepsEveryCombinationInTheOrderWritten) {
  const Study study = with(R"([[planner]]
      kind = "other"
      name = "v1.5"
      [[planner]]
      kind = "other"
      name = "v1"
      [sweep]
      scenario.moves = [4, 6]
      "planner.v1.5.effort" = [1, 2]
      scenario.start = ["P"])");
  ASSERT_EQ(study.cases.size(), 4);
  EXPECT_THAT(study.cases[1].settings,
              ElementsAre(Pair("scenario.moves", "4"), Pair("planner.v1.5.effort", "2"),
                          Pair("scenario.start", "P")));
  EXPECT_THAT(efforts, ElementsAre(1, 5, 2, 5, 1, 5, 2, 5));
  EXPECT_EQ(problem(study, 2).scenario->start.moves_left, 6);
}

TEST_F(StudyFile, CasesShareWhatTheyHaveInCommon) {
  const Study study = with(R"([sweep]
      scenario.moves = [4, 6]
      model.attribute.blocked.sd = [1, 2]
      query.objective = ["value", "information"])");
  EXPECT_EQ(models.size(), 2);
  EXPECT_EQ(problem(study, 0).prior, problem(study, 4).prior);
  EXPECT_EQ(problem(study, 0).prior, problem(study, 1).prior);
  EXPECT_EQ(problem(study, 0).scenario, problem(study, 3).scenario);
  EXPECT_NE(problem(study, 0).scenario, problem(study, 4).scenario);
}

TEST_F(StudyFile, CasesThatKnowDifferentThingsShareNoPrior) {
  const Study study = with("[sweep]\nscenario.open = ['AB', 'BF']");
  EXPECT_NE(problem(study, 0).prior, problem(study, 1).prior);
}

TEST_F(StudyFile, TheResolvedStudyMakesTheSameCases) {
  for (const char* sweep : {"scenario.moves = [4, 6]", "scenario.speed = [2, 3]",
                            "scenario.start = ['P', 'Q']\nplanner.0.effort = [1, 2]",
                            "model.attribute.0.length = [2, 3]"}) {
    const Study study = with(fmt::format("[sweep]\n{}", sweep), {"model.attribute.sd=7"});
    const auto made = std::pair(models, efforts);
    EXPECT_EQ(parse(study.resolved).resolved, study.resolved);
    EXPECT_EQ(std::pair(models, efforts), made) << study.resolved;
  }
  EXPECT_THAT(with("[sweep]\nscenario.start = ['P', 'Q']").resolved, Not(HasSubstr("[query]")));
}

TEST_F(StudyFile, OverridesTakeTomlOrBareText) {
  const Study study =
      with("[sweep]\nscenario.moves = [4, 6]",
           {"trials=1e3", "scenario.moves = 3", "scenario.start=P", "scenario.open=['AB', 'BF']",
            "query.of=escape_confirmed(\"K\")", "sweep.planner.adaptive.effort=[1, 2]"});
  EXPECT_EQ(study.trials, 1000);
  EXPECT_THAT(efforts, ElementsAre(1, 2));
  const Scenario& scenario = *problem(study).scenario;
  EXPECT_EQ(scenario.start.moves_left, 3);
  EXPECT_EQ(scenario.places[index(scenario.start.place)], "P");
  EXPECT_EQ(scenario.known.size(), 2);
  EXPECT_THAT(study.resolved, HasSubstr(R"(escape_confirmed(\"K\"))"));
}

TEST_F(StudyFile, HashesInputsFromTheStudysFolder) {
  folder.write("a.csv", "abc");
  const auto file =
      folder.write("s.toml", "scenario.kind = 'map'\nmodel = {kind = 'filed', data = 'a.csv'}");
  const Study study = load_study(file, registry);
  ASSERT_EQ(study.inputs.size(), 1);
  EXPECT_EQ(study.inputs[0].name, "a.csv");
  // The first example of FIPS 180-2.
  EXPECT_EQ(study.inputs[0].sha256,
            "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  EXPECT_REFUSED(load_study(folder.path() / "none.toml", registry), "none.toml: cannot read it");
}

TEST_F(StudyFile, APathInAnOverrideStartsAtTheCurrentFolder) {
  const std::string from_here = std::filesystem::relative(folder.write("a.csv", "abc"));
  const Study study = with("", {"model.kind=filed", "model.data=" + from_here});
  EXPECT_EQ(study.inputs.at(0).name, "a.csv");
  EXPECT_REFUSED(with("", {"model.kind=filed", "model.data=a.csv"}),
                 "--set model.data: cannot read");
}

TEST_F(StudyFile, NamesTheLineAndNearestMatchAtEveryLevel) {
  EXPECT_REFUSED(parse("\ntrails = 5"), "s.toml:2: unknown key 'trails'; did you mean 'trials'?");
  EXPECT_REFUSED(parse("[scenario]\nkind = 'mop'"),
                 "s.toml:2: unknown scenario 'mop'; did you mean 'map'?");
  EXPECT_REFUSED(with("move = 4"), "s.toml:3: unknown key 'move'; did you mean 'moves'?");
  EXPECT_REFUSED(with("[[planners]]"), "s.toml:3: unknown key 'planners'; did you mean 'planner'?");
  EXPECT_REFUSED(with("[[planner]]\nkind = 'other'\nefort = 1"), "s.toml:5: unknown key 'efort'");
  EXPECT_REFUSED(with("[query]\nobjectiv = 'value'"), "s.toml:4: unknown key 'objectiv'");
  EXPECT_REFUSED(with("[model]\nkind = 'calm'\n[[model.attribute]]\nlenght = 1"),
                 "s.toml:6: unknown key 'lenght'; did you mean 'length'?");
  EXPECT_REFUSED(with("[sweep]\n'scenario.move' = [1]"), "s.toml:4: unknown key 'move'");
  EXPECT_REFUSED(with("[sweep]\n'planner.adaptvie.effort' = [1]"), "did you mean 'adaptive'?");
  EXPECT_REFUSED(with("", {"scenario.move=1"}), "--set scenario.move: unknown key 'move'");
}

TEST_F(StudyFile, RefusesWhatMakesNoSense) {
  EXPECT_REFUSED(parse(""), "s.toml: 'scenario' is missing");
  EXPECT_REFUSED(parse("scenario = 'map'"),
                 "s.toml:1: expected a table whose 'kind' is one of 'map'");
  EXPECT_REFUSED(with("moves = "), "s.toml:3: this is not valid TOML");
  EXPECT_REFUSED(with("[[planner]]\nkind = 'other'\n[[planner]]\nkind = 'other'"),
                 "s.toml:5: two planners are named 'other'");
  EXPECT_REFUSED(with("blocked = ['AB']"), "s.toml:1: the model rules out what the scenario knows");
  EXPECT_REFUSED(with("[sweep]\nscenario.moves = 4"),
                 "s.toml:4: the sweep over 'scenario.moves' needs a list");
  EXPECT_REFUSED(with("[sweep]\nscenario.moves = [4, -1]"),
                 "in the case where scenario.moves = -1");
  EXPECT_REFUSED(with("[sweep]\nseed = [1, 2]"), "cannot sweep 'seed'");
  EXPECT_REFUSED(with("[sweep]\nscenario.moves = [1]\n'scenario.moves' = [2]"), "swept twice");
  EXPECT_REFUSED(with("[sweep]\nplanner.kind = ['adaptive', 'other']"),
                 "changes the planners' names");
  EXPECT_REFUSED(with("", {"moves"}), "--set: 'moves' is not key=value");
  EXPECT_REFUSED(with("", {"scenario.kind.x=1"}), "leads into a single value");
  EXPECT_REFUSED(with("", {"planner=[]"}), "one or more tables");
}

TEST_F(StudyFile, SaysThatASettingOfTheWholeStudyBelongsAboveTheSections) {
  for (const std::string section : {"", "[query]\n", "[[planner]]\nkind = 'other'\n", "[sweep]\n",
                                    "[model]\nkind = 'calm'\n[[model.attribute]]\n"}) {
    EXPECT_REFUSED(
        with(section + "trials = 5"),
        "'trials' is a setting of the whole study, so it belongs above the first section");
    EXPECT_REFUSED(with(section + "seed = 5"), "above the first section");
  }
}

TEST_F(StudyFile, RefusesInputPastItsLimits) {
  const auto repeated = [](std::string_view text, std::size_t times) {
    return fmt::format("{}", fmt::join(std::vector(times, text), ""));
  };
  EXPECT_REFUSED(parse(repeated("#", 1'000'001)), "limit of 1 MB");
  EXPECT_REFUSED(parse("a = " + repeated("[", 20) + repeated("]", 20)), "limit of 16 levels");
  EXPECT_REFUSED(parse("a = " + repeated("[", 100'000)), "nested");
  EXPECT_REFUSED(parse(repeated("a.", 5'000) + "a = 1"), "limit of 16 levels");
  EXPECT_REFUSED(parse(repeated("a.", 400'000) + "a = 1"), "limit of 5000 dots");
  EXPECT_REFUSED(with("", {repeated("a.", 50'000) + "a=1"}), "limit of 16 levels");
  EXPECT_REFUSED(with(fmt::format("[sweep]\nscenario.moves = [{0}]\nscenario.speed = [{0}]",
                                  repeated("1,", 32))),
                 "s.toml:5: the sweep is over the limit of 1000 cases");
}

TEST(StudyToml, ReadsBackWhatItWrites) {
  const Value table = Value::Map{{"a.b \"c\"", "\\ \" \n \t \x7f é"}, {"", Value::List{}}};
  const Value document = Value::Map{{"numbers", Value::List{1, 1.0, 0.1, -1e300, 5e-324, true}},
                                    {"mixed", Value::List{1, table}},
                                    {"table", table},
                                    {"tables", Value::List{table, Value()}}};
  EXPECT_EQ(spell(parse_toml(write_toml(document), "s.toml")), spell(document));
}

}  // namespace
}  // namespace sonde
