#include "sonde/app/list.h"

#include <fmt/format.h>

#include <ostream>
#include <utility>

#include "sonde/app/listing.h"
#include "sonde/app/plugin_flag.h"

namespace sonde {
namespace {

/// What `sonde list NAME` prints.
struct Entry {
  std::string name;
  std::string text;
};

std::string keys_text(const std::vector<ListedKey>& keys) {
  std::string text;
  for (const ListedKey& key : keys) {
    text += fmt::format("    {:<15} {}\n{:20}({})\n", key.name, key.help, "", key.accepts);
  }
  return text;
}

std::vector<Entry> entries_of(const ListedSection& section) {
  std::vector<Entry> entries;
  if (!section.keys.empty()) {
    entries.push_back({section.name, keys_text(section.keys)});
  }
  for (const ListedKind& kind : section.kinds) {
    entries.push_back(
        {kind.name, fmt::format("  {}: {}\n{}", kind.name, kind.help, keys_text(kind.keys))});
  }
  for (const ListedFunction& function : section.functions) {
    const std::string remark = function.only_in.empty() ? "" : ", in " + function.only_in;
    entries.push_back(
        {function.name, fmt::format("  {}{}\n    {}\n", function.call, remark, function.help)});
  }
  return entries;
}

void list(const Arguments& arguments, const Context& context) {
  const auto is_wanted = [&](const std::string& name) {
    return arguments.operands.empty() || arguments.operands.front() == name;
  };
  std::vector<std::string> names;
  std::vector<std::string> paragraphs;
  for (const ListedSection& section :
       study_listing(with_flagged_plugins(arguments, context.registry))) {
    names.push_back(section.name);
    std::string title = fmt::format("{}\n\n", section.title);
    for (const Entry& entry : entries_of(section)) {
      if (entry.name != section.name) {
        names.push_back(entry.name);
      }
      if (is_wanted(section.name) || is_wanted(entry.name)) {
        paragraphs.push_back(std::exchange(title, {}) + entry.text);
      }
    }
  }
  if (paragraphs.empty()) {
    throw InputError(unknown_name("name", arguments.operands.front(), names));
  }
  context.out << fmt::to_string(fmt::join(paragraphs, "\n"));
}

}  // namespace

Command list_command() {
  return {.name = "list",
          .help = "List scenarios, models, query functions and planners, with their options",
          .operands = {"[NAME]"},
          .flags = {plugin_flag()},
          .run = list};
}

}  // namespace sonde
