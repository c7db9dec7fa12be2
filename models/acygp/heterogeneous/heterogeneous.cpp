#include "sonde/models/acygp/heterogeneous/heterogeneous.h"

#include <algorithm>
#include <cmath>

#include "sonde/models/acygp/heterogeneous/child_families.h"
#include "sonde/models/acygp/heterogeneous/table_posterior.h"

namespace sonde {
namespace {

class HeterogeneousTrainer final : public Trainer {
 public:
  HeterogeneousTrainer(const ModelSpec& spec, const Observations& table, const FitOptions& options)
      : table_(spec, table), posterior_(table_, options), children_(spec.attributes.size()) {
    double rows = 0;
    for (Eigen::Index row = 0; row < table_.rows(); ++row) {
      rows += (table_.read(row) & table_.modelled()) != 0 ? 1 : 0;
    }
    weight_penalty_ = options.penalise_edges ? std::log(std::max(rows, 2.0)) / 2 : 0;

    Laws alone(children_.size());
    for (const std::size_t child : Members{table_.modelled()}) {
      children_[child] = std::make_unique<ChildFamilies>(table_, child, posterior_.problem(child),
                                                         options.interrupt);
      alone[child] = maximise(child, 0);
    }
    if (table_.uncertain_anywhere() != 0) {
      expect(alone);
    }
  }

  double likelihood(std::size_t child, AttributeSet parents) override {
    ChildFamilies& families = *children_[child];
    return families.likelihood(parents) + (families.has_tuned(parents) ? 0 : hope_);
  }

  [[nodiscard]] double penalty(std::size_t child, AttributeSet parents) const override {
    Eigen::Index terms = 0;
    for (const std::size_t parent : Members{parents}) {
      terms += table_.column(parent).latents();
    }
    return weight_penalty_ * static_cast<double>(terms * table_.column(child).latents());
  }

  double expect(const Laws& laws) override {
    for (const std::size_t child : Members{posterior_.update(laws)}) {
      children_[child]->regressors_changed();
    }
    double sum = 0;
    for (const std::size_t child : Members{table_.modelled()}) {
      sum += children_[child]->score(posterior_.family(child));
    }
    return sum;
  }

  AttributeLaw maximise(std::size_t child, AttributeSet parents) override {
    const FamilyPosterior& family = children_[child]->tuned(parents);
    posterior_.suggest(child, family);
    AttributeLaw law = posterior_.problem(child).weights.law(parents, family.coefficients);
    law.sd = family.sd;
    law.kernel = family.kernel;
    law.scatter = family.scatter;
    return law;
  }

  [[nodiscard]] bool complete() const override { return table_.uncertain_anywhere() == 0; }

  [[nodiscard]] std::size_t inducing_points() const override {
    Eigen::Index most = 0;
    for (const std::size_t child : Members{table_.modelled()}) {
      most = std::max(most, posterior_.problem(child).layout.inducing.rows());
    }
    return static_cast<std::size_t>(most);
  }

  // Tunes the families of the best graphs until they have no others. At first the untuned ones are
  // given what tuning tends to add, so that close rivals get their turn.
  SearchResult search(const Constraints& constraints, const SearchOptions& asked) override {
    constexpr int most_rounds = 8;
    SearchOptions options = asked;
    if (asked.method == SearchMethod::automatic &&
        search_width(constraints) <= widest_automatic_search) {
      options.method = SearchMethod::a_star;  // An estimate costs less than a bound on it would.
    }
    SearchResult result;
    std::size_t tuned = 0;
    for (const double hope : {1.5, 0.0}) {
      hope_ = hope;
      for (int round = 0; round < most_rounds; ++round) {
        result = search_structures(constraints, *this, options);
        options.start = result.structures.front().graph;
        const std::size_t fresh = tune(result.structures);
        tuned += fresh;
        if (fresh == 0) {
          break;
        }
      }
    }
    result.families_fitted = tuned;
    return result;
  }

 private:
  /// Returns how many families had not been tuned before.
  std::size_t tune(const std::vector<ScoredGraph>& structures) {
    std::size_t fresh = 0;
    for (const ScoredGraph& structure : structures) {
      for (const std::size_t child : Members{table_.modelled()}) {
        if (!children_[child]->has_tuned(structure.graph[child])) {
          children_[child]->tuned(structure.graph[child]);
          ++fresh;
        }
      }
    }
    return fresh;
  }

  MixedTable table_;
  TablePosterior posterior_;
  std::vector<std::unique_ptr<ChildFamilies>> children_;  ///< Null for a known attribute.
  double weight_penalty_ = 0;
  double hope_ = 0;  ///< What search() adds to the estimate for a family that is not tuned.
};

}  // namespace

std::unique_ptr<Trainer> heterogeneous_trainer(const ModelSpec& spec, const Observations& table,
                                               const FitOptions& options) {
  return std::make_unique<HeterogeneousTrainer>(spec, table, options);
}

Prediction predict_heterogeneous(const ModelSpec& spec, const Laws& laws, const Observations& table,
                                 const FitOptions& options) {
  const MixedTable mixed(spec, table);
  TablePosterior posterior(mixed, options);
  posterior.update(laws);
  if (!std::ranges::all_of(laws, [](const AttributeLaw& law) { return law.parents.empty(); })) {
    posterior.update(laws);  // The first took doubtful parents at their word.
  }
  return posterior.predict(laws);
}

}  // namespace sonde
