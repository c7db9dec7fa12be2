// Loading and running studies, and reading their results.

#include <unistd.h>

#include <iostream>
#include <sstream>
#include <unordered_map>

#include "attend.h"
#include "extend.h"
#include "sonde/analysis/report/results_page.h"
#include "sonde/analysis/summary_json.h"
#include "sonde/analysis/summary_text.h"
#include "sonde/app/campaign_flags.h"
#include "sonde/app/precise_campaign.h"
#include "sonde/app/score.h"
#include "sonde/store/export.h"
#include "sonde/store/schema.h"

namespace sonde {
namespace {

namespace fs = std::filesystem;

using GivenFlags = decltype(Arguments::flags);

/// With no file, the overrides are the whole study.
std::shared_ptr<Study> load_for_python(const std::optional<fs::path>& file,
                                       const std::vector<std::string>& overrides, bool logged) {
  const Start start = logged ? Start::past : Start::to_come;
  const ExtendedRegistry extended(file, overrides);
  const Registry& registry = extended.registry();
  std::shared_ptr<Study> study;
  attend([&](const auto& /*interrupt*/) {
    study = share_unlocked(std::make_unique<Study>(
        extended.with_inputs(file ? load_study(*file, registry, overrides, start)
                                  : parse_study("", "study", {}, registry, overrides, start))));
  });
  return study;
}

void run_for_python(const Study& study, const fs::path& results, const GivenFlags& flags) {
  CampaignOptions options = campaign_options({.flags = flags});
  attend([&](const std::atomic<bool>& interrupt) {
    ProgressDisplay display(std::cerr, ProgressDisplay::Style::bar);
    options.interrupt = &interrupt;
    if (isatty(STDERR_FILENO) != 0) {
      options.on_progress = [&](const Progress& progress) { display.show(progress); };
    }
    if (!run_to_precision(study, results, options).complete()) {
      throw Interrupted();  // A user's function can raise KeyboardInterrupt with no signal.
    }
  });
}

/// What `sonde score` prints to its two streams.
std::pair<std::string, std::string> score_for_python(const fs::path& file,
                                                     const GivenFlags& flags) {
  const ExtendedRegistry extended(file, flags.at("set"));
  std::ostringstream out;
  std::ostringstream err;
  attend([&](const auto& /*interrupt*/) {
    score_command().run({.operands = {file}, .flags = flags}, {extended.registry(), out, err});
  });
  return {out.str(), err.str()};
}

/// A whole column. A text is stored once, and each row has its place in `texts`.
struct GatheredColumn {
  const char* type = "float64";
  std::string bytes;
  std::optional<Texts> texts;
  std::unordered_map<std::string, std::int64_t> places;

  void add(const Doubles& values) { append(values); }
  void add(const Integers& values) {
    type = "int64";
    append(values);
  }
  void add(const Texts& values) {
    Texts& known = texts ? *texts : texts.emplace();
    Integers rows;
    for (const std::string& value : values) {
      const auto [entry, is_new] = places.try_emplace(value, std::ssize(known));
      if (is_new) {
        known.push_back(value);
      }
      rows.push_back(entry->second);
    }
    add(rows);
  }
  void append(const auto& values) {
    bytes.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(values[0]));
  }
};

py::tuple column_for_python(const ResultsReader& results, const std::string& table_name,
                            const std::string& name) {
  GatheredColumn column;
  attend([&](const std::atomic<bool>& interrupt) {
    const TableReader table = results.table(table_name);
    // An empty table still has types.
    for (const Block block : table.rows() == 0 ? std::vector<Block>(1) : table.blocks()) {
      if (!interrupt) {
        std::visit([&](const auto& values) { column.add(values); }, table.values(name, block));
      }
    }
  });
  return py::make_tuple(py::bytearray(column.bytes), column.type, column.texts);
}

void bind_results(py::module_& module) {
  using Unlocked = py::call_guard<py::gil_scoped_release>;
  using Reader = const ResultsReader&;
  module.attr("table_names") = table_names;
  py::class_<ResultsReader>(module, "Reader")
      .def(py::init<fs::path>())
      .def("study", [](Reader results) { return results.header().study; })
      .def("planners", [](Reader results) { return results.header().planners; })
      .def("rows", [](Reader results, const std::string& of) { return results.table(of).rows(); })
      .def("columns",
           [](Reader results, const std::string& of) -> Texts {
             return results.table(of).columns();
           })
      .def("column", column_for_python)
      .def(
          "summary",
          [](Reader results, bool json) {
            return (json ? summary_json : summary_text)(summarise(results));
          },
          Unlocked())
      .def(
          "report",
          [](Reader results, const std::string& name, const fs::path& page) {
            write_page(results_page(results, name), page);
          },
          Unlocked())
      .def(
          "export",
          [](Reader results, const fs::path& folder, bool overwrite) {
            return export_results(results, folder, {.overwrite = overwrite});
          },
          Unlocked());
}

}  // namespace

void bind_studies(py::module_& module) {
  py::class_<Study, std::shared_ptr<Study>>(module, "Study")
      .def(py::init(&load_for_python))
      .def_readonly("warnings", &Study::warnings)
      .def("run", run_for_python);
  module.def("score", score_for_python);
  bind_results(module);
}

}  // namespace sonde
