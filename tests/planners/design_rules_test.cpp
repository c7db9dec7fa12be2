#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <Eigen/Cholesky>
#include <cmath>
#include <numeric>

#include "sonde/app/built_in.h"
#include "sonde/planners/design/tracked_field.h"
#include "support/dense_gaussian.h"
#include "support/files.h"
#include "support/refusal.h"
#include "support/studies.h"

namespace sonde {
namespace {

using testing::DenseGaussian;
using ::testing::ElementsAre;

class ListedMoves final : public Vehicle {
 public:
  [[nodiscard]] std::span<const Move> moves(const VehicleState& /*state*/,
                                            Arena& /*arena*/) const override {
    return list;
  }
  [[nodiscard]] Move dearest() const override { return {}; }

  std::vector<Move> list;
};

/// The rules by their definitions, on a dense matrix.
class DesignRules : public ::testing::Test {
 protected:
  static constexpr std::size_t sites = 24;
  static constexpr testing::Rbf process{.mean = 0.4, .sd = 0.5, .length = 1.5};
  using Probes = std::span<const Probe>;
  using Definition = std::function<double(const DenseGaussian&, Probes)>;

  /// Makes ten moves, each among a random half of the sites, and checks that each is the best.
  void expect_best(const std::string& kind, const std::string& settings,
                   const Definition& definition, double noise, std::size_t width = 1,
                   bool awaiting = false) {
    SCOPED_TRACE(fmt::format("{} {}, noise {}, width {}", kind, settings, noise, width));
    const auto domain = testing::scattered_sites(sites);
    domain->traits[0].noise.sd = noise;
    std::shared_ptr<const Belief> belief = testing::described({{process}}, domain);
    const Problem problem{std::make_shared<Scenario>(Scenario{.domain = domain}), belief};
    const PlannerKind& made = registry.planners.find(kind);
    const auto planner =
        made.make(Options(made.options, parse_toml(settings, "planner")), problem).factory();
    DenseGaussian dense(process, domain->positions);
    RandomStream random(Key{.low = width});
    readings.clear();
    for (int step = 0; step < 10; ++step) {
      std::vector<Probe> probes(sites * width);
      std::ranges::generate(probes,
                            [&] { return testing::thermometer(random.below(sites), noise); });
      const Probes awaited = Probes(probes).first(awaiting ? 2 : 0);
      const DenseGaussian ahead = dense.after(awaited);
      ListedMoves vehicle;
      std::vector<double> scores;
      for (std::uint32_t at = 0; at < sites; at += 2) {
        const Probes own = Probes(probes).subspan(at * width, width);
        vehicle.list.push_back({.to = Place{at / 2}, .probes = own});
        const bool spent = ahead.covariance[index(own[0].site)][index(own[0].site)] < 1e-9;
        scores.push_back(spent ? -1e9 : definition(ahead, own));
      }
      const Decision decision = planner->decide(
          {*belief, problem.query, vehicle, {.moves_left = 1}, readings, {}, 0, awaited}, {});
      const std::size_t chosen = index(decision.route.at(0));
      EXPECT_NEAR(scores[chosen], std::ranges::max(scores), 1e-5) << "step " << step;
      for (const Probe& probe : vehicle.list[chosen].probes) {
        readings.push_back({probe, 0.1 + 0.8 * random.uniform()});
        dense.observe(probe, *readings.back().value);
      }
      belief = belief->given(std::span(readings).last(width));
    }
  }

  static double variance(const DenseGaussian& dense, const Probe& probe) {
    return dense.covariance[index(probe.site)][index(probe.site)];
  }

  static double sum_gain(const DenseGaussian& dense, Probes probes) {
    return (dense.variance_of_mean() - dense.after(probes).variance_of_mean()) * sites * sites;
  }

  static double trace_gain(const DenseGaussian& dense, Probes probes) {
    const DenseGaussian next = dense.after(probes);
    double gain = 0;
    for (std::size_t site = 0; site < sites; ++site) {
      gain += dense.covariance[site][site] - next.covariance[site][site];
    }
    return gain;
  }

  static double log_determinant(const DenseGaussian& dense) {
    Eigen::MatrixXd matrix(sites, sites);
    for (Eigen::Index at = 0; const std::vector<double>& row : dense.covariance) {
      std::ranges::copy(row, matrix.col(at++).begin());
    }
    return matrix.ldlt().vectorD().array().log().sum();
  }

  /// The mean plus alpha times a bonus, which gets the site's covariances and its variance.
  static Definition optimism(double alpha,
                             const std::function<double(std::vector<double>, double)>& bonus) {
    return [=](const DenseGaussian& dense, Probes probes) {
      const std::size_t site = index(probes[0].site);
      return dense.mean[site] + alpha * bonus(dense.covariance[site], variance(dense, probes[0]));
    };
  }

  const Registry registry = built_in_registry();
  std::vector<Reading> readings;
};

TEST_F(DesignRules, CovarianceRulesLowerTheirRisksMost) {
  const Definition entropy_gain = [](const DenseGaussian& dense, Probes probes) {
    return log_determinant(dense) - log_determinant(dense.after(probes));
  };
  for (const bool awaiting : {false, true}) {
    for (const std::size_t width : {1, 3}) {
      expect_best("sigma-optimal", "", sum_gain, 0.2, width, awaiting);
      expect_best("v-optimal", "", trace_gain, 0.2, width, awaiting);
      expect_best("d-optimal", "", entropy_gain, 0.2, width, awaiting);
    }
  }
  expect_best("sigma-optimal", "", sum_gain, 0);
  expect_best("v-optimal", "", trace_gain, 0);
  expect_best(
      "d-optimal", "", [](const auto& dense, Probes probes) { return variance(dense, probes[0]); },
      0);
}

TEST_F(DesignRules, MutualInformationComparesReadSitesWithUnreadOnes) {
  constexpr double noise = 0.2;
  const DenseGaussian prior(process, testing::scattered_sites(sites)->positions);
  const auto gain = [&](const DenseGaussian& dense, Probes probes) {
    const std::vector<Site> read = sites_read(readings);
    std::vector<Probe> rest;
    for (std::uint32_t site = 0; site < sites; ++site) {
      if (Site{site} != probes[0].site && std::ranges::count(read, Site{site}) == 0) {
        rest.push_back(testing::thermometer(site, noise));
      }
    }
    return std::ranges::count(read, probes[0].site) > 0
               ? 0
               : std::log((variance(dense, probes[0]) + noise * noise) /
                          (variance(prior.after(rest), probes[0]) + noise * noise));
  };
  expect_best("mutual-information", "", gain, noise);
}

TEST_F(DesignRules, ClassRulesFollowTheirDefinitions) {
  const auto doubt = [](const DenseGaussian& dense, Probes probes) {
    return -std::abs(dense.mean[index(probes[0].site)] - 0.5);
  };
  const auto rightness = [](const DenseGaussian& dense, Probes probes) {
    const double chance = dense.mean[index(probes[0].site)];
    double total = 0;
    for (const double label : {0, 1}) {
      DenseGaussian next = dense;
      next.observe(probes[0], label);
      for (const double mean : next.mean) {
        total += (label == 1 ? chance : 1 - chance) * std::max(mean, 1 - mean);
      }
    }
    return total;
  };
  for (const double noise : {0.0, 0.2}) {
    expect_best("uncertainty", "", doubt, noise);
    expect_best("expected-error", "", rightness, noise);
  }
}

TEST_F(DesignRules, SearchRulesAddTheirBonusesToTheMean) {
  const auto total = [](const auto& row) { return std::reduce(row.begin(), row.end()); };
  expect_best("ucb", "alpha = 2", optimism(2, [](auto, double d) { return std::sqrt(d); }), 0.2);
  expect_best("sopt", "alpha = 0.3",
              optimism(0.3, [&](auto row, double d) { return total(row) / std::sqrt(d + 0.04); }),
              0.2);
  expect_best("sopt", "alpha = 0.3\ncap = 2",
              optimism(0.3,
                       [&](auto row, double d) {
                         return std::min(2 * std::sqrt(d), total(row) / std::sqrt(d));
                       }),
              0.2);
  expect_best("sopt", "alpha = 0.3\ntop = 3",
              optimism(0.3,
                       [&](auto row, double d) {
                         std::ranges::sort(row, std::greater{});
                         return (row[0] + row[1] + row[2]) / std::sqrt(d);
                       }),
              0.2);
}

TEST(TrackedField, StartsAnewOnlyAfterAReadingOfACorrelatedAttribute) {
  const Noise noise{.sd = 0.5};
  const auto prior =
      testing::acygp_of(R"(
      attribute = [{name = 'a', mean = 0, sd = 1, length = 1},
                   {name = 'b', mean = 0, sd = 1, length = 1},
                   {name = 'c', mean = 0, sd = 1, length = 1}]
      edge = [{from = 'a', to = 'b', weight = 2}])",
                        testing::sites_in_line(3, {{"a", noise}, {"b", noise}, {"c", noise}}));
  const auto after = [&](const char* name) {
    const std::vector readings{testing::reading_of(*prior, name, 1, 0)};
    TrackedField field(*prior, Attribute{0});
    const bool followed = field.advance(*prior->given(readings), readings).has_value();
    return std::pair(followed, field.variance(1));
  };
  using ::testing::DoubleNear;
  using ::testing::Pair;
  EXPECT_THAT(after("a"), Pair(true, DoubleNear(1 - 1 / 1.25, 1e-6)));
  EXPECT_THAT(after("b"), Pair(false, DoubleNear(1 - 4 / 5.25, 1e-6)));
  EXPECT_THAT(after("c"), Pair(true, DoubleNear(1, 1e-6)));
}

std::vector<std::string> nodes_visited(const Study& study, std::size_t planner = 0) {
  const Trial trial = testing::play(study, planner).front();
  EXPECT_EQ(trial.error, "");
  std::vector<std::string> ids;
  ids.reserve(trial.moves.size());
  for (const MoveRecord& move : trial.moves) {
    ids.push_back(study.cases[0].simulator.problem().scenario->places[index(move.to)]);
  }
  return ids;
}

constexpr std::array rule_kinds{
    "sigma-optimal", "v-optimal",      "d-optimal", "mutual-information",
    "uncertainty",   "expected-error", "ucb",       "sopt"};

/// The paths a-b-c-d-e and f-g.
class RulesOnPaths : public ::testing::Test {
 protected:
  RulesOnPaths() {
    folder.write("nodes.csv", "id,label\na,p\nb,p\nc,p\nd,q\ne,q\nf,q\ng,p\n");
    folder.write("edges.csv", "source,target\na,b\nb,c\nc,d\nd,e\nf,g\n");
  }

  [[nodiscard]] Study study(std::string_view planner, std::string_view scenario,
                            std::string_view rest = "model = {kind = 'graph-field'}") const {
    return testing::study_of(
        fmt::format("trials = 1\nplanner = [{{{}}}]\n{}\n"
                    "query = {{of = 'count(visited)', objective = 'value'}}\n"
                    "scenario = {{kind = 'graph', nodes = 'nodes.csv', edges = 'edges.csv', {}}}",
                    planner, rest, scenario),
        {}, folder.path());
  }

  testing::TemporaryFolder folder;
};

TEST_F(RulesOnPaths, EachComponentGetsAFirstLabelAndNoNodeASecond) {
  for (const char* kind : rule_kinds) {
    for (const int noise : {0, 1}) {
      std::vector<std::string> ids = nodes_visited(
          study(fmt::format("kind = '{}'", kind), "moves = 9",
                fmt::format("model = {{kind = 'graph-field', ridge = 0, noise = {}}}", noise)));
      ASSERT_EQ(ids.size(), 7) << kind;
      EXPECT_THAT(std::span(ids).first(2), ElementsAre("a", "f")) << kind;
      std::ranges::sort(ids);
      EXPECT_EQ(std::ranges::adjacent_find(ids), ids.end()) << kind;
    }
  }
}

TEST_F(RulesOnPaths, NoMoveIsSpentOnANodeWithNoLabel) {
  folder.write("nodes.csv", "id,label\na,\nb,p\nc,\nd,q\ne,q\nf,\ng,p\n");
  for (const char* kind : rule_kinds) {
    EXPECT_THAT(nodes_visited(study(fmt::format("kind = '{}'", kind), "moves = 9")),
                ::testing::UnorderedElementsAre("b", "d", "e", "g"))
        << kind;
  }
}

TEST_F(RulesOnPaths, UcbExploresLittleOnAGraph) {
  const char* search = "moves = 3, target = 'p', start = 'b'";
  const std::vector<std::string> usual = nodes_visited(study("kind = 'ucb'", search));
  EXPECT_EQ(usual, nodes_visited(study("kind = 'ucb', alpha = 0.01", search)));
  EXPECT_NE(usual, nodes_visited(study("kind = 'ucb', alpha = 1", search)));
}

TEST_F(RulesOnPaths, TiesGoToTheFirstNode) {
  EXPECT_THAT(nodes_visited(
                  study("kind = 'd-optimal'", "moves = 4, start = 'c', largest_component = true")),
              ElementsAre("a", "e", "b", "d"));
}

TEST_F(RulesOnPaths, AVehicleCrossesReadNodesToReachUnreadOnes) {
  EXPECT_THAT(
      nodes_visited(study("kind = 'd-optimal'", "moves = 9, start = 'c', along_edges = true")),
      ElementsAre("b", "a", "b", "c", "d", "e"));
}

TEST_F(RulesOnPaths, ALateReadingIsNotTakenTwice) {
  EXPECT_THAT(nodes_visited(study("kind = 'v-optimal'", "moves = 5",
                                  "model = {kind = 'graph-field'}\nmission = {delay = 1000}")),
              nodes_visited(study("kind = 'v-optimal'", "moves = 5")));
}

TEST_F(RulesOnPaths, WrongSettingsAreRefused) {
  EXPECT_REFUSED(study("kind = 'sopt', cap = 2, top = 2", "moves = 1"), "not both");
  EXPECT_REFUSED(study("kind = 'ucb', attribute = 'r'", "moves = 1"), "'r'");
  EXPECT_REFUSED(
      study("kind = 'uncertainty'", "moves = 1", "model = {kind = 'graph-field', mean = 15}"),
      "1 in a class");
  EXPECT_REFUSED(
      testing::study_of("scenario = {kind = 'graph', generate = 'roads', size = 20001, moves = 1}\n"
                        "query = {of = 'count(visited)', objective = 'value'}\n"
                        "planner = [{kind = 'v-optimal'}]"),
      "at most 20000 sites");
}

/// Exact readings of a described process at four sites on a line.
class RulesOnASurvey : public ::testing::Test {
 protected:
  RulesOnASurvey() { folder.write("sites.csv", "id,x,y\no,0,0\na,1,0\nb,2,0\nc,9,0\n"); }

  [[nodiscard]] Study study(std::string_view kind, std::string_view scenario,
                            std::string_view rest) const {
    return testing::study_of(fmt::format(R"(
        trials = 1
        planner = [{{kind = '{}'}}]
        scenario = {{kind = 'survey', sites = 'sites.csv', start = 'o', sensor = [{{attribute = 't'}}], {}}}
        model = {{kind = 'acygp', attribute = [
          {{name = 't', type = 'normal', mean = 0.5, sd = 1, length = 1}}]}}
        query = {{of = 'mean(t)', objective = 'information'}}
        {})",
                                         kind, scenario, rest),
                             {}, folder.path());
  }

  testing::TemporaryFolder folder;
};

TEST_F(RulesOnASurvey, NoRuleTakesMoreRiskThanTheBound) {
  // After a, the only move that tells anything is one that the tighter bound forbids.
  folder.write("links.csv", "from,to,risk\no,a,0\na,a,0\na,c,0.00001\nc,c,0\n");
  for (const char* kind : rule_kinds) {
    const auto route = [&](const char* bound) {
      return nodes_visited(study(kind, "links = 'links.csv', moves = 2", bound));
    };
    EXPECT_THAT(route("risk.bound = 1e-4"), ElementsAre("a", "c")) << kind;
    EXPECT_THAT(route("risk.bound = 1e-6"), ElementsAre("a")) << kind;
  }
}

TEST_F(RulesOnASurvey, AGapInTheTruthIsNotTriedForEver) {
  folder.write("truth.csv", "id,t\no,0.1\na,0.2\nb,0.4\nc,\n");
  folder.write("links.csv", "from,to\no,c\nc,c\nc,a\na,c\n");
  const auto route = [&](const std::string& mission) {
    return nodes_visited(study("d-optimal", "links = 'links.csv', moves = 9",
                               "truth.file = 'truth.csv'\n" + mission));
  };
  EXPECT_THAT(route(""), ElementsAre("c", "a"));
  EXPECT_THAT(route("mission.loss = 1e-9"), ::testing::UnorderedElementsAre("c", "c", "c", "a"));
}

Study outside_graph_study(std::string_view name, std::string_view scenario, std::string_view rest) {
  return testing::study_of(
      fmt::format("trials = 1\n{1}\nscenario = {{kind = 'graph', nodes = '{0}/nodes.csv', "
                  "edges = '{0}/edges.csv', {2}}}",
                  name, rest, scenario),
      {}, *testing::outside_data() / "data");
}

TEST(RulesOnRealGraphs, FirstTenNodesAreTheReferences) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  const auto first_ten = [](const char* graph, int start, const char* kind) {
    const Study study = outside_graph_study(
        graph, fmt::format("largest_component = true, moves = 9, start = {}", start),
        fmt::format("query = {{of = 'count(visited)', objective = 'value'}}\n"
                    "model = {{kind = 'graph-field', ridge = 0}}\nplanner = [{{kind = '{}'}}]",
                    kind));
    return fmt::format("{} {}", start, fmt::join(nodes_visited(study), " "));
  };
  EXPECT_EQ(first_ten("cora", 163, "sigma-optimal"), "163 427 565 74 638 41 747 430 1527 672");
  EXPECT_EQ(first_ten("cora", 163, "v-optimal"), "163 1471 41 342 427 2275 2511 2208 878 1338");
  EXPECT_EQ(first_ten("citeseer", 390, "sigma-optimal"),
            "390 847 2050 1047 732 643 1406 1236 0 1918");
  EXPECT_EQ(first_ten("citeseer", 390, "v-optimal"),
            "390 1406 847 1679 1079 1479 1637 1717 2456 2050");
}

TEST(RulesOnRealGraphs, PopulatedPlacesHitsAreTheAuthors) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  const Study study = outside_graph_study("populated_places", "target = 'target', moves = 1000", R"(
      model = {kind = 'graph-field', ridge = 0.01, mean = 0.05, noise = 1}
      planner = [{kind = 'ucb', alpha = 0.001}, {kind = 'sopt', alpha = 0.01},
                 {kind = 'sopt', name = 'capped', alpha = 0.001, cap = 400}])");
  const auto hits = [&](std::size_t planner) {
    const std::vector<MoveRecord> moves = testing::play(study, planner).front().moves;
    const auto after = [&](std::size_t count) { return moves.at(count - 1).metrics.at("hits"); };
    return std::array{after(250), after(500), after(1000)};
  };
  EXPECT_THAT(hits(0), ElementsAre(150, 284, 432));
  EXPECT_THAT(hits(1), ElementsAre(215, 350, 547));
  EXPECT_THAT(hits(2), ElementsAre(149, 355, 553));
}

}  // namespace
}  // namespace sonde
