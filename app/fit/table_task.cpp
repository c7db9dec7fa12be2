#include "sonde/app/fit/table_task.h"

#include <fmt/core.h>

#include <algorithm>

#include "sonde/app/fit/column_roles.h"
#include "sonde/campaign/study_toml.h"
#include "sonde/core/file.h"
#include "sonde/core/names.h"
#include "sonde/core/unicode.h"
#include "sonde/models/acygp/belief/acygp.h"
#include "sonde/models/acygp/column_values.h"
#include "sonde/models/acygp/structure/constraints.h"

namespace sonde {
namespace {

/// It may be a whole study, so the settings that only a mission uses are passed over.
Options read_model(const TableChoices& choices) {
  const Value document =
      choices.model ? parse_toml(read_file(*choices.model, most_study_megabytes), *choices.model)
                    : choices.settings;
  const Value& model = document.find("model") != nullptr ? *document.find("model") : document;
  std::vector<Option> declared = spec_options();
  declared.push_back({.name = "kind", .choices = {"acygp"}});
  declared.push_back(columns_option());
  for (const Option& option : acygp_model().options) {
    if (!declares(declared, option.name)) {
      declared.push_back({.name = option.name, .type = OptionType::any});
    }
  }
  return {declared, model};
}

/// Puts them in the model's order, which its lists of lengths follow.
void match_inputs(const Options& model, std::vector<TableInput>& inputs) {
  const std::vector<std::string> names = model.texts("inputs");
  std::vector<TableInput> matched;
  for (const TableInput& wanted : named_inputs(names)) {
    const auto input = std::ranges::find(inputs, folded(wanted.spec.name),
                                         [](const auto& one) { return folded(one.spec.name); });
    if (input == inputs.end() || inputs.size() != names.size()) {
      model.fail("inputs",
                 fmt::format("the model is for the inputs {}, unlike --inputs", listed(names)));
    }
    matched.push_back(*input);
    matched.back().spec.group = wanted.spec.group;
  }
  inputs = std::move(matched);
}

std::vector<TableInput> choose_inputs(const TableChoices& choices, const Options& model) {
  const bool chosen = !choices.inputs.empty();
  const std::vector<std::string> names = chosen ? choices.inputs : model.texts("inputs");
  const Location where = chosen ? Location{"--inputs"} : model.where("inputs");
  if (names.empty()) {
    throw InputError("--inputs is missing: the columns of place or time, as in --inputs x,y");
  }
  if (names.size() > most_fitted_inputs) {
    throw InputError(where, fmt::format("there may be at most {} inputs", most_fitted_inputs));
  }
  Names distinct("input");
  for (const std::string& name : names) {
    distinct.add(name, where);
  }
  std::vector<TableInput> inputs = named_inputs(names);
  if (chosen && model.has("inputs")) {
    match_inputs(model, inputs);
  }
  return inputs;
}

Table read_data(std::string_view text, const std::string& file, std::span<const std::string> names,
                const Renames& renames) {
  Table table(text, file, names, renames);
  if (table.rows() == 0 || table.rows() > most_fitted_rows) {
    throw InputError({file}, fmt::format("the table has {} rows; it needs from 1 to {}",
                                         table.rows(), most_fitted_rows));
  }
  for (const std::string& name : names) {
    static_cast<void>(named_column(table, name));
  }
  return table;
}

Eigen::VectorXd vector_of(const std::vector<double>& values) {
  return Eigen::VectorXd::Map(values.data(), std::ssize(values));
}

/// Names and labels are checked to be UTF-8, as a saved model must be.
void check_spelling(const AttributeSpec& attribute, const Location& where) {
  Names("column").add(attribute.name, where);
  for (const std::string& label : attribute.labels) {
    Names("label").add(label, {where.file});
  }
}

void observe(TableTask& task, std::span<const std::string> reasons) {
  const std::vector<AttributeSpec>& attributes = task.model.spec.attributes;
  const auto rows = static_cast<Eigen::Index>(task.table.rows());
  Observations& seen = task.observations;
  seen = {.inputs = Eigen::MatrixXd(rows, std::ssize(task.inputs)),
          .values = Eigen::MatrixXd(rows, std::ssize(attributes)),
          .noise = std::vector<Noise>(attributes.size())};
  for (Eigen::Index i = 0; const TableInput& input : task.inputs) {
    seen.inputs.col(i++) = vector_of(input.values);
  }
  for (std::size_t i = 0; i < attributes.size(); ++i) {
    const AttributeSpec& attribute = attributes[i];
    check_spelling(attribute, task.table.where_header());
    const std::size_t column = named_column(task.table, attribute.name);
    const std::vector<double> values = column_values(task.table, column, attribute);
    const std::vector<double> present = present_values(values);
    if (present.empty() && !task.model.laws) {
      throw InputError(task.table.where_header(),
                       fmt::format("{} has no values to learn from", in_quotes(attribute.name)));
    }
    seen.values.col(static_cast<Eigen::Index>(i)) = vector_of(values);
    task.columns.push_back({.column = column,
                            .why = attribute.known ? "a known parent" : reasons[i],
                            .bounds = bounds_of(attribute.name, present)});
  }
}

}  // namespace

TableTask read_table_task(const TableChoices& choices) {
  return parse_table_task(read_file(choices.data, most_table_megabytes), choices);
}

TableTask parse_table_task(std::string_view text, const TableChoices& choices) {
  const Options model = read_model(choices);
  std::vector<TableInput> inputs = choose_inputs(choices, model);
  const ColumnRoles roles = column_roles(choices, model, inputs);
  TableTask task{.table = read_data(text, choices.data, roles.all(), model.names("columns")),
                 .inputs = std::move(inputs)};
  if (!is_ascii(text)) {
    task.written = parse_csv(text, choices.data, task.table.written_header());
  }
  read_inputs(task.table, task.inputs);

  SortedColumns sorted = sort_columns(task.table, roles, model);
  for (const TableInput& input : task.inputs) {
    sorted.context.inputs.push_back(input.spec);
  }
  task.model = read_spec(model, sorted.context);
  static_cast<void>(Constraints(task.model.spec));  // Even a model with nothing to learn.
  task.left_out = std::move(sorted.left_out);
  observe(task, sorted.reasons);
  return task;
}

TableTask with_other_rows(const TableTask& task, const Laws& laws, std::string_view text) {
  TableTask other{.table = read_data(text, task.table.where_header().file, task.table.header(), {}),
                  .inputs = task.inputs,
                  .model = {task.model.spec, laws}};
  for (TableInput& input : other.inputs) {
    input.values.clear();
  }
  read_inputs(other.table, other.inputs);
  observe(other, std::vector<std::string>(task.columns.size()));
  return other;
}

}  // namespace sonde
