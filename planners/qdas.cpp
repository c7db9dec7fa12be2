#include "sonde/planners/qdas.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <utility>

#include "sonde/planners/route_search.h"
#include "sonde/planners/search_options.h"

namespace sonde {
namespace {

constexpr std::int64_t default_rollouts = 2000;

struct Settings {
  Effort effort;
  Sampling sampling;
  RouteSearchOptions search;
  std::optional<Query> own_query;  ///< Pursued in place of the mission's.
};

class Qdas final : public Planner {
 public:
  Qdas(Draft draft, Settings settings) : draft_(std::move(draft)), settings_(std::move(settings)) {}

  Decision decide(const Situation& situation, Key key) override {
    Budget budget(settings_.effort, situation.interrupt);
    const Query& query = settings_.own_query ? *settings_.own_query : situation.query;
    const auto evaluator = make_evaluator(situation.belief, query, situation.readings,
                                          settings_.sampling, key.child(0));
    draft_.start(situation);
    ScoredRoute best =
        search_routes(situation.vehicle, draft_, *evaluator, rest_, settings_.search, budget, key);
    rest_.assign(best.places.begin() + 1, best.places.end());

    // Information is counted from now, so it forecasts the score only before the first reading.
    const bool forecasts =
        !settings_.own_query &&
        (query.objective.kind != Objective::Kind::information || situation.readings.empty());
    return {.route = std::move(best.places),
            .expected = forecasts ? std::optional(best.score) : std::nullopt};
  }

 private:
  Draft draft_;
  Settings settings_;
  std::vector<Place> rest_;  ///< Of the last route chosen.
};

std::vector<Option> declarations() {
  std::vector<Option> options = effort_options(default_rollouts);
  std::ranges::move(sampling_options(), std::back_inserter(options));
  options.insert(
      options.end(),
      {{.name = "samples",
        .type = OptionType::integer,
        .help = "worlds added to a route's estimate by each rollout, as in the thesis; left out, "
                "a route is scored on all `worlds` at once",
        .least = 1,
        .most = 1 << 20},
       {.name = "exploration",
        .type = OptionType::number,
        .help = "the weight of the bonus for little-tried moves; the thesis has 1",
        .fallback = 0.3,
        .least = 0},
       {.name = "scale_exploration",
        .type = OptionType::flag,
        .help = "scale that bonus to the range of rewards seen; the thesis does not",
        .fallback = true},
       {.name = "prefer_new",
        .type = OptionType::flag,
        .help = "favour moves that read something new in rollouts; the thesis does not",
        .fallback = true}});
  return options;
}

PlannerFactory factory(const Options& options, const Problem& problem,
                       std::optional<Query> own_query) {
  Settings settings{.effort = read_effort(options, default_rollouts),
                    .sampling = read_sampling(options),
                    .search = {.exploration = options.number("exploration"),
                               .scaled = options.flag("scale_exploration"),
                               .prefer_new = options.flag("prefer_new")},
                    .own_query = std::move(own_query)};
  if (options.has("samples")) {
    settings.search.samples = static_cast<std::size_t>(options.integer("samples"));
    settings.sampling.always_draw = true;
  }
  return [draft = Draft(problem), settings] { return std::make_unique<Qdas>(draft, settings); };
}

}  // namespace

PlannerKind qdas_planner() {
  return {.name = "qdas",
          .help = "the thesis's planner: the first move of the best fixed route for the query",
          .options = declarations(),
          .make = [](const Options& options, const Problem& problem) {
            return factory(options, problem, std::nullopt);
          }};
}

PlannerKind info_max_planner() {
  return {.name = "info-max",
          .help = "the search of qdas, for information about everything; it ignores the query",
          .options = declarations(),
          .make = [](const Options& options, const Problem& problem) {
            return factory(options, problem,
                           Query{.objective = {.kind = Objective::Kind::information}});
          }};
}

}  // namespace sonde
