#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sonde/core/value.h"

namespace sonde {

enum class OptionType {
  flag,
  integer,
  number,   ///< Finite.
  numbers,  ///< A list of them; a single number counts as a list of one.
  text,     ///< A whole number also serves, since ids often are one.
  file,     ///< An input, relative to the study. It must exist, and results record its hash.
  texts,    ///< A list of texts; a single text counts as a list of one.
  names,    ///< A map from texts to texts. Keys of maps within it are joined by dots.
  tables,   ///< A list of maps, each holding `members`; a single map counts as a list of one.
  any,      ///< Checked by whoever reads it.
};

/// The one declaration of a setting. It drives parsing, messages and `sonde list`.
struct Option {
  std::string name;
  OptionType type = OptionType::text;
  std::string help;
  std::optional<Value> fallback;  ///< The value when left out.
  bool required = false;
  std::optional<double> above;  ///< Exclusive lower bound of an integer or number.
  double least = -std::numeric_limits<double>::infinity();
  double most = std::numeric_limits<double>::infinity();
  std::vector<std::string> choices;  ///< If any, the texts allowed.
  std::vector<Option> members;
};

/// What an option accepts, for `sonde list`: "a whole number from 0 to 100; default 8".
[[nodiscard]] std::string describe(const Option& option);

[[nodiscard]] bool declares(std::span<const Option> options, std::string_view name);

struct NamedFile {
  std::string name;            ///< Its path from the study's folder.
  std::filesystem::path path;  ///< Its path from the current folder.
};

/// A key that is not declared where it was written. A caller may know where it belongs.
struct UnknownKey : InputError {
  UnknownKey(const std::string& written, const Location& place, std::span<const std::string> known)
      : InputError(place, unknown_name("key", written, known)), key(written), where(place) {}

  std::string key;
  Location where;
};

/// Settings that have passed their declarations, with defaults filled in.
/// Reading one that is absent, undeclared or of another type throws std::logic_error.
class Options {
 public:
  /// Throws InputError at the first unknown key, wrong type, value out of range or missing file.
  Options(std::span<const Option> declared, const Value& given,
          const std::filesystem::path& folder = {});

  [[nodiscard]] bool has(std::string_view name) const;
  [[nodiscard]] bool flag(std::string_view name) const;
  [[nodiscard]] std::int64_t integer(std::string_view name) const;
  [[nodiscard]] double number(std::string_view name) const;
  [[nodiscard]] const std::string& text(std::string_view name) const;
  [[nodiscard]] std::filesystem::path file(std::string_view name) const;
  [[nodiscard]] const Value& value(std::string_view name) const;

  /// These four are empty when the setting is absent.
  [[nodiscard]] std::vector<double> numbers(std::string_view name) const;
  [[nodiscard]] std::vector<std::string> texts(std::string_view name) const;
  [[nodiscard]] std::vector<std::pair<std::string, std::string>> names(std::string_view name) const;
  [[nodiscard]] std::vector<Options> tables(std::string_view name) const;

  /// Where the setting was written, or where its table starts if it was left out.
  [[nodiscard]] Location where(std::string_view name) const;

  /// Throws InputError at where(name).
  [[noreturn]] void fail(std::string_view name, std::string_view cause) const;

  /// The settings in the order declared, with defaults filled in and one spelling for each value.
  [[nodiscard]] Value resolved() const;

  /// Every file that is named here or in the tables within.
  [[nodiscard]] std::vector<NamedFile> files() const;

 private:
  struct Setting {
    std::string name;
    OptionType type = OptionType::any;
    std::optional<Value> value;
    std::filesystem::path path;   ///< Of a file.
    std::vector<Options> tables;  ///< Of a list of tables.
  };

  static Setting check(const Option& option, const Value& given,
                       const std::filesystem::path& folder);
  [[nodiscard]] const Setting& declared(std::string_view name) const;
  [[nodiscard]] const Setting& declared(std::string_view name, OptionType type) const;
  [[nodiscard]] const Value& value(std::string_view name, OptionType type) const;

  std::vector<Setting> settings_;
  Location where_;
};

}  // namespace sonde
