#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "sonde/scenarios/graph/graph_map.h"
#include "support/files.h"
#include "support/refusal.h"
#include "support/studies.h"

namespace sonde {
namespace {

using ::testing::ElementsAre;
using ::testing::FieldsAre;

/// A path p-q-r-s whose last edge is heavy, a pair t-u, and v alone.
class GraphScenario : public ::testing::Test {
 protected:
  GraphScenario() {
    folder.write("nodes.csv", "id,label\np,Oak\nq,Oak\nr,ash\ns,ash\nt,Oak\nu,\nv,ash\n");
    folder.write("edges.csv", "From;To;Weight\np;q;1\nq;p;1\nq;r;1\nr;s;2\nt;u;1\nv;v;1\n");
  }

  [[nodiscard]] Study study(const std::vector<std::string>& overrides = {}) const {
    return testing::study_of(
        "trials = 1\nmodel = {kind = 'graph-field'}\nplanner = [{kind = 'random'}]\n"
        "[scenario]\nkind = 'graph'\nnodes = 'nodes.csv'\nedges = 'edges.csv'\nmoves = 2",
        overrides, folder.path());
  }

  testing::TemporaryFolder folder;
};

const Scenario& graph_in(const Study& study) {
  return *study.cases.front().simulator.problem().scenario;
}

TEST_F(GraphScenario, ReadsEachEdgeOnceAndOrdersTheClasses) {
  const Study whole = study();
  const Domain& domain = *graph_in(whole).domain;
  EXPECT_THAT(domain.attributes.all(), ElementsAre("ash", "Oak"));
  EXPECT_THAT(*domain.edges, ElementsAre(FieldsAre(0, 1, 1), FieldsAre(1, 2, 1), FieldsAre(2, 3, 2),
                                         FieldsAre(4, 5, 1)));
  EXPECT_EQ(std::ranges::count(domain.columns, "label", &KnownColumn::name), 0);
  const Study part = study({"scenario.largest_component=true"});
  EXPECT_THAT(graph_in(part).domain->sites.all(), ElementsAre("p", "q", "r", "s"));
}

TEST_F(GraphScenario, GaugesMatchASumByHand) {
  // After q, all is Oak. Between q and s, the resistances 1 and 1/2 leave r a third Oak.
  const Trial classes =
      testing::play(study({"scenario.largest_component=true", "scenario.start=p", "model.ridge=0",
                           "planner={kind='route',route=['q','s']}"}))[0];
  EXPECT_EQ(classes.moves[0].metrics.at("accuracy"), 0.5);
  EXPECT_NEAR(classes.moves[0].metrics.at("survey_error"), 0.5, 1e-12);
  EXPECT_EQ(classes.metrics.at("accuracy"), 1);
  EXPECT_NEAR(classes.metrics.at("survey_error"), (1.0 / 3) / 4, 1e-12);

  // The start counts. Nothing is read at u, which has no label.
  const Trial search =
      testing::play(study({"scenario.target=Oak", "scenario.start=p", "scenario.moves=3",
                           "planner={kind='route',route=['u','r','t']}"}))[0];
  EXPECT_EQ(search.readings.size(), 2);
  EXPECT_EQ(search.metrics.at("hits"), 2);
  EXPECT_EQ(search.metrics.at("recall"), 2.0 / 3);
  EXPECT_EQ(search.metrics.at("precision"), 2.0 / 3);
}

TEST_F(GraphScenario, ASearchScoresNewTargetsOnly) {
  for (const std::string kind : {"adaptive", "greedy", "sopt", "ucb", "thompson"}) {
    const Trial search = testing::play(
        study({"scenario.target=Oak", "scenario.start=p", "planner={kind='" + kind + "'}"}))[0];
    EXPECT_EQ(testing::mean_score({search}).mean, search.metrics.at("hits") - 1) << kind;
  }
}

TEST_F(GraphScenario, ASearchGoesOnAfterMisses) {
  folder.write("nodes.csv", "id,label\np,ash\nq,ash\nr,ash\ns,ash\nt,ash\nu,ash\nv,Oak\n");
  for (const std::string kind : {"adaptive", "greedy"}) {
    const Trial search = testing::play(
        study({"scenario.target=Oak", "scenario.moves=4", "planner={kind='" + kind + "'}"}))[0];
    EXPECT_EQ(search.metrics.at("hits"), 1) << kind;
  }
}

TEST_F(GraphScenario, LabelsMayBeWordsOfTheQueryLanguage) {
  const auto score = [&](std::string_view one, std::string_view other) {
    folder.write(
        "nodes.csv",
        fmt::format("id,label\np,{0}\nq,{0}\nr,{1}\ns,{1}\nt,{0}\nu,{1}\nv,{1}", one, other));
    return testing::mean_score(testing::play(study())).mean;
  };
  EXPECT_NEAR(score("true", "false"), score("b", "a"), 1e-9);
  EXPECT_NEAR(score("visited", "and"), score("b", "a"), 1e-9);
}

TEST_F(GraphScenario, MovesMayKeepToEdges) {
  const Study walking = study({"scenario.along_edges=true"});
  const Scenario& scenario = graph_in(walking);
  Arena arena;
  EXPECT_EQ(scenario.vehicle->moves(scenario.start, arena).size(), 7);
  EXPECT_THAT(
      scenario.vehicle->moves({.place = Place{1}, .moves_left = 1}, arena),
      ElementsAre(::testing::Field(&Move::to, Place{0}), ::testing::Field(&Move::to, Place{2})));
}

TEST_F(GraphScenario, JoinsNearestNeighboursBothWays) {
  folder.write("features.csv",
               "Unnamed: 0,a,label,b\n0,0,1,0\n99,0,1,1\n1,3,2,1\n98,9,2,9\n2,9,2,8\n");
  const Study near = testing::study_of(
      "[scenario]\nkind = 'graph'\nfeatures = 'features.csv'\nneighbours = 1", {}, folder.path());
  EXPECT_THAT(*graph_in(near).domain->edges,
              ::testing::UnorderedElementsAre(
                  ::testing::AnyOf(FieldsAre(0, 1, 1), FieldsAre(1, 0, 1)), FieldsAre(2, 1, 1),
                  ::testing::AnyOf(FieldsAre(3, 4, 1), FieldsAre(4, 3, 1))));
}

TEST_F(GraphScenario, SaysWhatIsWrong) {
  EXPECT_REFUSED(study({"scenario.target=Oaks"}), "'Oak'");
  EXPECT_REFUSED(study({"scenario.start=u"}), "no label to start from");
  EXPECT_REFUSED(study({"scenario.start=v", "scenario.largest_component=true"}), "has no node 'v'");
  EXPECT_REFUSED(study({"scenario.generate=roads"}), "just one of");
  EXPECT_REFUSED(study({"scenario.start=p", "model.ridge=0"}), "nothing is known of the node 't'");
  for (const auto& [rows, cause] : {std::pair("p,z,1", "edges.csv:2: unknown node 'z'"),
                                    {"", "no edges below"},
                                    {"p,q,-1", "is not a weight"},
                                    {"p,q,1\nq,p,2", "an edge has no direction"}}) {
    folder.write("edges.csv", std::string("source,target,weight\n") + rows);
    EXPECT_REFUSED(study(), cause);
  }
  folder.write("nodes.csv", "id,label\np,Oak\nq,ash\nr,oak\n");
  EXPECT_REFUSED(study(), "only in letter case or punctuation from the label 'Oak'");
}

TEST(GeneratedGraph, RoadsAreConnectedAndCommunitiesMixAsAsked) {
  const Study roads =
      testing::study_of("scenario = {kind = 'graph', generate = 'roads', size = 890}");
  const std::vector<SiteEdge> streets = *graph_in(roads).domain->edges;
  EXPECT_THAT(components_of(890, streets), ::testing::Each(889));
  EXPECT_NEAR(streets.size(), 889 + 0.4 * 831, 4 * std::sqrt(831 * 0.24));

  const Study groups = testing::study_of(
      "scenario = {kind = 'graph', generate = 'communities', size = 900, mixing = 0.3}");
  const std::vector<SiteEdge> ties = *graph_in(groups).domain->edges;
  const auto crosses = [](const SiteEdge& edge) { return edge.from % 3 != edge.to % 3; };
  EXPECT_NEAR(std::ranges::count_if(ties, crosses), 2700 * 0.2, 4 * std::sqrt(2700 * 0.16));
}

TEST(GraphLayout, StraightensAPathAndPartsComponents) {
  std::vector<SiteEdge> edges;
  for (std::uint32_t node = 0; node < 10; ++node) {
    edges.push_back({node, node + 1});
  }
  const std::vector<Point> points = lay_out(13, edges);
  EXPECT_NEAR(distance(points[0], points[10]), 10, 1.5);
  for (std::size_t node = 0; node < 12; ++node) {
    EXPECT_GE(distance(points[node], points[12]), 0.99);
  }
}

TEST(CitationGraphs, LeaveTheReferenceRisks) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  const auto risks = [](const std::string& name, std::initializer_list<int> ids) {
    const Study study = testing::study_of(
        "model = {kind = 'graph-field', ridge = 0}\nquery.of = 'count(visited)'\n"
        "planner = [{kind = 'random'}]\n[scenario]\nkind = 'graph'\n"
        "nodes = 'nodes.csv'\nedges = 'edges.csv'\nlargest_component = true\nstart = " +
            std::to_string(*ids.begin()),
        {}, *testing::outside_data() / "data" / name);
    std::shared_ptr<const Belief> belief = study.cases.front().simulator.problem().prior;
    const Names& nodes = belief->domain()->sites;
    for (const int id : std::span(ids).subspan(1)) {
      belief = belief->given({{Reading{{.site = Site{nodes.index(std::to_string(id))}}, 0}}});
    }
    std::vector<Term> all(nodes.size());
    std::ranges::generate(all, [site = 0U]() mutable { return Term{.site = Site{site++}}; });
    std::vector<double> totals(nodes.size());
    std::vector<double> variances(nodes.size());
    belief->gaussian()->covariances(all, {}, totals);
    belief->gaussian()->variances({}, variances);
    return std::pair(std::reduce(totals.begin(), totals.end()),
                     std::reduce(variances.begin(), variances.end()));
  };
  EXPECT_NEAR(risks("cora", {163, 427, 565, 74, 638, 41, 747, 430, 1527, 672}).first, 27635.8204,
              1e-4);
  EXPECT_NEAR(risks("cora", {163, 1471, 41, 342, 427, 2275, 2511, 2208, 878, 1338}).second,
              1809.4124, 1e-4);
  EXPECT_NEAR(risks("citeseer", {390, 847, 2050, 1047, 732, 643, 1406, 1236, 0, 1918}).first,
              53029.1791, 1e-4);
  EXPECT_NEAR(risks("citeseer", {390, 1406, 847, 1679, 1079, 1479, 1637, 1717, 2456, 2050}).second,
              2875.1187, 1e-4);
}

}  // namespace
}  // namespace sonde
