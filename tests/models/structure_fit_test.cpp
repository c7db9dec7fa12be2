#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cmath>

#include "sonde/core/random.h"
#include "sonde/models/acygp/fit.h"
#include "support/every_graph.h"

namespace sonde {
namespace {

constexpr Eigen::Index usual_rows = 40;

/// Each attribute is a few slow waves, plus noise, plus multiples of some earlier attributes.
Observations random_table(Key key, Eigen::Index attributes = 5, Eigen::Index rows = usual_rows) {
  RandomStream random(key);
  Observations table{.inputs = Eigen::VectorXd::LinSpaced(rows, 0, 10),
                     .values = Eigen::MatrixXd(rows, attributes),
                     .noise = std::vector<Noise>(attributes)};
  for (Eigen::Index child = 0; child < attributes; ++child) {
    auto values = table.values.col(child);
    for (double& value : values) {
      value = 0.3 * random.normal();
    }
    for (int wave = 0; wave < 3; ++wave) {
      const double frequency = random.normal();
      values.array() += (frequency * table.inputs.array() + 7 * random.uniform()).sin();
    }
    for (Eigen::Index parent = 0; parent < child; ++parent) {
      values += (random.below(3) == 0 ? random.normal() : 0) * table.values.col(parent);
    }
  }
  return table;
}

ModelSpec open_spec(Eigen::Index attributes = 5) {
  ModelSpec spec{.inputs = {{"x"}}};
  for (Eigen::Index attribute = 0; attribute < attributes; ++attribute) {
    spec.attributes.push_back({.name = fmt::format("a{}", attribute)});
  }
  return spec;
}

/// Scores a family by training a model that has nothing else, so no search or bound is involved.
class SeparateFits : public FamilyScorer {
 public:
  explicit SeparateFits(const Observations& table) : table_(table) {}

  double likelihood(std::size_t child, AttributeSet parents) override {
    ModelSpec spec = open_spec();
    spec.other_edges = false;
    for (std::size_t attribute = 0; attribute < spec.attributes.size(); ++attribute) {
      spec.attributes[attribute].known = attribute != child;
    }
    for (const std::size_t parent : Members{parents}) {
      spec.edges.push_back({parent, child, EdgeRule::Presence::required});
    }
    return fit_acygp(spec, table_, {.penalise_edges = false}).structures[0].score;
  }

  double penalty(std::size_t /*child*/, AttributeSet parents) const override {
    return 0.5 * std::log(usual_rows) * static_cast<double>(size_of(parents));
  }

 private:
  const Observations& table_;
};

TEST(StructureOfAFit, IsTheOneThatExhaustiveSearchFinds) {
  std::size_t plain_fits = 0;
  std::size_t bounded_fits = 0;
  for (std::uint64_t problem = 0; problem < 10; ++problem) {
    SCOPED_TRACE(problem);
    const Observations table = random_table(Key{1}.child(problem));
    SeparateFits scorer(table);
    const ScoredGraph best = every_graph(open_spec(), scorer).front();
    const auto fits_by = [&](const FitOptions& options) {
      const Fit fit = fit_acygp(open_spec(), table, options);
      EXPECT_EQ(fit.structures[0].graph, best.graph);
      // A fit in a search has other starts, and may end at a neighbouring optimum.
      EXPECT_NEAR(fit.structures[0].score, best.score, 0.2);
      return fit.families_fitted;
    };
    fits_by({.search = SearchMethod::automatic});
    plain_fits += fits_by({.search = SearchMethod::a_star});
    bounded_fits += fits_by({.search = SearchMethod::bounding_conflicts});
    for (const EvaluationRule rule :
         {EvaluationRule::active, EvaluationRule::best_parents, EvaluationRule::until_exact}) {
      fits_by({.search = SearchMethod::bounding_conflicts, .rule = rule});
    }
  }
  EXPECT_LT(bounded_fits, plain_fits * 3 / 4);
}

TEST(StructureOfAFit, NeedsFewFitsForManyAttributesAndRows) {
  const Observations table = random_table(Key{2}, 11, 120);
  const Fit fit = fit_acygp(open_spec(11), table);
  EXPECT_TRUE(fit.optimal);
  EXPECT_LT(fit.families_fitted, 11 * 1024 / 50);
  const Fit local =
      fit_acygp(open_spec(11), table, {.search = SearchMethod::tabu, .tabu = {.restarts = 0}});
  EXPECT_GT(fit.structures[0].score, local.structures[0].score - 0.2);
}

}  // namespace
}  // namespace sonde
