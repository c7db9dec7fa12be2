#include "sonde/scenarios/survey/survey.h"

#include <fmt/format.h>

#include <cmath>

#include "sonde/campaign/study_toml.h"
#include "sonde/core/file.h"
#include "sonde/core/random.h"
#include "support/files.h"
#include "support/refusal.h"

namespace sonde {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::IsNan;
using Numbers = std::vector<double>;

class Survey : public ::testing::Test {
 protected:
  Survey() { folder.write("sites.csv", "id,x,y\na,0,0\nb,3,4\nc,6,8\n"); }

  Scenario make(std::string_view settings = "",
                std::string_view sensors = "{attribute = 'seep'}") const {
    const ScenarioKind kind = survey_scenario();
    const Value given = parse_toml(
        fmt::format("sites = 'sites.csv'\nsensor = [{}]\n{}", sensors, settings), "s.toml");
    return kind.make(Options(kind.options, given, folder.path()));
  }

  Scenario with_sites(std::string_view sites, std::string_view settings = "") const {
    folder.write("sites.csv", sites);
    return make(settings);
  }

  Scenario with_links(std::string_view links, std::string_view settings = "") const {
    folder.write("links.csv", links);
    return make(fmt::format("links = 'links.csv'\n{}", settings));
  }

  /// Each as "to duration energy probes".
  static std::vector<std::string> moves_from(const Scenario& scenario, std::string_view id = "") {
    VehicleState state = scenario.start;
    state.place = id.empty() ? state.place : Place{scenario.places.index(id)};
    Arena arena;
    std::vector<std::string> moves;
    for (const Move& move : scenario.vehicle->moves(state, arena)) {
      moves.push_back(fmt::format("{} {:.9g} {:.9g} {}", scenario.places[index(move.to)],
                                  move.duration_s, move.energy_j, move.probes.size()));
      EXPECT_LE(move.duration_s, scenario.vehicle->dearest().duration_s);
      EXPECT_LE(move.energy_j, scenario.vehicle->dearest().energy_j);
    }
    return moves;
  }

  testing::TemporaryFolder folder;
};

TEST_F(Survey, GoesToAnySiteByDefault) {
  const Scenario scenario = make("speed = 2\ndwell = 1");
  EXPECT_THAT(moves_from(scenario), ElementsAre("a 1 0 1", "b 1 0 1", "c 1 0 1"));
  EXPECT_THAT(moves_from(scenario, "a"), ElementsAre("a 1 0 1", "b 3.5 5 1", "c 6 10 1"));
  EXPECT_THAT(moves_from(make("moves = 0")), IsEmpty());
}

TEST_F(Survey, ARangeLimitsEveryMoveFromASite) {
  EXPECT_THAT(moves_from(make("range = 5\nstart = 'a'")), ElementsAre("a 0 0 1", "b 5 5 1"));
  EXPECT_EQ(moves_from(make("range = 0")).size(), 3);
  EXPECT_EQ(moves_from(make("range = 0\nstart = 'ship'")).size(), 3);
  EXPECT_REFUSED(make("start = 'B'"), "s.toml:3: unknown site 'B'; did you mean 'b'?");
}

TEST_F(Survey, AWideRangeGivesTheMovesOfNone) {
  RandomStream random(Key{5});
  std::string sites = "x,y\n";
  for (int site = 0; site < 30; ++site) {
    sites += fmt::format("{},{}\n", random.normal(), random.normal());
  }
  const Scenario free = with_sites(sites, "speed = 3");
  const Scenario ranged = make("speed = 3\nrange = 100");
  for (const std::string& id : free.places.all()) {
    EXPECT_EQ(moves_from(free, id), moves_from(ranged, id));
  }
}

TEST_F(Survey, ManySitesNeedNoListOfPairs) {
  std::string sites = "x,y\n";
  for (int site = 0; site < 100'000; ++site) {
    sites += fmt::format("{},0\n", site);
  }
  const Scenario scenario = with_sites(sites, "start = 7");
  Arena arena;
  EXPECT_EQ(scenario.vehicle->moves(scenario.start, arena).size(), 100'000);
}

TEST_F(Survey, LinksAreOneWayAndMayJoinTheStart) {
  const std::string links =
      "From,To,duration,energy,risk\nship,a,60,2,0\na,b,,7,\na,b,,7,\na,ship,30,0,0\n";
  const Scenario scenario = with_links(links, "start = 'ship'");
  EXPECT_THAT(moves_from(scenario), ElementsAre("a 60 2 1"));
  EXPECT_THAT(moves_from(scenario, "a"), ElementsAre("b 5 7 1", "ship 30 0 0"));
  EXPECT_THAT(moves_from(scenario, "b"), IsEmpty());
  EXPECT_EQ(moves_from(with_links("from,to\na,b\n", "start = 'ship'")).size(), 3);
  EXPECT_EQ(moves_from(with_links("u,v\na,b\n", "columns = {from = 'u', links.to = 'v'}")).size(),
            3);
}

TEST_F(Survey, NamesTheLineOfABadLink) {
  EXPECT_REFUSED(with_links("from,to\nship,a\n"), "links.csv:2: unknown place 'ship'");
  EXPECT_REFUSED(with_links("from,to,risk\na,b,0\nb,a,5\n"), "links.csv:3: column 'risk' has '5'");
  EXPECT_REFUSED(with_links("from,to,Risk (%)\na,b,1\n"), "'Risk (%)' would be ignored");
  EXPECT_REFUSED(with_links("from,to,energy\na,b,-1\n"), "is negative");
  EXPECT_REFUSED(with_links("from,to,energy\na,b,1\na,b,2\n"), "links.csv:3: the link from 'a'");
  EXPECT_REFUSED(with_links("from,to,energy\nship,a,\n", "start = 'ship'"), "has no position");
  EXPECT_REFUSED(with_links("from,to\n"), "no links");
  EXPECT_REFUSED(with_links("from,to\na,b\n", "range = 1"), "give only one");
}

TEST_F(Survey, OtherColumnsAreKnownUnlessSensed) {
  const Scenario scenario =
      with_sites("visit,max_depth_m,SEEP,rock,reserve,area\n7,12.5,1,basalt,yes,2\n9,NA,0,,No,3\n",
                 "columns = {id = 'visit', depth = 'max_depth_m'}");
  const Domain& domain = *scenario.domain;
  EXPECT_THAT(domain.sites.all(), ElementsAre("7", "9"));
  EXPECT_THAT(domain.areas, ElementsAre(2, 3));
  ASSERT_EQ(domain.columns.size(), 4);
  EXPECT_EQ(domain.columns[0].name, "depth");
  EXPECT_THAT(std::get<Numbers>(domain.columns[0].values), ElementsAre(12.5, IsNan()));
  EXPECT_THAT(std::get<std::vector<std::string>>(domain.columns[1].values),
              ElementsAre("basalt", ""));
  EXPECT_THAT(std::get<Numbers>(domain.columns[2].values), ElementsAre(1, 0));

  EXPECT_THAT(with_sites("id,area\na,North\n").domain->areas, IsEmpty());
  EXPECT_REFUSED(with_sites("id,area\na,1\nb,0\n"), "sites.csv:3: column 'area' has '0'");
}

TEST_F(Survey, AColumnAlsoGoesByItsPlainName) {
  const Scenario scenario = with_sites("id,Max Depth,CO,Co\na,1,2,3\n");
  std::vector<std::string> names;
  for (const KnownColumn& column : scenario.domain->columns) {
    names.push_back(column.name);
  }
  EXPECT_THAT(names, ElementsAre("Max Depth", "CO", "Co", "max_depth"));
}

TEST_F(Survey, PositionsMayBeDegreesOrAbsent) {
  const Scenario equator = with_sites("Lat,Long\n0,10\n0,10.01\n");
  EXPECT_TRUE(equator.geographic);
  // An arc of the equator, whose radius is 6,378,137 m.
  EXPECT_NEAR(equator.vehicle->dearest().energy_j, 1113.195, 0.01);

  EXPECT_THAT(moves_from(with_sites("id\na\nb\n"), "a"), ElementsAre("a 0 0 1", "b 0 0 1"));
  EXPECT_REFUSED(make("range = 1"), "s.toml:3: 'range' needs the sites' positions");
  EXPECT_REFUSED(with_sites("id,x\na,1\n"), "no column 'y'");
  EXPECT_REFUSED(with_sites("id,x,y\n"), "no sites");
  EXPECT_REFUSED(with_sites("id\na\na\n"), "sites.csv:3: the site 'a' is listed twice");
}

TEST_F(Survey, EverySensorReadsOnArrival) {
  for (const char* settings : {"", "range = 5"}) {
    const Scenario scenario = make(settings,
                                   "{attribute = 'seep'}, {attribute = 'heat', noise = 2}, "
                                   "{attribute = 'seep', flip = 0.25}, {attribute = 'mound'}");
    Arena arena;
    EXPECT_THAT(
        scenario.vehicle->moves(scenario.start, arena)[2].probes,
        ElementsAre(Probe{Attribute{0}, Site{2}}, Probe{Attribute{1}, Site{2}, {.sd = 2}},
                    Probe{Attribute{0}, Site{2}, {.flip = 0.25}}, Probe{Attribute{2}, Site{2}}));
    EXPECT_EQ(scenario.domain->traits[0].type, ValueType::binary);
    EXPECT_EQ(scenario.domain->traits[1].type, ValueType::real);
    EXPECT_EQ(scenario.domain->traits[2].type, std::nullopt);
  }
}

TEST_F(Survey, TakesRealTablesOfSeepsOrNamesTheBadLine) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  const auto from = [&](const char* name) {
    return with_sites(read_file(*testing::outside_data() / "data/user_formats" / name, 1));
  };
  EXPECT_EQ(from("seeps_acoustics.csv").domain->sites.size(), 424);
  EXPECT_REFUSED(from("seeps_saildrone.csv"), "sites.csv:167: column 'lat' has '999'");
}

TEST_F(Survey, RefusesSensorsThatMakeNoSense) {
  EXPECT_REFUSED(make("", ""), "[[scenario.sensor]]");
  EXPECT_REFUSED(make("", "{attribute = 'a', flip = 1}"), "below 1");
  EXPECT_REFUSED(make("", "{attribute = 'a', flip = 0.1, noise = 1}"), "give only one");
  EXPECT_REFUSED(make("", "{attribute = 'a', flip = 0.1}, {attribute = 'a', noise = 1}"),
                 "makes it real");
}

}  // namespace
}  // namespace sonde
