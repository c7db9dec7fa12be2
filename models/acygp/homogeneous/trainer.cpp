#include <cmath>
#include <map>
#include <optional>
#include <utility>

#include "sonde/models/acygp/homogeneous/child_fitter.h"
#include "sonde/models/acygp/homogeneous/homogeneous.h"
#include "sonde/models/acygp/homogeneous/inducing_basis.h"

namespace sonde {
namespace {

/// Readings that never vary would drive the sd to 0, and leave no uncertainty anywhere. So such an
/// attribute is given the table's guess at its scale, and lengths of a third of the inputs' spread.
ModelSpec with_guesses(ModelSpec spec, const StandardTable& table) {
  const Eigen::VectorXd spreads = input_spreads(spec, table.inputs);
  for (const std::size_t attribute : Members{table.modelled & ~table.varying}) {
    AttributeSpec& told = spec.attributes[attribute];
    told.sd = told.sd.value_or(table.scales[attribute]);
    told.scatter = told.scatter.value_or(0);
    told.shape = told.shape.value_or(1);
    told.waves = 1;
    if (table.read[attribute].empty()) {
      told.mean = table.centres[attribute];
    }
    for (auto input = std::ssize(told.lengths); input < spreads.size(); ++input) {
      told.lengths.push_back(spreads[input] > 0 ? spreads[input] / 3 : 1);
    }
  }
  return spec;
}

Graph possible_edges(const Constraints& constraints) {
  Graph graph = constraints.required();
  for (std::size_t child = 0; child < graph.size(); ++child) {
    graph[child] |= constraints.optional(child);
  }
  return graph;
}

class HomogeneousTrainer final : public Trainer {
 public:
  HomogeneousTrainer(const ModelSpec& spec, const Observations& table, const FitOptions& options,
                     AttributeSet errors_to_hide)
      : table_(spec, table, errors_to_hide),
        spec_(with_guesses(spec, table_)),
        options_(options),
        possible_(possible_edges(Constraints(spec))),
        rows_(table_.rows_that_matter(possible_)),
        inducing_(choose_inducing(spec, table_, rows_, options.inducing_points)),
        fitters_(table_.attributes()) {
    for (const std::size_t child : Members{table_.modelled}) {
      const auto [entry, added] =
          shared_.try_emplace(rows_[child], spec_, table_, rows_[child], inducing_);
      SharedRows& shared = entry->second;
      if (added) {
        shared.fill({.values = table_.values});
      }
      fitters_[child].emplace(spec_, table_, child, shared, options.interrupt);
      complete_ &= (shared.uncertain() & (possible_[child] | set_of(child))) == 0;
    }
    const auto read = std::ranges::count_if(
        table_.read_in, [&](AttributeSet set) { return (set & table_.modelled) != 0; });
    edge_penalty_ = options.penalise_edges && read > 0 ? std::log(read) / 2 : 0;
  }

  double likelihood(std::size_t child, AttributeSet parents) override {
    return fitters_[child]->fit(parents).likelihood;
  }

  [[nodiscard]] double penalty(std::size_t /*child*/, AttributeSet parents) const override {
    return edge_penalty_ * static_cast<double>(size_of(parents));
  }

  double expect(const Laws& laws) override {
    const std::vector<StandardLaw> standard = table_.standardise(laws);
    const Filling filling = inducing_.rows() == 0
                                ? fill_exactly(table_, standard, rows_)
                                : fill_by_inducing(table_, standard, rows_, inducing_);
    for (auto& [rows, shared] : shared_) {
      shared.fill(filling);
    }
    for (const std::size_t child : Members{table_.modelled}) {
      fitters_[child]->restart(standard[child]);
    }
    expected_ = true;
    return filling.likelihood;
  }

  AttributeLaw maximise(std::size_t child, AttributeSet parents) override {
    if (expected_ || rows_[child] == table_.read[child]) {
      return law_of(child, fitters_[child]->improve(parents).law);
    }
    SharedRows own(spec_, table_, table_.read[child], inducing_);
    own.fill({.values = table_.values});
    return law_of(child,
                  ChildFitter(spec_, table_, child, own, options_.interrupt).fit(parents).law);
  }

  [[nodiscard]] bool complete() const override { return complete_; }
  [[nodiscard]] bool smooth() const override { return true; }
  [[nodiscard]] std::size_t inducing_points() const override { return inducing_.rows(); }

  /// An exact search of a wide problem scores very many families. So tabu search first finds most
  /// of those that are worth a fit, and while it still moves EM on, its graph will do.
  SearchResult search(const Constraints& constraints, const SearchOptions& asked) override {
    if (asked.method != SearchMethod::automatic) {
      return Trainer::search(constraints, asked);
    }
    const std::size_t width = search_width(constraints);
    std::size_t fitted = asked.start.empty() ? 0 : fit_families(asked.start);
    if (width > widest_quick_search) {
      SearchResult local = search_ceilings(constraints, asked, SearchMethod::tabu, fitted);
      if (width > widest_automatic_search ||
          (!complete_ && local.structures.front().graph != asked.start)) {
        return local;
      }
      fitted = local.families_fitted;
    }
    return search_ceilings(constraints, asked, SearchMethod::a_star, fitted);
  }

 private:
  static constexpr std::size_t widest_quick_search = 10;

  struct Ceilings final : FamilyScorer {
    explicit Ceilings(HomogeneousTrainer& of) : trainer(of) {}
    double likelihood(std::size_t child, AttributeSet parents) override {
      return trainer.fitters_[child]->ceiling(parents);
    }
    [[nodiscard]] double penalty(std::size_t child, AttributeSet parents) const override {
      return trainer.penalty(child, parents);
    }
    HomogeneousTrainer& trainer;
  };

  /// Searches over ceilings, fits the families of the best graphs, and goes round until all of
  /// those have been fitted. No other graph can then be better, unless a ceiling was too low.
  SearchResult search_ceilings(const Constraints& constraints, SearchOptions options,
                               SearchMethod method, std::size_t fitted) {
    options.method = method;
    Ceilings ceilings(*this);
    while (true) {
      SearchResult result = search_structures(constraints, ceilings, options);
      result.families_fitted = fitted;
      for (const ScoredGraph& structure : result.structures) {
        fitted += fit_families(structure.graph);
      }
      if (fitted == result.families_fitted) {
        return result;
      }
      options.start = result.structures.front().graph;
    }
  }

  /// Returns how many had not been fitted.
  std::size_t fit_families(const Graph& graph) {
    std::size_t count = 0;
    for (const std::size_t child : Members{table_.modelled}) {
      count += fitters_[child]->has_fitted(graph[child]) ? 0 : 1;
      fitters_[child]->fit(graph[child]);
    }
    return count;
  }

  /// What the spec fixes comes back as it was given, without rounding.
  [[nodiscard]] AttributeLaw law_of(std::size_t child, const StandardLaw& standard) const {
    const AttributeSpec& told = spec_.attributes[child];
    AttributeLaw law = table_.in_users_units(child, standard);
    law.mean[0] = told.mean.value_or(law.mean[0]);
    law.sd = told.sd.value_or(law.sd);
    law.scatter = told.scatter.value_or(law.scatter);
    law.kernel.shape = told.shape.value_or(law.kernel.shape);
    const Limits limits = weight_limits(spec_, child);
    for (auto& [parent, weights] : law.parents) {
      const auto at = static_cast<Eigen::Index>(parent);
      weights(0, 0) = std::clamp(weights(0, 0), limits.least[at], limits.most[at]);
    }
    return law;
  }

  StandardTable table_;
  ModelSpec spec_;
  FitOptions options_;
  Graph possible_;
  std::vector<RowList> rows_;  ///< That each attribute is fitted on.
  Eigen::MatrixXd inducing_;
  std::map<RowList, SharedRows> shared_;
  std::vector<std::optional<ChildFitter>> fitters_;
  double edge_penalty_ = 0;
  bool complete_ = true;
  bool expected_ = false;
};

}  // namespace

std::unique_ptr<Trainer> homogeneous_trainer(const ModelSpec& spec, const Observations& table,
                                             const FitOptions& options,
                                             AttributeSet errors_to_hide) {
  return std::make_unique<HomogeneousTrainer>(spec, table, options, errors_to_hide);
}

}  // namespace sonde
