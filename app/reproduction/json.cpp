#include <fmt/core.h>

#include <algorithm>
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
  if (reproduction.findings.by_reference) {
    json["by_reference"] = true;
  }
  if (row.missions) {
    json["planner"] = row.method;
    json["trials"] = row.missions->trials;
    json["errors"] = row.missions->errors;
  }
  return json;
}

Json missing_row(const std::string& experiment, const std::string& quantity,
                 const std::string& note) {
  Json json = json_of({.name = experiment, .data = DataStanding::absent}, {.quantity = quantity});
  json["note"] = note;
  return json;
}

Json json_of(const ListedExhibit& row) {
  const auto null_if_empty = [](const std::string& text) {
    return text.empty() ? Json() : Json(text);
  };
  return {{"source", row.exhibit.source},
          {"item", row.exhibit.label},
          {"subject", row.exhibit.subject},
          {"status", row.status()},
          {"data", name(row.data)},
          {"experiment", null_if_empty(row.exhibit.experiment)},
          {"figure", null_if_empty(row.figure)},
          {"note", row.note}};
}

}  // namespace

std::string reproduction_json(std::span<const Reproduction> reproductions) {
  Json results = Json::array();
  for (const Reproduction& reproduction : reproductions) {
    for (const Finding& row : reproduction.findings.rows) {
      results.push_back(json_of(reproduction, row));
    }
    if (reproduction.data == DataStanding::absent &&
        std::ranges::count(exhibits(), reproduction.name, &Exhibit::experiment) == 0) {
      results.push_back(
          missing_row(reproduction.name, reproduction.source, reproduction.findings.note));
    }
  }
  Json listed = Json::array();
  const ExhibitList list(reproductions);
  for (const ListedExhibit& row : list.rows) {
    listed.push_back(json_of(row));
    if (const Exhibit& exhibit = row.exhibit; row.data == DataStanding::absent) {
      results.push_back(missing_row(
          exhibit.experiment.empty() ? exhibit.label : exhibit.experiment,
          fmt::format("{} {}: {}", exhibit.source, exhibit.label, exhibit.subject), row.note));
    }
  }
  // A failure's note may quote a file that is not UTF-8.
  return Json{{"results", results}, {"exhibits", listed}}.dump(2, ' ', false,
                                                               Json::error_handler_t::replace) +
         '\n';
}

}  // namespace sonde
