#include "sonde/core/options.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <tuple>

#include "sonde/core/geodata/side_files.h"
#include "sonde/core/unicode.h"

namespace sonde {
namespace {

namespace fs = std::filesystem;

std::string bounds(const Option& option) {
  const bool capped = std::isfinite(option.most);
  if (option.above) {
    return fmt::format(" above {}", *option.above) +
           (capped ? fmt::format(" and at most {}", option.most) : "");
  }
  if (std::isfinite(option.least)) {
    return capped ? fmt::format(" from {} to {}", option.least, option.most)
                  : fmt::format(" of at least {}", option.least);
  }
  return capped ? fmt::format(" of at most {}", option.most) : "";
}

std::string accepted(const Option& option) {
  const std::string choices = fmt::format("{}", fmt::join(option.choices, ", "));
  switch (option.type) {
    case OptionType::flag:
      return "true or false";
    case OptionType::integer:
      return "a whole number" + bounds(option);
    case OptionType::number:
      return "a number" + bounds(option);
    case OptionType::numbers:
      return "a number" + bounds(option) + " or a list of them";
    case OptionType::text:
      return choices.empty() ? "a text" : "one of " + choices;
    case OptionType::file:
      return "a file's path";
    case OptionType::texts:
      return choices.empty() ? "a list of texts" : "a list from " + choices;
    case OptionType::names:
      return "a table of texts";
    case OptionType::tables:
      return "a list of tables";
    case OptionType::any:
      break;
  }
  return "as described";
}

std::string in_words(const Value& value) {
  if (const auto* text = value.as<std::string>()) {
    return "the text " + in_quotes(*text);
  }
  if (value.as<Value::List>() != nullptr) {
    return "a list";
  }
  return value.as<Value::Map>() != nullptr ? "a table" : spell(value);
}

[[noreturn]] void refuse(const Option& option, const Value& given) {
  throw InputError(given.where, fmt::format("'{}' must be {}, not {}", option.name,
                                            accepted(option), in_words(given)));
}

/// New content for something that the user wrote.
Value in_place_of(const Value& given, Value content) {
  content.where = given.where;
  return content;
}

double checked_number(const Option& option, const Value& given) {
  double number = std::nan("");
  if (const auto* integer = given.as<std::int64_t>()) {
    number = static_cast<double>(*integer);
  } else if (const auto* real = given.as<double>()) {
    number = *real;
  }
  if (!std::isfinite(number) || number < option.least || number > option.most ||
      (option.above && number <= *option.above)) {
    refuse(option, given);
  }
  return number;
}

/// 1e6 is a whole number too, as far as a double holds every one.
std::int64_t checked_integer(const Option& option, const Value& given) {
  const double number = checked_number(option, given);
  if (const auto* integer = given.as<std::int64_t>()) {
    return *integer;
  }
  if (number != std::trunc(number) || std::abs(number) > 0x1p53) {
    refuse(option, given);
  }
  return static_cast<std::int64_t>(number);
}

Value checked_text(const Option& option, const Value& given) {
  const auto* written = given.as<std::string>();
  if (written == nullptr && given.as<std::int64_t>() == nullptr) {
    refuse(option, given);
  }
  std::string text = written != nullptr ? *written : spell(given);
  if (option.type != OptionType::file) {
    text = composed(text);
  }
  if (!option.choices.empty() && std::ranges::count(option.choices, text) == 0) {
    throw InputError(given.where, unknown_name(option.name, text, option.choices));
  }
  return in_place_of(given, text);
}

std::span<const Value> items(const Value& given) {
  const auto* list = given.as<Value::List>();
  return list != nullptr ? std::span<const Value>(*list) : std::span(&given, 1);
}

/// A list of one is spelled as that number.
Value checked_numbers(const Option& option, const Value& given) {
  Value::List numbers;
  for (const Value& item : items(given)) {
    numbers.emplace_back(checked_number(option, item));
  }
  return numbers.size() == 1 ? numbers.front() : Value(numbers);
}

void add_names(const Option& option, const Value& given, const std::string& prefix,
               Value::Map& names) {
  const auto* map = given.as<Value::Map>();
  if (map == nullptr) {
    refuse(option, given);
  }
  for (const auto& [key, value] : *map) {
    if (value.as<Value::Map>() != nullptr) {
      add_names(option, value, prefix + key + ".", names);
    } else {
      names.emplace_back(composed(prefix + key), checked_text(option, value));
    }
  }
}

NamedFile checked_file(const Option& option, const Value& given, const fs::path& folder) {
  const fs::path written = std::get<std::string>(checked_text(option, given).data);
  const fs::path path = given.on_command_line ? written : folder / written;
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (!fs::is_regular_file(status)) {
    throw InputError(given.where,
                     fmt::format("cannot read '{}' from {}: {}", option.name, spell(path.string()),
                                 error ? error.message() : "it is not a plain file"));
  }
  const bool rebase = given.on_command_line && written.is_relative() && !folder.empty();
  return {.name = rebase ? fs::proximate(fs::absolute(path), fs::absolute(folder)) : written,
          .path = path};
}

void refuse_unknown_keys(std::span<const Option> declared, const Value& given) {
  const auto* map = given.as<Value::Map>();
  if (map == nullptr) {
    throw InputError(given.where, "expected a table of settings, not " + in_words(given));
  }
  std::vector<std::string> names;
  for (const Option& option : declared) {
    names.push_back(option.name);
  }
  for (const auto& [key, value] : *map) {
    if (std::ranges::count(names, key) == 0) {
      throw UnknownKey(key, value.where, names);
    }
  }
}

}  // namespace

bool declares(std::span<const Option> options, std::string_view name) {
  return std::ranges::count(options, name, &Option::name) > 0;
}

std::string describe(const Option& option) {
  if (option.fallback) {
    return fmt::format("{}; default {}", accepted(option), spell(*option.fallback));
  }
  return accepted(option) + (option.required ? "; required" : "");
}

Options::Options(std::span<const Option> declared, const Value& given, const fs::path& folder)
    : where_(given.where) {
  refuse_unknown_keys(declared, given);
  for (const Option& option : declared) {
    if (const Value* value = given.find(option.name)) {
      settings_.push_back(check(option, *value, folder));
    } else if (option.fallback) {
      settings_.push_back(check(option, in_place_of(given, *option.fallback), folder));
    } else if (option.required) {
      throw InputError(where_, fmt::format("'{}' is missing: {}", option.name, option.help));
    } else {
      settings_.push_back({.name = option.name, .type = option.type});
    }
  }
}

Options::Setting Options::check(const Option& option, const Value& given, const fs::path& folder) {
  Setting setting{.name = option.name, .type = option.type};
  Value value = Value::List{};
  switch (option.type) {
    case OptionType::flag:
      if (given.as<bool>() == nullptr) {
        refuse(option, given);
      }
      value = given;
      break;
    case OptionType::integer:
      value = checked_integer(option, given);
      break;
    case OptionType::number:
      value = checked_number(option, given);
      break;
    case OptionType::numbers:
      value = checked_numbers(option, given);
      break;
    case OptionType::text:
      value = checked_text(option, given);
      break;
    case OptionType::file: {
      NamedFile file = checked_file(option, given, folder);
      value = std::move(file.name);
      setting.path = std::move(file.path);
      break;
    }
    case OptionType::texts:
      for (const Value& item : items(given)) {
        value.as<Value::List>()->push_back(checked_text(option, item));
      }
      break;
    case OptionType::names:
      add_names(option, given, "", value.data.emplace<Value::Map>());
      break;
    case OptionType::tables:
      for (const Value& item : items(given)) {
        const Options& table = setting.tables.emplace_back(option.members, item, folder);
        value.as<Value::List>()->push_back(table.resolved());
      }
      break;
    case OptionType::any:
      value = given;
      break;
  }
  setting.value = in_place_of(given, std::move(value));
  return setting;
}

bool Options::has(std::string_view name) const { return declared(name).value.has_value(); }

bool Options::flag(std::string_view name) const {
  return std::get<bool>(value(name, OptionType::flag).data);
}

std::int64_t Options::integer(std::string_view name) const {
  return std::get<std::int64_t>(value(name, OptionType::integer).data);
}

double Options::number(std::string_view name) const {
  return std::get<double>(value(name, OptionType::number).data);
}

const std::string& Options::text(std::string_view name) const {
  return std::get<std::string>(value(name, OptionType::text).data);
}

fs::path Options::file(std::string_view name) const {
  std::ignore = value(name, OptionType::file);
  return declared(name).path;
}

const Value& Options::value(std::string_view name) const {
  return value(name, declared(name).type);
}

std::vector<double> Options::numbers(std::string_view name) const {
  std::vector<double> numbers;
  if (const auto& list = declared(name, OptionType::numbers).value) {
    for (const Value& item : items(*list)) {
      numbers.push_back(std::get<double>(item.data));
    }
  }
  return numbers;
}

std::vector<std::string> Options::texts(std::string_view name) const {
  std::vector<std::string> texts;
  if (const auto& list = declared(name, OptionType::texts).value) {
    for (const Value& item : items(*list)) {
      texts.push_back(std::get<std::string>(item.data));
    }
  }
  return texts;
}

std::vector<std::pair<std::string, std::string>> Options::names(std::string_view name) const {
  std::vector<std::pair<std::string, std::string>> names;
  if (const auto& map = declared(name, OptionType::names).value) {
    for (const auto& [key, text] : std::get<Value::Map>(map->data)) {
      names.emplace_back(key, std::get<std::string>(text.data));
    }
  }
  return names;
}

std::vector<Options> Options::tables(std::string_view name) const {
  return declared(name, OptionType::tables).tables;
}

Location Options::where(std::string_view name) const {
  const Setting& setting = declared(name);
  return setting.value ? setting.value->where : where_;
}

void Options::fail(std::string_view name, std::string_view cause) const {
  throw InputError(where(name), cause);
}

Value Options::resolved() const {
  Value map;
  map.where = where_;
  for (const Setting& setting : settings_) {
    if (setting.value) {
      map.set(setting.name, *setting.value);
    }
  }
  return map;
}

std::vector<NamedFile> Options::files() const {
  std::vector<NamedFile> files;
  for (const Setting& setting : settings_) {
    if (setting.type == OptionType::file && setting.value) {
      const auto& name = std::get<std::string>(setting.value->data);
      files.push_back({.name = name, .path = setting.path});
      for (const std::filesystem::path& side_file : side_files(setting.path)) {
        files.push_back(
            {std::filesystem::path(name).replace_filename(side_file.filename()), side_file});
      }
    }
    for (const Options& table : setting.tables) {
      std::ranges::move(table.files(), std::back_inserter(files));
    }
  }
  return files;
}

const Options::Setting& Options::declared(std::string_view name) const {
  const auto setting = std::ranges::find(settings_, name, &Setting::name);
  if (setting == settings_.end()) {
    throw std::logic_error(fmt::format("the option '{}' is not declared", name));
  }
  return *setting;
}

const Options::Setting& Options::declared(std::string_view name, OptionType type) const {
  const Setting& setting = declared(name);
  if (setting.type != type) {
    throw std::logic_error(fmt::format("the option '{}' is declared with another type", name));
  }
  return setting;
}

const Value& Options::value(std::string_view name, OptionType type) const {
  const Setting& setting = declared(name, type);
  if (!setting.value) {
    throw std::logic_error(fmt::format("the option '{}' is absent", name));
  }
  return *setting.value;
}

}  // namespace sonde
