#include "sonde/analysis/summary_json.h"

#include <nlohmann/json.hpp>

namespace sonde {
namespace {

using Json = nlohmann::ordered_json;

// The library writes NaN as null.
Json json_of(const Estimate& estimate) {
  return {
      {"mean", estimate.mean}, {"se", estimate.se}, {"low", estimate.low}, {"high", estimate.high}};
}

Json json_of(const PlannerSummary& planner) {
  Json json{{"name", planner.name},
            {"case", planner.case_index},
            {"trials", planner.trials},
            {"errors", planner.errors},
            {"unscored", planner.unscored()},
            {"score", json_of(planner.score)},
            {"moves", json_of(planner.moves)},
            {"cpu_seconds_per_move", planner.cpu_seconds_per_move},
            {"endings", Json::object()}};
  for (const auto& [ending, lengths] : planner.endings) {
    json["endings"][ending] = lengths.trials();
  }
  if (planner.expected.count > 0) {
    json["expected"] = json_of(planner.expected);
  }
  if (planner.regret.count > 0) {
    json["regret"] = json_of(planner.regret);
  }
  if (const auto& error = planner.first_error) {
    json["first_error"] = {{"trial", error->trial}, {"cause", error->cause}};
  }
  return json;
}

Json json_of(const PairSummary& pair) {
  return {{"a", pair.a},
          {"b", pair.b},
          {"case", pair.case_index},
          {"trials", pair.difference.count},
          {"difference", json_of(pair.difference)}};
}

template <class T>
Json json_of(const std::vector<T>& items) {
  Json list = Json::array();
  for (const T& item : items) {
    list.push_back(json_of(item));
  }
  return list;
}

Json cases_of(const Header& header) {
  Json cases = Json::array();
  for (std::size_t index = 0; index < header.cases; ++index) {
    Json settings = Json::object();
    for (const auto& [key, value] : header.settings(index)) {
      settings[key] = value;
    }
    cases.push_back({{"case", index}, {"settings", settings}});
  }
  return cases;
}

}  // namespace

std::string summary_json(const Summary& summary) {
  const Json json{{"seed", summary.files.front().header.seed},
                  {"planned_trials", summary.files.front().header.planned_trials},
                  {"finished_trials", summary.files.front().finished_trials},
                  {"cases", cases_of(summary.files.front().header)},
                  {"planners", json_of(summary.planners)},
                  {"pairs", json_of(summary.pairs)}};
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace sonde
