#include "sonde/models/acygp/structural_em.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace sonde {
namespace {

constexpr int most_searches = 12;
constexpr int most_steps = 25;     // Between two searches.
constexpr double settled = 0.003;  // A gain in log likelihood that is not worth another step.

Laws maximise_all(Trainer& trainer, const Constraints& constraints, const Graph& graph) {
  Laws laws(graph.size());
  for (const std::size_t child : Members{constraints.modelled()}) {
    laws[child] = trainer.maximise(child, graph[child]);
  }
  return laws;
}

double penalty_of(const Trainer& trainer, const Constraints& constraints, const Graph& graph) {
  double penalty = 0;
  for (const std::size_t child : Members{constraints.modelled()}) {
    penalty += trainer.penalty(child, graph[child]);
  }
  return penalty;
}

/// Returns the log likelihood of the laws that it leaves.
double run_em(Trainer& trainer, const Constraints& constraints, const Graph& graph, Laws& laws) {
  double likelihood = -std::numeric_limits<double>::infinity();
  for (int step = 0; step < most_steps; ++step) {
    laws = maximise_all(trainer, constraints, graph);
    const double before = std::exchange(likelihood, trainer.expect(laws));
    if (likelihood < before + settled) {
      break;
    }
  }
  return likelihood;
}

}  // namespace

Fit structural_em(Trainer& trainer, const Constraints& constraints, const FitOptions& options,
                  Fit start) {
  Fit fit = std::move(start);
  fit.inducing_points = trainer.inducing_points();
  SearchOptions search_options = options.search_options();
  search_options.start = fit.laws.empty() ? constraints.required() : fit.structures.front().graph;
  const auto search = [&] {
    SearchResult result = trainer.search(constraints, search_options);
    fit.optimal = result.optimal;
    fit.families_fitted += result.families_fitted;
    search_options.start = result.structures.front().graph;
    return std::move(result.structures);
  };
  if (trainer.complete()) {
    fit.structures = search();
    fit.laws = maximise_all(trainer, constraints, fit.structures.front().graph);
    return fit;
  }

  if (fit.laws.empty()) {
    fit.laws = maximise_all(trainer, constraints, Graph(constraints.attributes()));
  }
  trainer.expect(fit.laws);
  std::vector<ScoredGraph> structures = search();
  double best = -std::numeric_limits<double>::infinity();
  for (int round = 0; round < most_searches; ++round) {
    const Graph graph = structures.front().graph;
    Laws laws;
    const double score =
        run_em(trainer, constraints, graph, laws) - penalty_of(trainer, constraints, graph);
    if (round > 0 && !(score > best)) {
      break;
    }
    best = score;
    fit.laws = std::move(laws);
    fit.structures = std::exchange(structures, search());
    if (structures.front().graph == graph) {
      // The search may have found a better optimum for some family.
      fit.laws = maximise_all(trainer, constraints, graph);
      fit.structures = structures;
      if (trainer.expect(fit.laws) - penalty_of(trainer, constraints, graph) <
          best + 10 * settled) {
        break;
      }
    }
  }
  return fit;
}

}  // namespace sonde
