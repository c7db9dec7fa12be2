#include "sonde/models/acygp/structural_em.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace sonde {
namespace {

constexpr int most_searches = 12;
constexpr int most_steps = 25;  // Between two searches.

/// A gain that is not worth another step.
double negligible(double likelihood) { return std::max(0.003, 2e-5 * std::abs(likelihood)); }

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

/// Goes on past `to` by `factor` times the step from `from`.
Laws leap(const Laws& from, Laws to, double factor, AttributeSet modelled) {
  const auto scale_on = [&](double before, double& after) {
    after *= before > 0 && after > 0 ? std::clamp(std::pow(after / before, factor), 0.2, 5.0) : 1;
  };
  for (const std::size_t child : Members{modelled}) {
    const AttributeLaw& before = from[child];
    AttributeLaw& law = to[child];
    law.mean += factor * (law.mean - before.mean);
    scale_on(before.sd, law.sd);
    scale_on(before.scatter, law.scatter);
    scale_on(before.kernel.shape, law.kernel.shape);
    for (std::size_t input = 0; input < law.kernel.lengths.size(); ++input) {
      scale_on(before.kernel.lengths[input], law.kernel.lengths[input]);
    }
    for (std::size_t at = 0; at < law.parents.size(); ++at) {
      law.parents[at].weights += factor * (law.parents[at].weights - before.parents[at].weights);
    }
  }
  return to;
}

/// Returns the log likelihood of the laws that it leaves. Where much is unknown, EM's steps shrink
/// by a steady ratio, and its gains by the square of it, so a leap can take their sum (Aitken).
double run_em(Trainer& trainer, const Constraints& constraints, const Graph& graph, Laws& laws,
              double likelihood = -std::numeric_limits<double>::infinity()) {
  double gain = 0;
  for (int step = 1;; ++step) {
    const Laws last = std::exchange(laws, maximise_all(trainer, constraints, graph));
    const double before = std::exchange(likelihood, trainer.expect(laws));
    const double last_gain = std::exchange(gain, likelihood - before);
    const double ratio = std::sqrt(gain / last_gain);
    if (!(gain >= negligible(likelihood)) || step == most_steps) {
      break;
    }
    // A leap may pass a limit, so the last word is always that of an M step.
    if (trainer.smooth() && step % 3 == 0 && ratio > 0.5) {
      const double factor = ratio < 0.95 ? ratio / (1 - ratio) : 19;
      const double there = trainer.expect(leap(last, laws, factor, constraints.modelled()));
      likelihood = there > likelihood ? there : trainer.expect(laws);
    }
  }
  return likelihood;
}

}  // namespace

Laws refine_laws(Trainer& trainer, const Constraints& constraints, Laws laws) {
  const double likelihood = trainer.expect(laws);
  run_em(trainer, constraints, constraints.required(), laws, likelihood);
  return laws;
}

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
          best + 10 * negligible(best)) {
        break;
      }
    }
  }
  return fit;
}

}  // namespace sonde
