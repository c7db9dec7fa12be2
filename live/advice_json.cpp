#include <array>
#include <nlohmann/json.hpp>

#include "sonde/live/advice.h"
#include "sonde/store/or_null.h"

namespace sonde {
namespace {

using AdviceJson = nlohmann::ordered_json;

AdviceJson answer_json(const Answer& answer) {
  return std::visit([](const auto& value) { return AdviceJson(value); }, answer);
}

const char* reason_name(Reason reason) {
  constexpr std::array names{"planned", "threshold", "abandoned", "moves",
                             "no-move", "risk",      "underway",  "failure"};
  return names.at(static_cast<std::size_t>(reason));
}

AdviceJson stop_json(const RouteStop& stop, bool geographic) {
  AdviceJson json{{"place", stop.place}};
  if (stop.at) {
    json[geographic ? "lon" : "x"] = stop.at->x;
    json[geographic ? "lat" : "y"] = stop.at->y;
  }
  return json;
}

AdviceJson readings_json(std::span<const NamedReading> readings) {
  AdviceJson list = AdviceJson::array();
  for (const NamedReading& reading : readings) {
    list.push_back({{"site", reading.site}, {"attribute", reading.attribute}});
    if (reading.value) {
      list.back()["value"] = answer_json(*reading.value);
    }
  }
  return list;
}

/// The names are those of the results' columns.
void put_verdict(const Verdict& verdict, AdviceJson& json) {
  json["answer"] = answer_json(verdict.claim.answer);
  json["confidence"] = or_null<AdviceJson>(verdict.claim.confidence);
  json["answer_low"] = or_null<AdviceJson>(verdict.claim.low);
  json["answer_high"] = or_null<AdviceJson>(verdict.claim.high);
  json["score"] = verdict.score;
}

}  // namespace

std::string advice_json(const Advice& advice, int indent) {
  AdviceJson json{{"next", or_null<AdviceJson>(advice.next)},
                  {"reason", reason_name(advice.reason)}};
  json["planner"] = advice.planner;
  json["vehicle"] = advice.vehicle;
  if (!advice.vehicle_name.empty()) {
    json["vehicle_name"] = advice.vehicle_name;
  }
  json["step"] = advice.step;
  json["from"] = stop_json(advice.from, advice.geographic);
  json["route"] = AdviceJson::array();
  for (const RouteStop& stop : advice.route) {
    json["route"].push_back(stop_json(stop, advice.geographic));
  }
  json["reads"] = readings_json(advice.reads);
  json["awaited"] = readings_json(advice.awaited);
  json["query"] = advice.query;
  json["asking"] = advice.asking;
  put_verdict(advice.verdict, json);
  if (!advice.judged) {
    json["answer"] = json["score"] = nullptr;
  }
  if (!advice.decided_by.empty()) {
    json["cut_short"] = advice.cut_short();
    json["decided_by"] = advice.decided_by;
  }
  json["contingencies"] = AdviceJson::array();
  for (const Contingency& then : advice.contingencies) {
    json["contingencies"].push_back({{"readings", readings_json(then.readings)},
                                     {"chance", then.chance},
                                     {"next", or_null<AdviceJson>(then.next)},
                                     {"reason", reason_name(then.reason)}});
    put_verdict(then.verdict, json["contingencies"].back());
  }
  const RiskAccount& risk = advice.risk;
  json["risk"] = {{"spent", risk.spent},
                  {"left", or_null<AdviceJson>(risk.left)},
                  {"allowed", or_null<AdviceJson>(risk.allowed)},
                  {"next", advice.move_risk},
                  {"counts_next", risk.counts_next},
                  {"bound", risk.allowed ? AdviceJson(risk.bound) : AdviceJson()},
                  {"passed", risk.passed},
                  {"known", risk.known}};
  json["moves_left"] = advice.moves_left;
  json["time"] = advice.time_s;
  json["energy"] = advice.energy_j;
  json["distance"] = advice.distance_m;
  if (!advice.log_rows.empty()) {
    json["log"] = {{"header", advice.log_header}, {"rows", advice.log_rows}};
  }
  json["warnings"] = advice.warnings;
  return json.dump(indent, ' ', false, AdviceJson::error_handler_t::replace);
}

}  // namespace sonde
