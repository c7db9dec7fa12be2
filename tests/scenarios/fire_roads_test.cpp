#include "sonde/scenarios/fire_roads/fire_roads.h"

#include <fmt/format.h>

#include "sonde/app/built_in.h"
#include "sonde/campaign/study.h"
#include "sonde/campaign/study_toml.h"
#include "support/files.h"
#include "support/refusal.h"

namespace sonde {
namespace {

using ::testing::ElementsAre;

Scenario make(std::string_view settings, const std::filesystem::path& folder = {}) {
  const ScenarioKind kind = fire_roads_scenario();
  return kind.make(Options(kind.options, parse_toml(settings, "s.toml"), folder));
}

std::span<const Move> moves_from(const Scenario& scenario, std::string_view place) {
  Arena arena;
  return scenario.vehicle->moves({.place = Place{scenario.places.index(place)}, .moves_left = 1},
                                 arena);
}

/// Each move's destination, with the roads that it reads: "B(r1 r2) C()".
std::string moves_in_words(const Scenario& scenario, std::string_view place) {
  std::vector<std::string> words;
  for (const Move& move : moves_from(scenario, place)) {
    std::vector<std::string> roads;
    for (const Probe& probe : move.probes) {
      roads.push_back(scenario.domain->sites[index(probe.site)]);
    }
    words.push_back(fmt::format("{}({})", scenario.places[index(move.to)], fmt::join(roads, " ")));
  }
  return fmt::format("{}", fmt::join(words, " "));
}

std::string known_in_words(const Scenario& scenario) {
  std::string words;
  for (const Reading& reading : scenario.known) {
    words +=
        fmt::format("{}={} ", scenario.domain->sites[index(reading.probe.site)], *reading.value);
  }
  return words;
}

bool has_way_out(const Scenario& scenario, const std::string& junction, std::vector<Site> open) {
  const auto escape = scenario.functions.at(0).bind({.arguments = {junction}, .known = open});
  const StoredBank all_open(1, {ValueType::binary}, scenario.domain->sites.size());
  Arena arena;
  return bit(std::get<Bits>(escape->evaluate(all_open, {}, arena).front()), 0);
}

TEST(FireRoads, DefaultsToTheThesisMap) {
  const Scenario scenario = make("");
  EXPECT_EQ(scenario.places.size(), 17);
  EXPECT_EQ(scenario.domain->sites.size(), 21);
  EXPECT_EQ(scenario.places[index(scenario.start.place)], "L");
  EXPECT_EQ(scenario.start.moves_left, 8);
  EXPECT_TRUE(scenario.known.empty());
  EXPECT_EQ(moves_in_words(scenario, "L"), "F() G(GL) H() I(IL) J() K() M() N(LN) O() P() Q()");
  EXPECT_THAT(moves_in_words(scenario, "G"), ::testing::HasSubstr("N()"));  // Exactly 12 away.
  EXPECT_EQ(*scenario.default_query.find("of"), Value("escape_confirmed(\"L\")"));
  EXPECT_THAT(spell(scenario.default_model),
              ::testing::HasSubstr("mean = 0, sd = 2, length = 5.0"));
}

TEST(FireRoads, HasNoMovesOnceNoneAreLeft) {
  const Scenario scenario = make("moves = 0");
  Arena arena;
  EXPECT_TRUE(scenario.vehicle->moves(scenario.start, arena).empty());
}

class OwnMap : public ::testing::Test {
 protected:
  Scenario with(std::string_view roads, std::string_view settings = "") const {
    folder.write("n.csv", nodes);
    folder.write("r.csv", roads);
    return make(fmt::format("nodes = 'n.csv'\nroads = 'r.csv'\nstart = 'A'\n{}", settings),
                folder.path());
  }

  testing::TemporaryFolder folder;
  std::string nodes = "id,x,y,exit\nA,0,0,\nB,30,40,0\nC,0,2,1\n";
};

TEST_F(OwnMap, FliesRoadsOfAnyLengthAndElsewhereOnlyWithinRange) {
  constexpr std::string_view roads = "id,from,to\nr,B,A\n";
  EXPECT_EQ(moves_in_words(with(roads), "A"), "B(r)");
  EXPECT_EQ(moves_in_words(with(roads), "C"), "");
  const Scenario scenario = with(roads, "range = 2\nspeed = 10");
  EXPECT_EQ(moves_in_words(scenario, "A"), "B(r) C()");
  EXPECT_EQ(moves_from(scenario, "A")[0].duration_s, 5);
  EXPECT_EQ(scenario.domain->positions[0].x, 15);
  EXPECT_EQ(scenario.domain->positions[0].y, 20);
}

TEST_F(OwnMap, JoinsReversedRowsAndKeepsParallelRoads) {
  const Scenario scenario =
      with("id,from,to\na,A,B\nb,A,B\nb,B,A\nback,B,A\nc,B,A\nloop,A,A\nloop,A,A\n");
  EXPECT_THAT(scenario.domain->sites.all(), ElementsAre("a", "b", "c", "loop"));
  EXPECT_EQ(scenario.domain->sites.index("back"), 0);
  EXPECT_EQ(moves_in_words(scenario, "A"), "B(a b c)");
  EXPECT_EQ(moves_in_words(scenario, "B"), "A(a b c)");
}

TEST_F(OwnMap, NumbersRoadsWithoutIdsAndRenamesColumns) {
  const Scenario scenario = with("u,v\nA,B\nB,A\nA,C\n", "columns = {from = 'u', to = 'v'}");
  EXPECT_EQ(moves_in_words(scenario, "A"), "B(1) C(3)");
}

TEST_F(OwnMap, TakesTheFiresLengthFromTheMedianRoad) {
  EXPECT_THAT(spell(with("id,from,to\na,A,B\nb,A,C\nc,A,C\nd,A,A\n").default_model),
              ::testing::HasSubstr("length = 2.0"));
}

TEST_F(OwnMap, GivesALargeTownAFireThatTheModelCanHold) {
  constexpr int side = 60;
  nodes = "id,x,y,exit\nA,0,0,1\n";
  std::string roads = "from,to\nA,0\n";
  for (int node = 0; node < side * side; ++node) {
    nodes += fmt::format("{},{},{},0\n", node, node % side, node / side);
    roads += node % side == 0 ? "" : fmt::format("{},{}\n", node - 1, node);
    roads += node < side ? "" : fmt::format("{},{}\n", node - side, node);
  }
  const Value model = with(roads).default_model;
  const Value& attribute = model.find("attribute")->as<Value::List>()->front();
  EXPECT_DOUBLE_EQ(*attribute.find("length")->as<double>(), std::hypot(59, 59) / 20);
  EXPECT_NO_THROW(
      std::ignore = parse_study(
          "scenario = {kind = 'fire-roads', nodes = 'n.csv', roads = 'r.csv', start = 7}", "s.toml",
          folder.path(), built_in_registry()));
}

TEST_F(OwnMap, RefusesARepeatedRowThatNoIdTellsApart) {
  EXPECT_REFUSED(with("from,to\nA,B\nA,C\nA,B\n"),
                 "r.csv:4: the road from 'A' to 'B' is also on line 2");
  EXPECT_REFUSED(with("from,to\nA,B\nB,A\nB,A\n"),
                 "r.csv:4: the road from 'B' to 'A' is also on line 3");
  EXPECT_REFUSED(with("id,from,to\nr,A,B\nr,A,B\n"), "listed twice");
  EXPECT_REFUSED(with("id,from,to\nr,A,B\ns,B,A\ns,B,A\n"), "listed twice");
}

TEST_F(OwnMap, RefusesAQueryAboutAJunctionThatNoRoadsJoinToAnExit) {
  const Scenario scenario = with("from,to\nB,C\n");
  for (const ScenarioFunction& function : scenario.functions) {
    EXPECT_REFUSED(function.bind({.arguments = {"A"}}), "from the junction 'A' to an exit");
    EXPECT_NE(function.bind({.arguments = {"B"}}), nullptr);
    EXPECT_NE(function.bind({.arguments = {"C"}}), nullptr);
  }
}

TEST_F(OwnMap, KnowsRoadsFromAColumnAndFromLists) {
  constexpr std::string_view roads = "id,from,to,blocked\na,A,B,\nback,B,A,yes\nb,B,C,0\nc,A,C,\n";
  EXPECT_EQ(known_in_words(with(roads)), "a=1 b=0 ");
  EXPECT_EQ(known_in_words(with(roads, "blocked = ['back']\nopen = 'c'")), "a=1 b=0 c=0 ");
  EXPECT_REFUSED(with(roads, "open = ['a']"), "s.toml:4: the road 'a' is given as both");
  EXPECT_REFUSED(with("from,to,blocked\nA,B,0\nB,A,1\n"),
                 "r.csv:3: column 'blocked' has '1', which disagrees");
}

TEST_F(OwnMap, ListedExitsReplaceTheColumn) {
  constexpr std::string_view roads = "from,to\nA,B\nA,C\n";
  EXPECT_TRUE(has_way_out(with(roads), "A", {Site{1}}));
  EXPECT_FALSE(has_way_out(with(roads), "A", {Site{0}}));
  EXPECT_TRUE(has_way_out(with(roads, "exits = ['B']"), "A", {Site{0}}));
  EXPECT_FALSE(has_way_out(with(roads, "exits = ['B']"), "A", {Site{1}}));
  EXPECT_REFUSED(has_way_out(with(roads), "b", {}), "unknown junction 'b'; did you mean 'B'?");
}

TEST_F(OwnMap, MeasuresLonLatInMetres) {
  nodes = "id,lon,lat,exit\nA,179.999,0,0\nB,-179.999,0,1\nC,179.999,0.002,0\n";
  const Scenario scenario = with("from,to\nB,C\n", "range = 222");  // B is 222.6 m off, C 221.1.
  EXPECT_EQ(moves_in_words(scenario, "A"), "C()");
  EXPECT_TRUE(scenario.geographic);
  EXPECT_EQ(scenario.coordinates[1].x, -179.999);
}

TEST_F(OwnMap, NamesTheLineAndCauseOfAMistake) {
  EXPECT_REFUSED(with("from,to\nA,B\nA,c\n"), "r.csv:3: unknown junction 'c'; did you mean 'C'?");
  EXPECT_REFUSED(with("id,from,to\nr,A,B\nr,A,C\n"), "r.csv:3: the road 'r' is listed twice");
  EXPECT_REFUSED(with("from,to\n"), "no roads");
  EXPECT_REFUSED(with("from,to\nA,B\n", "exits = ['Z']"), "s.toml:4: unknown junction 'Z'");
  EXPECT_REFUSED(with("from,to\nA,B\n", "exits = []"), "no exit");
  EXPECT_REFUSED(make("nodes = 'n.csv'", folder.path()), "needs both");
  EXPECT_REFUSED(make("nodes = 'n.csv'\nroads = 'r.csv'", folder.path()), "'start' is missing");
  nodes = "id,x,y\nA,0,0\nA,1,1\n";
  EXPECT_REFUSED(with("from,to\nA,B\n"), "n.csv:3: the junction 'A' is listed twice");
  nodes = "name,x,y\nA,0,0\nB,1,1\n";
  EXPECT_REFUSED(with("from,to\nA,B\n"), "has no column 'id'");
}

TEST(FireRoads, TheBuiltInMapIsTheReferenceOne) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  const Scenario ours = make("");
  const Scenario reference =
      make("nodes = 'nodes.csv'\nroads = 'roads.csv'\nstart = 'L'\nrange = 12",
           *testing::outside_data() / "reference/fire-roads");
  for (const std::string& place : reference.places.all()) {
    EXPECT_EQ(moves_in_words(ours, place), moves_in_words(reference, place));
  }
}

TEST(FireRoads, ReadsAnOpenStreetMapNetwork) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  const Scenario scenario = make(
      "nodes = 'nodes.csv'\nroads = 'edges.csv'\nstart = 108\nexits = [186, 71, 155]\nrange = 300",
      *testing::outside_data() / "data/bolinas_roads");
  EXPECT_EQ(scenario.places.size(), 256);
  EXPECT_EQ(scenario.domain->sites.size(), (605 - 7) / 2 + 7);  // Seven rows have no reverse.
  EXPECT_THAT(moves_in_words(scenario, "101"), ::testing::HasSubstr("168(197 475)"));
}

TEST(FireRoads, TheStarterStudyLoads) {
  const Study study = parse_study(fire_roads_scenario().starter, "s.toml", {}, built_in_registry());
  EXPECT_EQ(study.cases.at(0).planners.size(), 5);
  EXPECT_EQ(study.cases[0].simulator.problem().scenario->known.size(), 6);
}

}  // namespace
}  // namespace sonde
