#include "sonde/app/reference.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cctype>
#include <string_view>

#include "sonde/app/listing.h"

namespace sonde {
namespace {

constexpr std::string_view reference_opening = R"(# Reference

Every command, and all that a study can set. `sonde COMMAND --help` and `sonde list NAME` print one entry.
A key may be left out unless it is required. A name with a dot, such as `sensor.noise`, is a key of an inner table.
This page is generated: renew it with `sonde --reference > docs/reference.md`.

| Section | Entries |
|---|---|
)";

/// A kind that has so many keys in common with an earlier one refers to it for them.
constexpr std::ptrdiff_t fewest_shared_keys = 8;

/// The page's table of contents and what follows it, which grow together.
struct ReferenceText {
  std::string contents;
  std::string body;

  void open_section(const std::string& name, const std::vector<std::string>& links);
};

std::string with_capital(std::string text) {
  if (!text.empty()) {
    text.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(text.front())));
  }
  return text;
}

void ReferenceText::open_section(const std::string& name, const std::vector<std::string>& links) {
  contents += fmt::format("| [{}](#{}) | {} |\n", with_capital(name), name, fmt::join(links, ", "));
  body += fmt::format("\n## {}\n", with_capital(name));
}

std::string markdown_row(std::vector<std::string> cells) {
  for (std::string& cell : cells) {
    boost::replace_all(cell, "|", "\\|");
  }
  return fmt::format("| {} |\n", fmt::join(cells, " | "));
}

/// Headings name the sort of thing too, since a scenario and a model may share a name.
std::string entry_link(std::string_view sort, const std::string& name) {
  return fmt::format("[`{1}`](#{0}-{1})", sort, name);
}

std::string command_entry(const Command& command) {
  std::vector<std::string> words{"sonde", command.name};
  words.insert(words.end(), command.operands.begin(), command.operands.end());
  std::string text = fmt::format("\n### sonde {}\n\n`{}`\n\n{}.\n", command.name,
                                 fmt::join(words, " "), command.help);
  text += command.flags.empty() ? "" : "\n| Flag | Meaning |\n|---|---|\n";
  for (const Flag& flag : command.flags) {
    text += markdown_row(
        {fmt::format("`--{}{}{}`", flag.name, flag.value.empty() ? "" : " ", flag.value),
         flag.help});
  }
  return text;
}

std::string keys_table(const std::vector<ListedKey>& keys) {
  std::string text = keys.empty() ? "" : "\n| Key | Meaning | Value |\n|---|---|---|\n";
  for (const ListedKey& key : keys) {
    text += markdown_row({"`" + key.name + "`", key.help, key.accepts});
  }
  return text;
}

std::string functions_table(const std::vector<ListedFunction>& functions) {
  std::string text = functions.empty() ? "" : "\n| Function | Answer | Only in |\n|---|---|---|\n";
  for (const ListedFunction& function : functions) {
    text += markdown_row({"`" + function.call + "`", function.help, function.only_in});
  }
  return text;
}

bool lists_key(const ListedKind& kind, const ListedKey& key) {
  return std::ranges::find(kind.keys, key) != kind.keys.end();
}

std::string kind_keys(std::string_view sort, const ListedKind& kind,
                      std::span<const ListedKind> earlier) {
  const auto in_common = [&](const ListedKind& other) {
    return std::ranges::count_if(kind.keys, [&](const auto& key) { return lists_key(other, key); });
  };
  const auto nearest = std::ranges::max_element(earlier, {}, in_common);
  if (nearest == earlier.end() || in_common(*nearest) < fewest_shared_keys) {
    return keys_table(kind.keys);
  }
  std::vector<ListedKey> own;
  std::vector<std::string> shared;
  for (const ListedKey& key : kind.keys) {
    if (lists_key(*nearest, key)) {
      shared.push_back(key.name);
    } else {
      own.push_back(key);
    }
  }
  return fmt::format("{}\nAs for {}: `{}`.\n", keys_table(own), entry_link(sort, nearest->name),
                     fmt::join(shared, "`, `"));
}

void add_commands(ReferenceText& page, const Catalogue<Command>& commands) {
  std::vector<std::string> links;
  std::string entries;
  for (const Command& command : commands.all()) {
    links.push_back(entry_link("sonde", command.name));
    entries += command_entry(command);
  }
  page.open_section("commands", links);
  page.body +=
      "\nResults go to standard output, and progress and messages to standard error. The exit "
      "status is 0,\n2 for bad input, and 1 for any other failure.\n" +
      entries;
}

void add_study_section(ReferenceText& page, const ListedSection& section) {
  const std::string sort = section.name.substr(0, section.name.size() - 1);  // Not plural.
  std::vector<std::string> links;
  std::string entries = keys_table(section.keys) + functions_table(section.functions);
  for (const ListedKind& kind : section.kinds) {
    entries += fmt::format("\n### {} `{}`\n\n{}.\n{}", with_capital(sort), kind.name,
                           with_capital(kind.help),
                           kind_keys(sort, kind, std::span(section.kinds).first(links.size())));
    links.push_back(entry_link(sort, kind.name));
  }
  page.open_section(section.name, links.empty() ? std::vector{section.title} : links);
  page.body += fmt::format("\n{}.\n{}", section.title, entries);
}

}  // namespace

std::string reference_page(const Catalogue<Command>& commands, const Registry& registry) {
  ReferenceText page{.contents = std::string(reference_opening)};
  add_commands(page, commands);
  for (const ListedSection& section : study_listing(registry)) {
    add_study_section(page, section);
  }
  return page.contents + page.body;
}

}  // namespace sonde
