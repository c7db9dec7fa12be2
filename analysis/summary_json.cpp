#include "sonde/analysis/summary_json.h"

#include <nlohmann/json.hpp>

#include "sonde/analysis/conclusion.h"
#include "sonde/analysis/risk_text.h"
#include "sonde/store/or_null.h"

namespace sonde {
namespace {

using Json = nlohmann::ordered_json;

// The library writes NaN as null.
Json json_of(const Estimate& estimate) {
  return {
      {"mean", estimate.mean}, {"se", estimate.se}, {"low", estimate.low}, {"high", estimate.high}};
}

Json json_of(const Claims& claims) {
  return {{"trials", claims.observed.count},
          {"stated", claims.stated},
          {"observed", json_of(claims.observed)}};
}

Json json_of(const Calibration& calibration) {
  Json bins = Json::array();
  for (const Claims& bin : calibration.bins) {
    bins.push_back(json_of(bin));
  }
  return {{"answers", json_of(calibration.answers)},
          {"bins", bins},
          {"intervals", json_of(calibration.intervals)},
          {"left_out", calibration.left_out}};
}

Json json_of(const RiskSummary& risk) {
  const auto& [bound, rule, relax, assumptions, truth_differs] = risk.terms;
  Json json{{"failures", risk.failures},
            {"rate", risk.counted.mean},
            {"lower", risk.counted.low},
            {"upper", risk.counted.high},
            {"charged", risk.charged.mean},
            {"allowed", risk.allowed.mean},
            {"verdict", nullptr},
            {"truth_differs", truth_differs},
            {"statement", risk_statement(risk)}};
  if (const std::optional<RiskVerdict>& verdict = risk.verdict) {
    json.update({{"verdict", name(*verdict)},
                 {"confidence", 1 - risk.error_rate},
                 {"allowed_lower", risk.allowed.low},
                 {"allowed_upper", risk.allowed.high},
                 {"share_used", risk.share_used()},
                 {"trials_needed", or_null<Json>(risk.trials_needed)},
                 {"bound", bound.text},
                 {"rule", rule},
                 {"relax", relax}});
  }
  if (risk.by_twins.count > 0) {
    json["twins"] = json_of(risk.by_twins);
    json["twins"].update({{"effective_losses", risk.twin_losses}, {"used", risk.uses_twins}});
  }
  return json;
}

Json json_of(const PlannerSummary& planner) {
  Json json{{"name", planner.name},
            {"case", planner.case_index},
            {"file", planner.file_index},
            {"trials", planner.trials},
            {"errors", planner.errors},
            {"unscored", planner.unscored()},
            {"merit", json_of(planner.merit)},
            {"score", json_of(planner.score)},
            {"moves", json_of(planner.moves)},
            {"cpu_seconds_per_move", planner.cpu_seconds_per_move},
            {"endings", Json::object()},
            {"lengths", Json::object()},
            {"calibration", json_of(planner.calibration)}};
  for (const auto& [ending, lengths] : planner.endings) {
    json["endings"][ending] = lengths.trials();
    for (const auto& [moves, trials] : lengths.trials_by_moves) {
      json["lengths"][ending].push_back({{"moves", moves}, {"trials", trials}});
    }
  }
  for (const auto& [key, estimate] : {std::pair{"reached", planner.reached},
                                      {"expected", planner.expected},
                                      {"regret", planner.regret}}) {
    if (estimate.count > 0) {
      json[key] = json_of(estimate);
    }
  }
  for (const auto& [name, estimate] : planner.gauges) {
    json["gauges"][name] = json_of(estimate);
  }
  if (planner.risk.matters()) {
    json["risk"] = json_of(planner.risk);
  }
  if (const auto& error = planner.first_error) {
    json["first_error"] = {{"trial", error->trial}, {"cause", error->cause}};
  }
  return json;
}

Json json_of(const PairSummary& pair) {
  Json json{{"a", pair.a},
            {"b", pair.b},
            {"case", pair.case_index},
            {"trials", pair.difference.count},
            {"difference", json_of(pair.difference)},
            {"merit_difference", json_of(pair.merit_difference)},
            {"t", pair.t},
            {"p_value", pair.p_value},
            {"adjusted_p_value", pair.adjusted_p_value},
            {"winner", or_null<Json>(pair.winner_name())},
            {"wins", pair.wins},
            {"ties", pair.ties},
            {"losses", pair.losses}};
  for (const auto& [name, difference] : pair.gauges) {
    json["gauges"][name] = json_of(difference);
  }
  return json;
}

Json json_of(const FileSummary& file) {
  Json json{{"seed", file.header.seed},
            {"planned_trials", file.header.planned_trials},
            {"finished_trials", file.finished_trials},
            {"precision", or_null<Json>(file.header.precision)},
            {"levels", file.header.levels}};
  if (const std::optional<Shard>& shard = file.header.shard) {
    json["shard"] = shard->number;
    json["shards"] = shard->count;
  }
  return json;
}

template <class T>
Json json_of(const std::vector<T>& items) {
  Json list = Json::array();
  for (const T& item : items) {
    list.push_back(json_of(item));
  }
  return list;
}

Json notes_of(const Summary& summary) {
  Json notes = Json::array();
  for (const FileSummary& file : summary.files) {
    if (!file.unpaired.empty()) {
      notes.push_back(file.name + ": " + file.unpaired);
    }
  }
  if (!summary.same_worlds()) {
    notes.push_back(mixed_levels_note(summary.levels()));
  }
  return notes;
}

Json cases_of(const Summary& summary) {
  Json cases = Json::array();
  for (const auto& [swept, aim] : summary.cases) {
    Json settings = Json::object();
    for (const auto& [key, value] : swept) {
      settings[key] = value;
    }
    cases.push_back({{"case", cases.size()},
                     {"settings", settings},
                     {"query", aim.query_text()},
                     {"ranked_by", aim.merit_name()},
                     {"lower_is_better", aim.sign() < 0}});
  }
  return cases;
}

}  // namespace

std::string summary_json(const Summary& summary) {
  Json json{{"conclusion", conclusion(summary)}, {"notes", notes_of(summary)}};
  json.update(json_of(summary.files.front()));
  if (summary.files.size() > 1) {
    for (const FileSummary& file : summary.files) {
      json["files"].emplace_back(Json{{"name", file.name}}).update(json_of(file));
    }
  }
  json["cases"] = cases_of(summary);
  json["planners"] = json_of(summary.planners);
  json["pairs"] = json_of(summary.pairs);
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace sonde
