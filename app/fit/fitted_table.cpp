#include "sonde/app/fit/fitted_table.h"

#include <oneapi/tbb/task_arena.h>

#include <cmath>

#include "sonde/app/fit/findings.h"
#include "sonde/app/fit/fit_flags.h"
#include "sonde/app/threads_flag.h"
#include "sonde/campaign/study_toml.h"
#include "sonde/models/acygp/saved_model.h"

namespace sonde {
namespace {

TableFit fit_as_asked(const TableTask& task, const Arguments& arguments,
                      const std::atomic<bool>& interrupt) {
  const FitOptions options = fit_options(arguments, interrupt);
  return tbb::task_arena(cores_to_use(arguments)).execute([&] {
    return fit_table(task, task.observations, options);
  });
}

std::vector<FilledColumn> filled_columns(const TableTask& task, const Prediction& prediction) {
  std::vector<FilledColumn> columns;
  for (Eigen::Index at = 0; const AttributeSpec& attribute : task.model.spec.attributes) {
    FilledColumn& column = columns.emplace_back(FilledColumn{.name = attribute.name});
    for (Eigen::Index row = 0; row < task.observations.rows(); ++row) {
      const double given = task.observations.values(row, at);
      column.means.push_back(std::isnan(given) ? prediction.means(row, at) : given);
      column.sds.push_back(std::isnan(given) ? prediction.sds(row, at) : 0);
    }
    ++at;
  }
  return columns;
}

}  // namespace

struct FittedTable::State {
  TableTask task;
  Arguments arguments;
  TableFit result;
};

FittedTable::FittedTable(const Request& request, const std::atomic<bool>& interrupt) {
  TableChoices choices{.data = request.name,
                       .model = request.model_file,
                       .settings = request.model,
                       .inputs = request.inputs,
                       .attributes = request.attributes};
  TableTask task = parse_table_task(request.text, choices);
  if (request.saved) {
    // Only the laws are taken, since the saved model would count its means and weights as known.
    choices.model.reset();
    choices.settings = parse_toml(*request.saved, "saved model");
    task.model.laws = parse_table_task(request.text, choices).model.laws;
  }
  TableFit result = fit_as_asked(task, request.arguments, interrupt);
  state_ = std::make_shared<State>(State{std::move(task), request.arguments, std::move(result)});
}

std::string FittedTable::json() const { return fit_json(state_->task, state_->result.fit, {}); }

std::string FittedTable::model_text() const {
  return saved_model(state_->task.model.spec, state_->result.fit.laws);
}

std::vector<FilledColumn> FittedTable::filled() const {
  return filled_columns(state_->task, state_->result.prediction);
}

std::vector<FilledColumn> FittedTable::fill(const std::string& text,
                                            const std::atomic<bool>& interrupt) const {
  const TableTask task = with_other_rows(state_->task, state_->result.fit.laws, text);
  return filled_columns(task, fit_as_asked(task, state_->arguments, interrupt).prediction);
}

}  // namespace sonde
