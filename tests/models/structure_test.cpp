#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <utility>

#include "sonde/core/random.h"
#include "sonde/models/acygp/structure/search.h"
#include "support/every_graph.h"
#include "support/refusal.h"

namespace sonde {
namespace {

using Presence = EdgeRule::Presence;

ModelSpec spec_of(std::size_t attributes) {
  ModelSpec spec;
  for (std::size_t index = 0; index < attributes; ++index) {
    spec.attributes.push_back({.name = fmt::format("a{}", index)});
  }
  return spec;
}

/// The rules are on lines 1, 2 and so on.
ModelSpec seep_spec(std::vector<EdgeRule> rules) {
  for (std::size_t index = 0; index < rules.size(); ++index) {
    rules[index].where = {.file = "m.toml", .line = index + 1};
  }
  return {.attributes = {{.name = "mound"},
                         {.name = "seep"},
                         {.name = "mat"},
                         {.name = "depth", .known = true}},
          .edges = std::move(rules)};
}

constexpr std::size_t mound = 0;
constexpr std::size_t seep = 1;
constexpr std::size_t mat = 2;
constexpr std::size_t depth = 3;

EdgeRule required(std::size_t from, std::size_t to) { return {from, to, Presence::required}; }
EdgeRule forbidden(std::size_t from, std::size_t to) { return {from, to, Presence::forbidden}; }

TEST(Constraints, RefusesCyclesByName) {
  EXPECT_REFUSED(Constraints(seep_spec({required(mound, seep), required(seep, mound)})),
                 "m.toml:2: the required edges form a cycle: mound -> seep -> mound");
  EXPECT_REFUSED(Constraints(seep_spec({required(seep, mat), required(depth, mat),
                                        required(mound, seep), required(mat, mound)})),
                 "m.toml:4: the required edges form a cycle: mound -> seep -> mat -> mound");
  EXPECT_REFUSED(Constraints(seep_spec({required(seep, seep)})),
                 "m.toml:1: the edge seep -> seep makes an attribute its own parent");
}

TEST(Constraints, RefusesContradictionsByLine) {
  EXPECT_REFUSED(Constraints(seep_spec({required(mound, seep), forbidden(mound, seep)})),
                 "m.toml:2: the edge mound -> seep is forbidden here, but required on line 1");
  EXPECT_REFUSED(Constraints(seep_spec({required(seep, depth)})),
                 "m.toml:1: the edge seep -> depth leads to a known column");
  EXPECT_REFUSED(
      Constraints(seep_spec({{.from = mound, .to = seep, .least = 2, .most = 1}})),
      "m.toml:1: the edge mound -> seep cannot have a weight of at least 2 and at most 1");
  EXPECT_REFUSED(Constraints(seep_spec({{.from = mound, .to = seep, .least = 0},
                                        {.from = mound, .to = seep, .least = 2},
                                        {.from = mound, .to = seep, .most = 1}})),
                 "m.toml:3: the edge mound -> seep has a weight of at most 1 here, but at least 2 "
                 "on line 2");
  ModelSpec crowded =
      seep_spec({required(mound, seep), required(mound, seep), required(mat, seep)});
  crowded.most_parents = 1;
  EXPECT_REFUSED(Constraints(crowded), "m.toml:3: the edge mat -> seep is one too many");
  EXPECT_REFUSED(Constraints(spec_of(65)), "64 attributes");
}

TEST(Constraints, LeavesOpenOnlyWhatCouldBeChosen) {
  const Constraints constraints(seep_spec({required(mound, seep), forbidden(mat, seep),
                                           forbidden(mat, mound), forbidden(seep, depth)}));
  EXPECT_EQ(constraints.optional(mound), set_of(depth));
  EXPECT_EQ(constraints.optional(seep), set_of(depth));
  EXPECT_EQ(constraints.optional(depth), 0U);
  EXPECT_THAT(constraints.groups(), testing::ElementsAre(set_of(mound), set_of(seep), set_of(mat)));
}

/// Linear regressions on 100 rows drawn from a random sparse graph. Each attribute is scored on a
/// draw of its own, so that reversing an edge changes the score, as it does in an AcyGP. A parent
/// whose weight is kept from 0 has an arbitrary cost.
class Regressions : public FamilyScorer {
 public:
  Regressions(ModelSpec spec, Key key) : spec_(std::move(spec)) {
    RandomStream random(key);
    const std::size_t count = spec_.attributes.size();
    std::vector<Column> weights(count);
    for (std::size_t child = 0; child < count; ++child) {
      for (std::size_t parent = 0; parent < child; ++parent) {
        weights[child].push_back(random.below(count) < 3 ? 0.6 * random.normal() : 0);
      }
    }
    for (std::size_t scored = 0; scored < count; ++scored) {
      std::vector<Column>& table = tables_.emplace_back(count, Column(rows));
      for (std::size_t child = 0; child < count; ++child) {
        std::ranges::generate(table[child], [&] { return random.normal(); });
        for (std::size_t parent = 0; parent < child; ++parent) {
          add(weights[child][parent], table[parent], table[child]);
        }
      }
    }
  }

  double likelihood(std::size_t child, AttributeSet parents) override {
    asked.emplace_back(child, parents);
    std::vector<Column> columns;
    for (const std::size_t parent : Members{parents}) {
      columns.push_back(tables_[child][parent]);
    }
    columns.push_back(tables_[child][child]);
    for (auto column = columns.begin(); column != columns.end(); ++column) {
      for (auto later = column + 1; later != columns.end(); ++later) {
        add(-dot(*column, *later) / dot(*column, *column), *column, *later);
      }
    }
    double cost = 0;
    for (const EdgeRule& rule : spec_.edges) {
      if (rule.to == child && has_member(parents, rule.from) && rule.least > 0) {
        cost += rule.least;
      }
    }
    return -0.5 * rows * std::log(dot(columns.back(), columns.back()) / rows) - cost;
  }

  double penalty(std::size_t /*child*/, AttributeSet parents) const override {
    return 0.5 * std::log(rows) * static_cast<double>(size_of(parents));
  }

  std::vector<std::pair<std::size_t, AttributeSet>> asked;

 private:
  using Column = std::vector<double>;
  static constexpr int rows = 100;

  static double dot(const Column& a, const Column& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
  }

  static void add(double weight, const Column& from, Column& to) {
    std::ranges::transform(from, to, to.begin(),
                           [&](double a, double b) { return b + weight * a; });
  }

  ModelSpec spec_;
  std::vector<std::vector<Column>> tables_;
};

/// With rules of every kind. Required edges lead to later attributes, so they form no cycle.
ModelSpec random_spec(RandomStream& random) {
  ModelSpec spec = spec_of(1 + random.below(5));
  spec.attributes[0].known = random.below(4) == 0;
  spec.other_edges = random.below(5) != 0;
  spec.most_parents = random.below(3) == 0 ? 1 + random.below(2) : spec.most_parents;
  for (std::size_t to = spec.attributes[0].known ? 1 : 0; to < spec.attributes.size(); ++to) {
    bool has_required = false;
    for (std::size_t from = 0; from < spec.attributes.size(); ++from) {
      const std::size_t kind = from == to ? 9 : random.below(10);
      if (kind == 0 && from < to && !std::exchange(has_required, true)) {
        spec.edges.push_back(required(from, to));
      } else if (kind == 1) {
        spec.edges.push_back(forbidden(from, to));
      } else if (kind < 5) {
        spec.edges.push_back(
            {.from = from, .to = to, .least = kind == 2 ? 0 : 20 * random.uniform()});
      }
    }
  }
  return spec;
}

std::vector<SearchOptions> exact_methods() {
  return {{.method = SearchMethod::a_star},
          {.method = SearchMethod::bounding_conflicts, .rule = EvaluationRule::wide},
          {.method = SearchMethod::bounding_conflicts, .rule = EvaluationRule::active},
          {.method = SearchMethod::bounding_conflicts, .rule = EvaluationRule::best_parents},
          {.method = SearchMethod::bounding_conflicts, .rule = EvaluationRule::until_exact}};
}

SearchResult search_checked(const ModelSpec& spec, Regressions& scorer,
                            const SearchOptions& options) {
  scorer.asked.clear();
  SearchResult result = search_structures(Constraints(spec), scorer, options);
  EXPECT_EQ(scorer.asked.size(), result.families_fitted);
  EXPECT_EQ(std::set(scorer.asked.begin(), scorer.asked.end()).size(), result.families_fitted);
  return result;
}

TEST(StructureSearch, ExactMethodsListWhatExhaustiveSearchDoes) {
  for (std::uint64_t problem = 0; problem < 150; ++problem) {
    SCOPED_TRACE(problem);
    RandomStream random(Key{1}.child(problem));
    const ModelSpec spec = problem < 10 ? spec_of(5) : random_spec(random);
    Regressions scorer(spec, Key{2}.child(problem));
    const std::vector<ScoredGraph> all = every_graph(spec, scorer);
    for (SearchOptions options : exact_methods()) {
      options.structures = problem % 2 == 0 ? 1 : 40;
      const SearchResult result = search_checked(spec, scorer, options);
      EXPECT_TRUE(result.optimal);
      ASSERT_EQ(result.structures.size(), std::min(options.structures, all.size()));
      for (std::size_t rank = 0; rank < result.structures.size(); ++rank) {
        ASSERT_EQ(result.structures[rank].graph, all[rank].graph);
        ASSERT_NEAR(result.structures[rank].score, all[rank].score, 1e-9);
      }
    }
  }
}

TEST(StructureSearch, ListsEveryGraphOnceWhenAllTie) {
  struct Flat : FamilyScorer {
    double likelihood(std::size_t, AttributeSet) override { return 0; }
    double penalty(std::size_t, AttributeSet) const override { return 0; }
  } flat;
  for (SearchOptions options : exact_methods()) {
    options.structures = 1000;
    const SearchResult result = search_structures(Constraints(spec_of(4)), flat, options);
    std::set<Graph> graphs;
    for (const ScoredGraph& scored : result.structures) {
      graphs.insert(scored.graph);
    }
    EXPECT_EQ(result.structures.size(), 543U);  // The acyclic graphs on four labelled nodes.
    EXPECT_EQ(graphs.size(), 543U);
  }
}

TEST(StructureSearch, BoundsSaveFits) {
  const ModelSpec spec = spec_of(10);
  for (std::uint64_t problem = 0; problem < 4; ++problem) {
    Regressions scorer(spec, Key{3}.child(problem));
    const SearchResult plain = search_checked(spec, scorer, {.method = SearchMethod::a_star});
    EXPECT_EQ(plain.families_fitted, 10U << 9);
    for (const SearchOptions& options : exact_methods()) {
      if (options.method == SearchMethod::bounding_conflicts) {
        const SearchResult bounded = search_checked(spec, scorer, options);
        EXPECT_EQ(bounded.structures[0].graph, plain.structures[0].graph);
        const std::size_t quarters = options.rule == EvaluationRule::wide ? 1 : 3;
        EXPECT_LT(bounded.families_fitted, plain.families_fitted * quarters / 4);
      }
    }
  }
}

TEST(StructureSearch, GivesTrueScoresWhenFitsStopShortOfTheirOptima) {
  struct Erratic : FamilyScorer {
    double likelihood(std::size_t child, AttributeSet parents) override {
      return static_cast<double>(size_of(parents)) + 3 * RandomStream({child, parents}).uniform();
    }
    double penalty(std::size_t, AttributeSet parents) const override {
      return static_cast<double>(size_of(parents));
    }
  } erratic;
  const ModelSpec spec = spec_of(4);
  const std::vector<ScoredGraph> all = every_graph(spec, erratic);
  for (SearchOptions options : exact_methods()) {
    options.structures = all.size();
    const SearchResult result = search_structures(Constraints(spec), erratic, options);
    ASSERT_EQ(result.structures.size(), all.size());
    for (std::size_t rank = 0; rank < all.size(); ++rank) {
      EXPECT_EQ(result.structures[rank].graph, all[rank].graph);
    }
  }
}

TEST(StructureSearch, TabuListsAllowedGraphsAndMostlyFindsTheBest) {
  std::size_t found = 0;
  for (std::uint64_t problem = 0; problem < 100; ++problem) {
    RandomStream random(Key{4}.child(problem));
    const ModelSpec spec = random_spec(random);
    Regressions scorer(spec, Key{5}.child(problem));
    const std::vector<ScoredGraph> all = every_graph(spec, scorer);
    const SearchResult result =
        search_checked(spec, scorer, {.method = SearchMethod::tabu, .structures = 5});
    EXPECT_FALSE(result.optimal);
    EXPECT_EQ(result.structures.size(), std::min<std::size_t>(5, all.size()));
    auto rest = all.begin();
    for (const ScoredGraph& scored : result.structures) {
      rest = std::ranges::find(rest, all.end(), scored.graph, &ScoredGraph::graph);
      ASSERT_NE(rest, all.end());
      EXPECT_NEAR(scored.score, (rest++)->score, 1e-9);
    }
    found += result.structures[0].graph == all[0].graph ? 1 : 0;
  }
  EXPECT_GE(found, 90U);
}

/// Each attribute gains from the next one alone.
struct Chain : FamilyScorer {
  double likelihood(std::size_t child, AttributeSet parents) override {
    return ((parents >> child) & 2) != 0 ? 10 : 0;
  }
  double penalty(std::size_t /*child*/, AttributeSet parents) const override {
    return static_cast<double>(size_of(parents));
  }
};

TEST(StructureSearch, TakesManyAttributesByTabuSearchUnlessRulesNarrowThem) {
  Chain chain;
  ModelSpec spec = spec_of(most_attributes);
  const SearchResult open = search_structures(Constraints(spec), chain);
  EXPECT_FALSE(open.optimal);
  EXPECT_EQ(open.structures[0].score, 63 * 9);
  EXPECT_REFUSED(search_structures(Constraints(spec), chain, {.method = SearchMethod::a_star}),
                 "use tabu search");

  spec.other_edges = false;
  for (std::size_t from = 1; from < most_attributes; ++from) {
    spec.edges.push_back({.from = from, .to = from - 1});
    spec.edges.push_back({.from = from, .to = from / 2});
  }
  const SearchResult narrow = search_structures(Constraints(spec), chain);
  EXPECT_TRUE(narrow.optimal);
  EXPECT_EQ(narrow.structures[0].graph, open.structures[0].graph);
}

TEST(StructureSearch, StopsWhenInterrupted) {
  Chain chain;
  const std::atomic<bool> interrupt = true;
  EXPECT_THROW((void)search_structures(Constraints(spec_of(3)), chain, {.interrupt = &interrupt}),
               Interrupted);
}

}  // namespace
}  // namespace sonde
