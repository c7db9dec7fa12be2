#include <nlohmann/json.hpp>

#include "sonde/app/reproduction/reproduction.h"

namespace sonde {
namespace {

using Json = nlohmann::ordered_json;

// The library writes NaN as null.
Json json_of(const Reproduction& reproduction, const Finding& row) {
  Json json{{"experiment", reproduction.name},
            {"quantity", row.method.empty() ? row.quantity : row.method + ": " + row.quantity},
            {"published", row.published.mean},
            {"published_se", row.published.se},
            {"ours", row.ours.mean},
            {"se", row.ours.se},
            {"cpu_seconds", row.cpu_seconds},
            {"data", name(reproduction.data)}};
  if (row.missions) {
    json["planner"] = row.method;
    json["trials"] = row.missions->trials;
    json["errors"] = row.missions->errors;
  }
  return json;
}

}  // namespace

std::string reproduction_json(std::span<const Reproduction> reproductions) {
  Json results = Json::array();
  for (const Reproduction& reproduction : reproductions) {
    for (const Finding& row : reproduction.findings.rows) {
      results.push_back(json_of(reproduction, row));
    }
    if (reproduction.data == DataStanding::absent) {
      results.push_back(json_of(reproduction, {.quantity = reproduction.source}));
      results.back()["note"] = reproduction.findings.note;
    }
  }
  return Json{{"results", results}}.dump(2) + '\n';
}

}  // namespace sonde
