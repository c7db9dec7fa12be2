#include "sonde/core/value.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace sonde {
namespace {

struct Speller {
  std::string operator()(bool flag) const { return flag ? "true" : "false"; }
  std::string operator()(std::int64_t integer) const { return std::to_string(integer); }

  std::string operator()(double number) const {
    const std::string text = fmt::format("{}", number);
    const bool looks_whole = text.find_first_not_of("-0123456789") == std::string::npos;
    return looks_whole ? text + ".0" : text;
  }

  std::string operator()(std::string_view text) const {
    std::string quoted = "\"";
    for (const unsigned char byte : text) {
      if (byte == '"' || byte == '\\') {
        quoted += '\\';
      }
      if (std::iscntrl(byte) != 0) {
        quoted += fmt::format("\\u{:04X}", byte);
      } else {
        quoted += static_cast<char>(byte);
      }
    }
    return quoted + '"';
  }

  std::string operator()(const Value::List& list) const {
    std::vector<std::string> items;
    for (const Value& item : list) {
      items.push_back(spell(item));
    }
    return fmt::format("[{}]", fmt::join(items, ", "));
  }

  std::string operator()(const Value::Map& map) const {
    std::vector<std::string> entries;
    for (const auto& [key, value] : map) {
      entries.push_back(spell_key(key) + " = " + spell(value));
    }
    return fmt::format("{{{}}}", fmt::join(entries, ", "));
  }
};

}  // namespace

const Value* Value::find(std::string_view key) const {
  const Map* map = as<Map>();
  if (map == nullptr) {
    return nullptr;
  }
  const auto entry = std::ranges::find(*map, key, &Map::value_type::first);
  return entry == map->end() ? nullptr : &entry->second;
}

Value* Value::find(std::string_view key) {
  return const_cast<Value*>(std::as_const(*this).find(key));
}

Value& Value::set(std::string_view key, Value value) {
  if (Value* entry = find(key)) {
    return *entry = std::move(value);
  }
  return std::get<Map>(data).emplace_back(key, std::move(value)).second;
}

bool Value::operator==(const Value& other) const { return data == other.data; }

std::string spell(const Value& value) { return std::visit(Speller{}, value.data); }

std::string spell_key(std::string_view key) {
  const auto plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-'; };
  return !key.empty() && std::ranges::all_of(key, plain) ? std::string(key) : Speller{}(key);
}

}  // namespace sonde
