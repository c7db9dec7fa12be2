#include "sonde/campaign/study_replays.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace sonde {
namespace {

constexpr double usual_trials = 3;
constexpr double usual_steps = 25;
constexpr double usual_rows = 2e6;
constexpr double most_rows = 50e6;

double moves_of(const Case& one) { return one.simulator.operation().moves(); }

/// Of all the planners together.
double rows_a_step(const Case& one) {
  const Domain& domain = *one.simulator.problem().prior->domain();
  return static_cast<double>(one.planners.size() * domain.attributes.size() * domain.sites.size());
}

/// A long mission keeps evenly spaced steps. Past that it gives up trials first, and then steps.
ReplayPlan fitted(const Case& one, double rows) {
  const double steps = std::floor(rows / rows_a_step(one));
  const double stride = std::max(1.0, std::ceil(moves_of(one) / usual_steps));
  if (const double trials = std::floor(steps / (std::ceil(moves_of(one) / stride) + 1));
      trials >= 1) {
    return {.trials = static_cast<std::uint64_t>(std::min(trials, usual_trials)),
            .stride = static_cast<std::uint32_t>(stride)};
  }
  if (steps < 2) {
    return {};
  }
  return {.trials = 1,
          .stride = static_cast<std::uint32_t>(std::ceil(moves_of(one) / (steps - 1)))};
}

}  // namespace

void plan_replays(const Options& top, std::span<Case> cases) {
  if (!top.has("replays")) {
    for (Case& one : cases) {
      one.replays = fitted(one, usual_rows / static_cast<double>(cases.size()));
    }
    return;
  }
  double rows_a_trial = 0;
  for (Case& one : cases) {
    one.replays = {.trials = static_cast<std::uint64_t>(top.integer("replays"))};
    rows_a_trial += rows_a_step(one) * (moves_of(one) + 1);
  }
  if (const double most = std::floor(most_rows / rows_a_trial);
      static_cast<double>(top.integer("replays")) > most) {
    top.fail("replays",
             fmt::format("'replays' can be at most {:.0f} here, since each takes {:.0f} rows and "
                         "the limit is {:.0f}; left out, it keeps what fits",
                         most, rows_a_trial, most_rows));
  }
}

}  // namespace sonde
