#include "sonde/planners/qdas.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <utility>

#include "sonde/planners/route_search.h"
#include "sonde/planners/search_options.h"
#include "sonde/planners/shortlist.h"

namespace sonde {
namespace {

constexpr std::int64_t default_rollouts = 2000;

struct Settings {
  Effort effort;
  Sampling sampling;
  RouteSearchOptions search;
  Query query;
  Goal goal;
  bool forecasts;  ///< Whether the query is the mission's own.
};

class Qdas final : public Planner {
 public:
  Qdas(RouteDraft draft, Settings settings)
      : draft_(std::move(draft)), settings_(std::move(settings)) {}

  // Thesis Algorithm 3.
  Decision decide(const Situation& situation, Key key) override {
    Budget budget(settings_.effort, situation.interrupt);
    Objective& objective = settings_.query.objective;
    if (evaluator_) {
      objective.best_share =
          evaluator_->share_left(last_.probes, situation.readings.subspan(read_));
      if (objective.best_share == 0) {
        return {};
      }
    }
    evaluator_.emplace(situation.belief, settings_.query, situation.readings, settings_.sampling,
                       key.child(0), situation.awaited);
    read_ = situation.readings.size();
    draft_.start(situation);

    std::optional<Evaluator> crediting;
    if (draft_.bounded() && (!settings_.forecasts || situation.query.objective.best_share < 1)) {
      crediting.emplace(situation.belief, over_all_outcomes(situation.query), situation.readings,
                        settings_.sampling, key.child(1));
    }

    // The evaluator counts information from now.
    const bool from_now = objective.kind == Objective::Kind::information && read_ > 0;
    const auto& make_estimator = settings_.search.steps.estimator;
    last_ = search_routes(
        {.draft = draft_,
         .evaluator = *evaluator_,
         .crediting = crediting ? *crediting : *evaluator_,
         .goal = settings_.goal,
         .earned = situation.information_so_far(),
         .hint = std::span(last_.places).subspan(last_.places.empty() ? 0 : 1),
         .estimator =
             make_estimator ? make_estimator(situation, *evaluator_, key.child(2)) : nullptr},
        settings_.search, budget, key);
    const bool forecasts = settings_.forecasts && (!from_now || situation.score);
    return {.route = last_.places,
            .expected = forecasts ? std::optional(last_.reward) : std::nullopt};
  }

 private:
  RouteDraft draft_;
  Settings settings_;

  // From the last decision.
  std::optional<Evaluator> evaluator_;
  ScoredRoute last_;
  std::size_t read_ = 0;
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
                       const std::optional<Query>& own_query, QdasSteps steps = {}) {
  Settings settings{.effort = read_effort(options, default_rollouts),
                    .sampling = read_sampling(options, *problem.prior),
                    .search = {.exploration = options.number("exploration"),
                               .scaled = options.flag("scale_exploration"),
                               .prefer_new = options.flag("prefer_new"),
                               .steps = std::move(steps)},
                    .query = own_query.value_or(problem.query),
                    .goal = own_query ? Goal() : Goal(problem),
                    .forecasts = !own_query};
  if (options.has("samples")) {
    settings.search.samples = static_cast<std::size_t>(options.integer("samples"));
    settings.sampling.always_draw = true;
  }
  return with_shortlist(problem, [&](const Problem& shortened) -> PlannerFactory {
    return [draft = RouteDraft(shortened), settings] {
      return std::make_unique<Qdas>(draft, settings);
    };
  });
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

PlannerKind qdas_variant(std::string name, std::string help, QdasSteps steps) {
  return qdas_variant(std::move(name), std::move(help), {},
                      [steps = std::move(steps)](const Options&, const Problem&) { return steps; });
}

PlannerKind qdas_variant(std::string name, std::string help, const std::vector<Option>& options,
                         std::function<QdasSteps(const Options&, const Problem&)> make_steps) {
  std::vector<Option> all = declarations();
  all.insert(all.end(), options.begin(), options.end());
  return {.name = std::move(name),
          .help = std::move(help),
          .options = std::move(all),
          .make = [make = std::move(make_steps)](const Options& given, const Problem& problem) {
            return factory(given, problem, std::nullopt, make(given, problem));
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
