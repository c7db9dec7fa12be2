#include "sonde/planners/region_sensing/region_sensing.h"

#include <cmath>
#include <numbers>
#include <numeric>

namespace sonde {
namespace {

const SensedGrid& grid_in(const Situation& situation) {
  return dynamic_cast<const SourceSearch&>(situation.belief).grid();
}

class PointSensing final : public Planner {
 public:
  Decision decide(const Situation& situation, Key /*key*/) override {
    const std::vector<Site>& cells = grid_in(situation).open_cells;
    return sense_region(
        cells[(situation.readings.size() + situation.awaited.size()) % cells.size()]);
  }
};

class CompressiveSensing final : public Planner {
 public:
  Decision decide(const Situation& situation, Key key) override {
    std::vector<float> weights(grid_in(situation).cells());
    RandomStream(key).fill_normal(weights);
    Decision decision{.route = {situation.state.place}, .aim = {weights.begin(), weights.end()}};
    std::vector<double>& aim = decision.aim;
    const double scale =
        1 / std::sqrt(std::transform_reduce(aim.begin(), aim.end(), aim.begin(), 0.0));
    for (double& weight : aim) {
      weight *= scale;
    }
    return decision;
  }
};

template <class Rule>
PlannerSetup set_up_sensing(const Options& options, const Problem& problem) {
  (void)source_search_of(problem, options);
  return PlannerFactory([] { return std::make_unique<Rule>(); });
}

}  // namespace

const SourceSearch& source_search_of(const Problem& problem, const Options& options) {
  const auto* search = dynamic_cast<const SourceSearch*>(problem.prior.get());
  if (search == nullptr) {
    options.fail("kind", "this planner needs the scenario and the model 'sources'");
  }
  return *search;
}

double signal_to_noise(const SourceSearch& search, const Problem& problem) {
  return search.strength() / problem.prior->domain()->traits.front().noise.sd;
}

double mean_over_noise(const std::function<double(double)>& function) {
  constexpr int reach = 32;
  constexpr double step = 0.25;
  double sum = 0;
  for (int point = -reach; point <= reach; ++point) {
    const double z = point * step;
    sum += std::exp(-z * z / 2) * function(z);
  }
  return sum * step / std::sqrt(2 * std::numbers::pi);
}

PlannerKind point_sensing_planner() {
  return {.name = "point-sensing",
          .help = "for sources: every cell in turn, over and over",
          .make = set_up_sensing<PointSensing>};
}

PlannerKind compressive_planner() {
  return {.name = "compressive",
          .help = "for sources: aims the sensor at random normal weights over all cells",
          .make = set_up_sensing<CompressiveSensing>};
}

}  // namespace sonde
