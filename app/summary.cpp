#include "sonde/app/summary.h"

#include <map>
#include <ostream>

#include "sonde/analysis/summary_csv.h"
#include "sonde/analysis/summary_json.h"
#include "sonde/analysis/summary_text.h"

namespace sonde {
namespace {

using Formatter = std::string (*)(const Summary&);

Formatter formatter(const Arguments& arguments) {
  const std::string name =
      arguments.value("format").value_or(arguments.has("json") ? "json" : "text");
  if (arguments.has("json") && name != "json") {
    throw InputError("--json and --format ask for different formats; give only one");
  }
  const std::map<std::string, Formatter> formatters{{"text", summary_text},
                                                    {"markdown", summary_markdown},
                                                    {"csv", summary_csv},
                                                    {"json", summary_json}};
  if (!formatters.contains(name)) {
    throw InputError({"--format"}, "expected text, markdown, csv or json, not '" + name + "'");
  }
  return formatters.at(name);
}

void print_summary(const Arguments& arguments, const Context& context) {
  const Formatter format = formatter(arguments);
  const std::vector<std::filesystem::path> files(arguments.operands.begin(),
                                                 arguments.operands.end());
  const Summary summary = summarise(files);
  context.out << format(summary);
  if (format == summary_csv && !summary.same_worlds()) {  // The others have room for the note.
    context.err << mixed_levels_note(summary.levels()) << '\n';
  }
}

}  // namespace

Command summary_command() {
  return {.name = "summary",
          .help = "Show how each planner did, and the differences between planners",
          .operands = {"R.h5", "[MORE.h5...]"},
          .flags = {{"format", "F", "text (the default), markdown, csv or json"},
                    {"json", "", "The same as --format json"}},
          .run = print_summary};
}

}  // namespace sonde
