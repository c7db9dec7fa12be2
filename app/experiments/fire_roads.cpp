#include "sonde/app/experiments/fire_roads.h"

#include "sonde/app/experiments/planner_campaign.h"

namespace sonde {
namespace {

constexpr const char* escape_study =
#include "studies/fire-escape.toml.inc"
    ;
constexpr const char* response_study =
#include "studies/fire-response.toml.inc"
    ;

}  // namespace

Experiment fire_escape_experiment() {
  const Estimate qdas{.mean = 0.5, .se = 0.09};
  return {.name = "fire-escape",
          .source = "thesis Table 3.2, at 180 s a move",
          .data = DataStanding::rebuilt,
          .run = planner_campaign(
              {.study = escape_study,
               .quantity = "chance of confirming an escape route",
               .published = {{"qdas", qdas},
                             {"info-max", estimate_rate(0, 30)},
                             {"qdas-published", qdas}},
               .note = "The published search gives about 0.5 with 30 rollouts a move; here it has "
                       "2,000."})};
}

Experiment fire_response_experiment() {
  const Estimate qdas{.mean = 0.798, .se = 0.029};
  return {.name = "fire-response",
          .source = "thesis Table 3.3, at 120 s a move",
          .data = DataStanding::rebuilt,
          .run = planner_campaign(
              {.study = response_study,
               .quantity = "chance of naming the best road to clear",
               .published = {{"qdas", qdas},
                             {"info-max", {.mean = 0.570, .se = 0.038}},
                             {"qdas-published", qdas}},
               .note = "The published search gives about 0.8 with 30 rollouts of 200 worlds a "
                       "move."})};
}

}  // namespace sonde
