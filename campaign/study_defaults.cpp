#include "sonde/campaign/study_defaults.h"

#include <fmt/format.h>

#include <algorithm>

namespace sonde {
namespace {

/// What to write when neither the study nor the scenario has a model.
std::string model_advice(const Domain& domain) {
  std::string advice =
      "this study needs a [model], which says what is believed before the mission.\n"
      "For worlds from your own simulator, with a row a world and a column a site, add:\n"
      "  [model]\n  kind = \"table\"\n  worlds = \"worlds.csv\"\n"
      "Or, if nearby sites tend to be alike, add this with your own numbers:\n"
      "  [model]\n  kind = \"acygp\"";
  for (std::size_t attribute = 0; attribute < domain.attributes.size(); ++attribute) {
    const std::optional<ValueType> type = domain.traits[attribute].type;
    advice += fmt::format(
        "\n  [[model.attribute]]\n  name = {}\n  type = {}\n  mean = 0\n  sd = 1\n"
        "  length = 1  # how far apart sites are still alike; in metres for lon,lat",
        spell(domain.attributes[attribute]),
        !type                      ? R"("binary"  # or "normal")"
        : *type == ValueType::real ? R"("normal")"
                                   : R"("binary")");
  }
  return advice;
}

}  // namespace

Value located(Value value, const Location& where) {
  value.where = where;
  if (auto* list = value.as<Value::List>()) {
    for (Value& item : *list) {
      item = located(std::move(item), where);
    }
  } else if (auto* map = value.as<Value::Map>()) {
    for (auto& [key, item] : *map) {
      item = located(std::move(item), where);
    }
  }
  return value;
}

void fill_in_model(Value& study, const Scenario& scenario, const Location& where,
                   std::span<const Change> changes) {
  const Value* kind = scenario.default_model.find("kind");
  const auto picks_another_kind = [&](const Change& change) {
    return change.key == "model.kind" && (kind == nullptr || change.value != *kind);
  };
  if (study.find("model") == nullptr && std::ranges::none_of(changes, picks_another_kind)) {
    if (kind == nullptr && std::ranges::count(changes, "model", &Change::key) == 0) {
      throw InputError(where, model_advice(*scenario.domain));
    }
    study.set("model", located(scenario.default_model, where));
  }
}

void fill_in_query(Value& study, const Value& fallback) {
  Value* query = study.find("query");
  if (query == nullptr) {
    study.set("query", fallback);
  } else if (query->as<Value::Map>() != nullptr && query->find("of") == nullptr) {
    for (const auto& [key, value] : std::get<Value::Map>(fallback.data)) {
      if (query->find(key) == nullptr) {
        query->set(key, value);
      }
    }
  }
}

}  // namespace sonde
