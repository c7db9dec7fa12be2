#include "sonde/campaign/study_sweep.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/trim.hpp>
#include <span>
#include <tuple>
#include <utility>

#include "sonde/campaign/study_toml.h"
#include "sonde/core/unicode.h"

namespace sonde {
namespace {

/// Whether `key` is `start`, or `start` and a dot and more.
bool begins_with(std::string_view key, std::string_view start) {
  return key.starts_with(start) && (key.size() == start.size() || key[start.size()] == '.');
}

std::string_view after(std::string_view key, std::string_view start) {
  return key.substr(std::min(key.size(), start.size() + 1));
}

std::string label(const Value& entry, std::size_t position) {
  for (const char* key : {"name", "kind"}) {
    if (const Value* name = entry.find(key)) {
      return name->as<std::string>() != nullptr ? composed(*name->as<std::string>()) : spell(*name);
    }
  }
  return std::to_string(position);
}

/// The entry that `key` begins with, and the rest of the key. A name may hold dots itself.
std::pair<Value*, std::string_view> enter(Value::List& list, std::string_view key,
                                          const Location& where) {
  std::vector<std::string> labels;
  std::pair<Value*, std::string_view> found{nullptr, key};
  for (Value& entry : list) {
    const std::string& name = labels.emplace_back(label(entry, labels.size()));
    if (begins_with(key, name) && after(key, name).size() < found.second.size()) {
      found = {&entry, after(key, name)};
    }
  }
  for (std::size_t i = 0; i < list.size() && found.first == nullptr; ++i) {
    if (begins_with(key, std::to_string(i))) {
      found = {&list[i], after(key, std::to_string(i))};
    }
  }
  if (found.first != nullptr) {
    return found;
  }
  if (list.size() == 1 && key.find('.') == std::string_view::npos) {
    return {&list.front(), key};  // The only entry needs no name.
  }
  throw InputError(where, unknown_name("name", key.substr(0, key.find('.')), labels));
}

/// Joins the keys of nested tables, since TOML reads an unquoted `a.b` as a table within a table.
void flatten(const Value& value, const std::string& key, Value::Map& flat) {
  if (const auto* map = value.as<Value::Map>()) {
    for (const auto& [inner_key, inner] : *map) {
      flatten(inner, key.empty() ? inner_key : fmt::format("{}.{}", key, inner_key), flat);
    }
  } else {
    flat.emplace_back(key, value);
  }
}

std::size_t values_within(const Value& value) {
  std::size_t count = 1;
  if (const auto* list = value.as<Value::List>()) {
    for (const Value& item : *list) {
      count += values_within(item);
    }
  } else if (const auto* map = value.as<Value::Map>()) {
    for (const auto& [key, inner] : *map) {
      count += key == "sweep" ? 0 : values_within(inner);
    }
  } else if (const auto* text = value.as<std::string>()) {
    count += text->size() / 100;
  }
  return count;
}

}  // namespace

bool Change::within(std::string_view section) const { return begins_with(key, section); }

void Change::apply(Value& study) const {
  if (std::cmp_greater(std::ranges::count(key, '.'), deepest_nesting)) {
    throw InputError(value.where,
                     fmt::format("the key is nested over the limit of {} levels", deepest_nesting));
  }
  Value* target = &study;
  for (std::string_view rest = key; !rest.empty();) {
    if (auto* list = target->as<Value::List>()) {
      std::tie(target, rest) = enter(*list, rest, value.where);
    } else if (target->as<Value::Map>() != nullptr) {
      const std::string_view first = rest.substr(0, rest.find('.'));
      if (target->find(first) == nullptr) {
        target->set(first, {}).where = value.where;
      }
      target = target->find(first);
      rest = after(rest, first);
    } else {
      throw InputError(value.where, fmt::format("{} leads into a single value, which has no {}",
                                                in_quotes(key), in_quotes(rest)));
    }
  }
  *target = value;
}

Change parse_override(std::string_view text) {
  const std::size_t equals = text.find('=');
  std::string key = boost::trim_copy(composed(text.substr(0, equals)));
  std::erase(key, '"');
  if (equals == std::string_view::npos || key.empty()) {
    throw InputError({.file = "--set"},
                     fmt::format("{} is not key=value, such as scenario.moves=4", in_quotes(text)));
  }
  const std::string value = boost::trim_copy(std::string(text.substr(equals + 1)));
  return {.key = key, .value = parse_argument(value, {.file = "--set " + key})};
}

Sweep::Sweep(const Value& table) {
  if (table.as<Value::Map>() == nullptr) {
    throw InputError(table.where, "'sweep' must be a table of lists");
  }
  Value::Map flat;
  flatten(table, "", flat);
  std::ranges::stable_sort(flat, {}, [](const auto& entry) { return entry.second.where.line; });
  for (const auto& [key, list] : flat) {
    if (std::ranges::count(lists_, key, &Value::Map::value_type::first) > 0) {
      throw InputError(list.where, in_quotes(key) + " is swept twice");
    }
    vary(key, list);
  }
}

void Sweep::vary(const std::string& key, const Value& list) {
  if (std::ranges::none_of(std::array{"scenario", "model", "truth", "query", "next_query",
                                      "mission", "vehicle", "risk", "planner"},
                           [&](const char* section) { return begins_with(key, section); })) {
    throw InputError(list.where, fmt::format("cannot sweep {}: a swept key starts with scenario, "
                                             "model, truth, query, next_query, mission, vehicle, "
                                             "risk or planner, as in \"scenario.moves\"",
                                             in_quotes(key)));
  }
  if (list.as<Value::List>() == nullptr || list.as<Value::List>()->empty()) {
    throw InputError(list.where, fmt::format("the sweep over {} needs a list of values, such as "
                                             "[4, 6, 8]",
                                             in_quotes(key)));
  }
  const auto entry = std::ranges::find(lists_, key, &Value::Map::value_type::first);
  if (entry != lists_.end()) {
    entry->second = list;
  } else {
    lists_.emplace_back(key, list);
  }
}

void Sweep::fix(const Change& change) {
  std::erase_if(lists_, [&](const auto& entry) { return begins_with(entry.first, change.key); });
}

std::vector<std::vector<Change>> Sweep::cases(const Value& study) const {
  constexpr std::size_t most_swept_values = 1'000'000;
  std::vector<std::vector<Change>> cases(1);
  std::size_t held = values_within(study);  // By all the cases, since each has its own copy.
  for (const auto& [key, list] : lists_) {
    const auto& values = std::get<Value::List>(list.data);
    if (cases.size() * values.size() > most_cases) {
      throw InputError(list.where,
                       fmt::format("the sweep is over the limit of {} cases", most_cases));
    }
    held = held * values.size() + cases.size() * values_within(list);
    if (held > most_swept_values) {
      throw InputError(list.where, fmt::format("the cases are over the limit of {} values in all; "
                                               "sweep fewer, or put long lists in tables",
                                               most_swept_values));
    }
    std::vector<std::vector<Change>> longer;
    for (std::vector<Change>& changes : cases) {
      for (const Value& value : std::span(values).first(values.size() - 1)) {
        longer.emplace_back(changes).push_back({key, value});
      }
      longer.emplace_back(std::move(changes)).push_back({key, values.back()});
    }
    cases = std::move(longer);
  }
  return cases;
}

}  // namespace sonde
