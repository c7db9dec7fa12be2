#include "sonde/app/command.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <boost/program_options.hpp>
#include <boost/tokenizer.hpp>
#include <charconv>
#include <sstream>

#include "sonde/core/unicode.h"

namespace sonde {
namespace {

namespace po = boost::program_options;

po::options_description describe(const Command& command) {
  po::options_description description("Options", 100);
  for (const Flag& flag : command.flags) {
    if (flag.value.empty()) {
      description.add_options()(flag.name.c_str(), flag.help.c_str());
    } else {
      description.add_options()(flag.name.c_str(), po::value<std::string>()->value_name(flag.value),
                                flag.help.c_str());
    }
  }
  description.add_options()("help,h", "Show this help");
  return description;
}

std::string usage(const Command& command) {
  return fmt::format("sonde {} {}{}", command.name, fmt::join(command.operands, " "),
                     command.flags.empty() ? "" : " [OPTIONS]");
}

std::vector<po::option> split(const Command& command, std::span<const std::string> words) {
  // An abbreviation that works today would break when a flag is added.
  const int style = po::command_line_style::default_style & ~po::command_line_style::allow_guessing;
  try {
    return po::command_line_parser({words.begin(), words.end()})
        .options(describe(command))
        .style(style)
        .run()
        .options;
  } catch (const po::unknown_option& error) {
    std::vector<std::string> known{"--help"};
    for (const Flag& flag : command.flags) {
      known.push_back("--" + flag.name);
    }
    const std::string word = error.get_option_name();
    throw InputError(unknown_name("option", word.substr(0, word.find('=')), known));
  } catch (const po::error& error) {
    throw InputError(error.what());
  }
}

void check_operands(const Command& command, const std::vector<std::string>& given) {
  const std::vector<std::string>& declared = command.operands;
  if (given.size() < declared.size() && !declared[given.size()].starts_with('[')) {
    throw InputError(
        fmt::format("{} is missing. Usage: {}", declared[given.size()], usage(command)));
  }
  const bool repeats = !declared.empty() && declared.back().find("...") != std::string::npos;
  if (given.size() > declared.size() && !repeats) {
    throw InputError(
        fmt::format("did not expect '{}'. Usage: {}", given[declared.size()], usage(command)));
  }
}

}  // namespace

std::optional<std::string> Arguments::value(const std::string& flag) const {
  return has(flag) ? std::optional(flags.at(flag).at(0)) : std::nullopt;
}

std::vector<std::string> Arguments::values(const std::string& flag) const {
  return has(flag) ? flags.at(flag) : std::vector<std::string>{};
}

std::vector<std::string> Arguments::list(const std::string& flag) const {
  using Separator = boost::escaped_list_separator<char>;
  std::vector<std::string> items;
  for (const std::string& text : values(flag)) {
    for (const std::string& item : boost::tokenizer<Separator>(text, Separator("", ",", "\""))) {
      items.push_back(boost::trim_copy(composed(item)));
    }
  }
  return items;
}

std::optional<std::uint64_t> Arguments::whole_number(const std::string& flag, std::uint64_t least,
                                                     std::uint64_t most) const {
  const std::optional<std::string> text = value(flag);
  if (!text) {
    return std::nullopt;
  }
  std::uint64_t number = 0;
  const char* last = text->data() + text->size();
  const auto [end, failure] = std::from_chars(text->data(), last, number);
  if (failure != std::errc{} || end != last || number < least || number > most) {
    throw InputError({"--" + flag}, fmt::format("expected a whole number from {} to {}, not '{}'",
                                                least, most, *text));
  }
  return number;
}

Arguments parse_arguments(const Command& command, std::span<const std::string> words) {
  Arguments arguments;
  for (const po::option& option : split(command, words)) {
    std::vector<std::string>& values =
        option.position_key >= 0 ? arguments.operands : arguments.flags[option.string_key];
    values.insert(values.end(), option.value.begin(), option.value.end());
  }
  for (const Flag& flag : command.flags) {
    const std::vector<std::string> values = arguments.values(flag.name);
    if (values.size() > 1 && !flag.repeats) {
      throw InputError({"--" + flag.name}, "this is given more than once");
    }
    if (std::ranges::any_of(
            values, [](const auto& value) { return value.empty() || value.starts_with("--"); })) {
      throw InputError({"--" + flag.name}, fmt::format("this needs a value: {}", flag.value));
    }
  }
  if (!arguments.has("help")) {
    check_operands(command, arguments.operands);
  }
  return arguments;
}

std::string help_text(const Command& command) {
  std::ostringstream text;
  text << "Usage: " << usage(command) << "\n\n" << command.help << ".\n\n" << describe(command);
  return text.str();
}

}  // namespace sonde
