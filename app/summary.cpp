#include "sonde/app/summary.h"

#include <ostream>

#include "sonde/analysis/summary_json.h"
#include "sonde/analysis/summary_text.h"

namespace sonde {
namespace {

void print_summary(const Arguments& arguments, const Context& context) {
  const Summary summary = summarise(ResultsReader(arguments.operands.front()));
  context.out << (arguments.has("json") ? summary_json(summary) : summary_text(summary));
}

}  // namespace

Command summary_command() {
  return {.name = "summary",
          .help = "Show each planner's mean score, and the differences between planners",
          .operands = {"R.h5"},
          .flags = {{"json", "", "Print JSON in place of tables"}},
          .run = print_summary};
}

}  // namespace sonde
