#include "sonde/app/fit.h"

#include <oneapi/tbb/task_arena.h>

#include <array>
#include <fstream>
#include <ostream>

#include "sonde/app/fit/filled_table.h"
#include "sonde/app/fit/findings.h"
#include "sonde/app/fit/fit_flags.h"
#include "sonde/app/fit/progress_notes.h"
#include "sonde/app/interruption.h"
#include "sonde/app/threads_flag.h"
#include "sonde/models/acygp/saved_model.h"
#include "sonde/store/write_file.h"

namespace sonde {
namespace {

namespace fs = std::filesystem;

bool same_file(const fs::path& a, const fs::path& b) {
  std::error_code absent;
  return fs::equivalent(a, b, absent) ||
         fs::weakly_canonical(fs::absolute(a)) == fs::weakly_canonical(fs::absolute(b));
}

bool starts_with(const fs::path& file, const std::string& text) {
  std::string start(text.size(), '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  return start == text;
}

void check_output(const fs::path& file, const TableChoices& choices, bool replaceable) {
  if (same_file(file, choices.data) || (choices.model && same_file(file, *choices.model))) {
    throw InputError({file}, "this is an input, which is never replaced; name another file");
  }
  if (fs::exists(file) && !replaceable) {
    throw InputError({file}, "this exists; name another file, or add --overwrite");
  }
}

/// The files to write, held throughout the fit so that no other run takes them meanwhile.
struct FitOutputs {
  /// An earlier filling of the same columns gives way without being asked.
  FitOutputs(const Arguments& arguments, const TableChoices& choices, const TableTask& task)
      : table(arguments.value("out").value_or(choices.data.stem().string() + "-filled.csv")) {
    const bool overwrite = arguments.has("overwrite");
    check_output(table.path(), choices,
                 overwrite || starts_with(table.path(), filled_header(task)));
    if (const std::optional<std::string> file = arguments.value("save")) {
      if (same_file(table.path(), *file)) {
        throw InputError({*file}, "--out and --save need a file each");
      }
      check_output(model.emplace(*file).path(), choices, overwrite);
    }
  }

  PendingFile table;
  std::optional<PendingFile> model;
};

void fit(const Arguments& arguments, const Context& context) {
  const FitOptions options = fit_options(arguments, Interruption::requested());
  const std::optional<std::uint64_t> folds = arguments.whole_number("cv", 2, 1000);
  tbb::task_arena threads(cores_to_use(arguments));
  const TableChoices choices{.data = arguments.operands.front(),
                             .model = arguments.value("model"),
                             .inputs = arguments.list("inputs"),
                             .attributes = arguments.list("attributes"),
                             .without = arguments.list("without")};
  const TableTask task = read_table_task(choices);
  const FitOutputs outputs(arguments, choices, task);
  const bool json = arguments.has("json");
  if (!json) {
    context.out << columns_text(task) << std::flush;
  }

  const Interruption interruption;
  std::vector<HeldOutError> errors;
  const TableFit result = threads.execute([&] {
    ProgressNotes notes(context.err);
    if (folds) {
      errors = cross_validate(task, *folds, options, notes);
    }
    notes.begin("the whole table");
    return fit_table(task, task.observations, options);
  });
  if (Interruption::requested()) {
    throw Interrupted();
  }

  context.out << (json ? fit_json : fit_text)(task, result.fit, errors) << std::flush;
  outputs.table.write([&](std::ostream& out) { write_filled_table(task, result.prediction, out); });
  if (outputs.model) {
    outputs.model->write(
        [&](std::ostream& out) { out << saved_model(task.model.spec, result.fit.laws); });
    PendingFile::publish_together(std::array{&outputs.table, &*outputs.model});
  } else {
    outputs.table.publish();
  }
  context.err << "Wrote the filled table to " << outputs.table.path().string() << '\n';
  if (outputs.model) {
    context.err << "Wrote the model to " << outputs.model->path().string() << '\n';
  }
}

}  // namespace

Command fit_command() {
  return {
      .name = "fit",
      .help =
          "Learn how a table's columns vary and depend on one another, and fill its empty cells",
      .operands = {"DATA.csv"},
      .flags = {{"inputs", "X,Y", "The columns of place or time, such as lon,lat,date"},
                {"attributes", "A,B", "The columns to model (default: the model's, or else all)"},
                {"without", "A,B", "Columns to leave out"},
                {"model", "M.toml", "What you know already, or a saved model"},
                {"out", "FILE", "The table to write (default: DATA-filled.csv in this folder)"},
                {"save", "M.toml", "Write the fitted model, for --model or a study"},
                {"overwrite", "", "Replace those files if they exist"},
                {"cv", "K", "Cross-validate with K folds"},
                {"structures", "K", "List the K best graphs"},
                {"search", "METHOD", "auto, a-star, bounding-conflicts or tabu"},
                {"inducing", "N", "Use N inducing points (default: only for a large table)"},
                {"seed", "S", "The seed of the folds and the starts (default: 1)"},
                threads_flag(),
                {"json", "", "Print JSON in place of tables"}},
      .run = fit};
}

}  // namespace sonde
