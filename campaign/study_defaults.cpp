#include "sonde/campaign/study_defaults.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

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

std::optional<Value> take_out(Value& table, std::string_view key) {
  const Value* found = table.find(key);
  if (found == nullptr) {
    return std::nullopt;
  }
  Value taken = *found;
  std::erase_if(std::get<Value::Map>(table.data),
                [&](const auto& entry) { return entry.first == key; });
  return taken;
}

/// When to stop and what to rank by do not change the question.
bool asks_the_same(const Value& query, const Value& usual) {
  return std::ranges::all_of(std::get<Value::Map>(query.data), [&](const auto& entry) {
    const Value* theirs = usual.find(entry.first);
    return entry.first == "until" || entry.first == "rank_by" ||
           (theirs != nullptr && *theirs == entry.second);
  });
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

bool fill_in_query(Value& study, Value fallback) {
  const std::optional<Value> gauge = take_out(fallback, "rank_by");
  if (study.find("query") == nullptr) {
    study.set("query", fallback);
  }
  Value& query = *study.find("query");
  if (query.as<Value::Map>() == nullptr) {
    return false;
  }
  if (query.find("of") == nullptr) {
    for (const auto& [key, value] : std::get<Value::Map>(fallback.data)) {
      if (query.find(key) == nullptr) {
        query.set(key, value);
      }
    }
  }
  if (study.find("next_query") != nullptr || !asks_the_same(query, fallback)) {
    return false;
  }
  if (gauge && query.find("until") == nullptr && query.find("rank_by") == nullptr) {
    query.set("rank_by", *gauge);
  }
  return true;
}

Value only_planner(std::string_view kind, const Location& where) {
  return located(Value::List{Value(Value::Map{{"kind", std::string(kind)}})}, where);
}

}  // namespace sonde
