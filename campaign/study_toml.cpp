#include "sonde/campaign/study_toml.h"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <sstream>
#include <vector>

#include "sonde/core/unicode.h"

namespace sonde {
namespace {

/// toml++ limits the nesting of brackets but not of dotted keys, through which it recurses.
constexpr std::ptrdiff_t most_dots = 5'000;

toml::table parse_within_limits(std::string_view text, const std::string& name) {
  if (text.size() > most_study_megabytes * 1'000'000) {
    throw InputError({.file = name},
                     fmt::format("the study is over the limit of {} MB", most_study_megabytes));
  }
  if (std::ranges::count(text, '.') > most_dots) {
    throw InputError({.file = name}, fmt::format("the study is over the limit of {} dots; put long "
                                                 "lists of numbers in tables",
                                                 most_dots));
  }
  return toml::parse(text);
}

class Converter {
 public:
  Converter(std::string name, bool on_command_line)
      : name_(std::move(name)), on_command_line_(on_command_line) {}

  [[nodiscard]] Value convert(const toml::node& node, std::size_t line, std::size_t depth) const {
    const Location where{.file = name_, .line = on_command_line_ ? 0 : line};
    if (depth > deepest_nesting) {
      throw InputError(
          where, fmt::format("settings are nested over the limit of {} levels", deepest_nesting));
    }
    Value value = node.visit([&](const auto& content) { return content_of(content, depth); });
    value.where = where;
    value.on_command_line = on_command_line_;
    return value;
  }

 private:
  [[nodiscard]] Value content_of(const toml::table& table, std::size_t depth) const {
    std::vector<const toml::key*> keys;
    for (const auto& entry : table) {
      keys.push_back(&entry.first);
    }
    std::ranges::sort(keys, [](auto* a, auto* b) { return a->source().begin < b->source().begin; });
    Value::Map map;
    for (const toml::key* key : keys) {
      map.emplace_back(composed(key->str()),
                       convert(table.at(*key), key->source().begin.line, depth + 1));
    }
    return map;
  }

  [[nodiscard]] Value content_of(const toml::array& array, std::size_t depth) const {
    Value::List list;
    for (const toml::node& item : array) {
      list.push_back(convert(item, item.source().begin.line, depth + 1));
    }
    return list;
  }

  template <class T>
  [[nodiscard]] Value content_of(const toml::value<T>& value, std::size_t /*depth*/) const {
    if constexpr (std::is_constructible_v<Value, T>) {
      return value.get();
    } else {
      return (std::ostringstream() << value.get()).str();
    }
  }

  std::string name_;
  bool on_command_line_;
};

bool is_table(const Value& value) { return value.as<Value::Map>() != nullptr; }

bool is_table_list(const Value& value) {
  const auto* list = value.as<Value::List>();
  return list != nullptr && !list->empty() && std::ranges::all_of(*list, is_table);
}

void write_table(const Value& table, const std::string& prefix, std::string& out) {
  const auto& entries = std::get<Value::Map>(table.data);
  for (const auto& [key, value] : entries) {
    if (!is_table(value) && !is_table_list(value)) {
      out += fmt::format("{} = {}\n", spell_key(key), spell(value));
    }
  }
  for (const auto& [key, value] : entries) {
    const std::string path = prefix + spell_key(key);
    if (is_table(value)) {
      out += fmt::format("\n[{}]\n", path);
      write_table(value, path + ".", out);
    } else if (is_table_list(value)) {
      for (const Value& item : std::get<Value::List>(value.data)) {
        out += fmt::format("\n[[{}]]\n", path);
        write_table(item, path + ".", out);
      }
    }
  }
}

}  // namespace

Value parse_toml(std::string_view text, const std::string& name) {
  try {
    return Converter(name, false).convert(parse_within_limits(text, name), 0, 0);
  } catch (const toml::parse_error& error) {
    throw InputError({.file = name, .line = error.source().begin.line},
                     fmt::format("this is not valid TOML. {}", error.description()));
  }
}

Value parse_argument(std::string_view text, const Location& where) {
  const Converter converter(where.file, true);
  try {
    const toml::table table = parse_within_limits(fmt::format("value = {}", text), where.file);
    if (table.size() == 1) {
      return converter.convert(table.at("value"), 0, 0);
    }
  } catch (const toml::parse_error&) {
    // Then it is a text without quotes.
  }
  return converter.convert(toml::value<std::string>(std::string(text)), 0, 0);
}

std::string write_toml(const Value& document) {
  std::string out;
  write_table(document, "", out);
  return out;
}

}  // namespace sonde
