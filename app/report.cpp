#include "sonde/app/report.h"

#include <ostream>

#include "sonde/analysis/report/results_page.h"

namespace sonde {
namespace {

void write_report(const Arguments& arguments, const Context& context) {
  const std::filesystem::path file = arguments.operands.front();
  const std::string name = file.stem();
  const std::filesystem::path page = arguments.value("out").value_or(name + ".html");
  write_page(results_page(ResultsReader(file), name), page);
  context.out << page.string() << '\n';
}

}  // namespace

Command report_command() {
  return {.name = "report",
          .help = "Write results as one page of figures, which opens offline in a browser",
          .operands = {"R.h5"},
          .flags = {{"out", "FILE", "The page to write (default: R.html in this folder)"}},
          .run = write_report};
}

}  // namespace sonde
