// A Batch as text and as JSON.

#include <fmt/format.h>

#include <algorithm>

#include "sonde/live/batch.h"
#include "sonde/sim/mission/goal.h"
#include "sonde/store/geojson.h"

namespace sonde {
namespace {

struct ScoreWords {
  std::string heading;
  std::string meaning;
};

ScoreWords score_words(const Query& query) {
  const Objective& objective = query.objective;
  if (objective.kind == Objective::Kind::information) {
    return {"information",
            "what the readings are expected to tell about the answer, in nats; 0.69 halves the "
            "possibilities"};
  }
  if (objective.kind == Objective::Kind::probability) {
    return {"confidence", !objective.top
                              ? "the probability that the true answer is expected to have"
                          : *objective.top == 1 && query.spread == Spread::few
                              ? "the chance that the likeliest answer after those dives is right"
                              : "the chance that the true answer is among the likeliest, as many "
                                "or as wide as `top`"};
  }
  return query.shown ? ScoreWords{"chance", "that of an answer in the query's `within`"}
         : objective.top
             ? ScoreWords{"chance", "that the answer is among the `top` largest still possible"}
             : ScoreWords{"value", "the answer that is expected after those dives"};
}

/// The fewest dives after which the expected score meets the query's `until`.
std::optional<std::size_t> dives_to_settle(const Batch& batch, const Problem& problem) {
  const auto met = std::ranges::find_if(batch.stops, [&](const Batch::Stop& stop) {
    return Goal(problem).met(stop.score.objective);
  });
  return met == batch.stops.end() ? std::nullopt
                                  : std::optional<std::size_t>(met - batch.stops.begin());
}

std::vector<std::string> place_names(std::span<const Place> places, const Scenario& scenario) {
  std::vector<std::string> names;
  for (const Place place : places) {
    names.push_back(scenario.places[index(place)]);
  }
  return names;
}

std::string batch_notes(const Batch& batch, const Problem& problem) {
  const std::size_t dives = batch.stops.size() - 1;
  std::string notes;
  if (const std::optional<double>& until = problem.query.objective.until) {
    const std::optional<std::size_t> enough = dives_to_settle(batch, problem);
    notes += enough
                 ? fmt::format("On average it meets the query's `until` of {} at dive {}.\n",
                               *until, *enough)
                 : fmt::format("On average it falls short of the query's `until` of {}.\n", *until);
  }
  if (dives < batch.asked) {
    notes += fmt::format(
        "The vehicle's moves, the budgets or the risk bound leave only {} of the {} dives.\n",
        dives, batch.asked);
  }
  if (batch.stops.back().risk > 0) {
    notes +=
        "The risk is the mission's, summed so far. Scores assume that the vehicle gets there.\n";
  }
  if (!batch.way_home.empty()) {
    notes += fmt::format("Then to the base: {}.\n",
                         fmt::join(place_names(batch.way_home, *problem.scenario), ", "));
  }
  if (batch.final_risk > batch.stops.back().risk) {
    notes += fmt::format("That brings the risk to {:.3g}.\n", batch.final_risk);
  }
  if (!batch.earlier_query.empty()) {
    notes += fmt::format("The dives and scores are for {}, which is being asked now.\n",
                         batch.earlier_query);
  }
  for (const std::string& warning : batch.warnings) {
    notes += "Warning: " + warning + '\n';
  }
  return notes;
}

}  // namespace

std::string batch_text(const Batch& batch, const Problem& problem) {
  const ScoreWords words = score_words(problem.query);
  const Batch::Stop& last = batch.stops.back();
  const auto row = [&](const auto& dive, const auto& score, const auto& se, const auto& distance,
                       const auto& risk, const std::string& place) {
    return fmt::format("{:>5}  {:>11}  {:>14}{}{}  {}\n", dive, score, se,
                       last.distance_m > 0 ? fmt::format("  {:>9}", distance) : "",
                       last.risk > 0 ? fmt::format("  {:>8}", risk) : "", place);
  };
  std::string text = row("dives", words.heading, "standard error", "distance", "risk", "place");
  for (std::size_t dive = 0; const Batch::Stop& stop : batch.stops) {
    const std::string& place = problem.scenario->places[index(stop.place)];
    text += row(dive, fmt::format("{:#.4g}", stop.score.objective),
                fmt::format("{:.2g}", stop.score.se), fmt::format("{:.6g}", stop.distance_m),
                fmt::format("{:.3g}", stop.risk), place);
    ++dive;
  }
  return fmt::format("{}\nThe {} is {}.\n{}", text, words.heading, words.meaning,
                     batch_notes(batch, problem));
}

std::string batch_json(const Batch& batch, const Problem& problem) {
  const auto list = [&](std::span<const Place> places) {
    std::vector<std::string> names = place_names(places, *problem.scenario);
    std::ranges::transform(names, names.begin(), json_text);
    return fmt::format("[{}]", fmt::join(names, ","));
  };
  std::vector<std::string> curve;
  curve.reserve(batch.stops.size());
  for (const Batch::Stop& stop : batch.stops) {
    curve.push_back(fmt::format(
        R"({{"dives":{},"place":{},"score":{},"se":{},"distance":{},"risk":{}}})", curve.size(),
        json_text(problem.scenario->places[index(stop.place)]), json_number(stop.score.objective),
        json_number(stop.score.se), json_number(stop.distance_m), json_number(stop.risk)));
  }
  std::vector<std::string> warnings = batch.warnings;
  std::ranges::transform(warnings, warnings.begin(), json_text);
  const std::vector<Place> route = batch.route();
  const std::optional<std::size_t> enough = dives_to_settle(batch, problem);
  return fmt::format(
      R"({{"next":{},"batch":{},"way_home":{},"final_risk":{},"asked":{},"score_is":"{}","settled_at":{},"curve":[{}],"warnings":[{}]}})",
      route.empty() ? "null" : json_text(problem.scenario->places[index(route.front())]),
      list(std::span(route).first(curve.size() - 1)), list(batch.way_home),
      json_number(batch.final_risk), batch.asked, score_words(problem.query).heading,
      enough ? fmt::to_string(*enough) : "null", fmt::join(curve, ","), fmt::join(warnings, ","));
}

}  // namespace sonde
