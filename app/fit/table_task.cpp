#include "sonde/app/fit/table_task.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sonde/campaign/study_toml.h"
#include "sonde/core/file.h"
#include "sonde/core/names.h"
#include "sonde/core/spelling.h"
#include "sonde/models/acygp/belief/acygp.h"
#include "sonde/models/acygp/column_values.h"
#include "sonde/models/acygp/structure/constraints.h"

namespace sonde {
namespace {

bool among(std::span<const std::string> names, const std::string& name) {
  return std::ranges::find(names, name) != names.end();
}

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
    if (std::ranges::count(declared, option.name, &Option::name) == 0) {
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

/// The columns that the user has named, by their part in the model.
struct Roles {
  std::vector<std::string> inputs;
  std::vector<std::string> attributes;
  std::vector<std::string> parents;
  std::vector<std::string> without;
  bool open = false;  ///< Whether all other columns are attributes too.

  [[nodiscard]] std::vector<std::string> all() const {
    std::vector<std::string> names;
    for (const auto* some : {&inputs, &attributes, &parents, &without}) {
      names.insert(names.end(), some->begin(), some->end());
    }
    return names;
  }
};

Roles roles_of(const TableChoices& choices, const Options& model,
               std::span<const TableInput> inputs) {
  Roles roles{.attributes = choices.attributes, .without = choices.without};
  for (const TableInput& input : inputs) {
    roles.inputs.push_back(input.column);
  }
  for (const Options& attribute : model.tables("attribute")) {
    roles.attributes.push_back(attribute.text("name"));
  }
  roles.open = roles.attributes.empty();
  for (const Options& edge : model.tables("edge")) {
    roles.attributes.push_back(edge.text("to"));
    roles.parents.push_back(edge.text("from"));
  }
  for (const std::string& name : roles.attributes) {
    if (among(roles.inputs, name) || among(roles.without, name)) {
      throw InputError(fmt::format("{} cannot be both an attribute and {}", in_quotes(name),
                                   among(roles.inputs, name) ? "an input" : "left out"));
    }
  }
  return roles;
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

/// The model's word on a column's type comes before a guess.
TypeGuess type_of(const Table& table, std::size_t column, std::span<const Options> described) {
  const std::string& name = table.header()[column];
  const auto given =
      std::ranges::find(described, name, [](const Options& one) { return one.text("name"); });
  if (given != described.end() && given->has("type")) {
    TypeGuess told{{.name = name, .type = AttributeType::normal}, "as the model says"};
    if (given->text("type") == name_of(AttributeType::category) && !given->has("labels")) {
      told.attribute.labels = labels_in(table, column);
      if (told.attribute.labels.size() > most_column_labels) {
        given->fail("type", fmt::format("{} has over {} labels, too many for a category",
                                        in_quotes(name), most_column_labels));
      }
    }
    return told;
  }
  TypeGuess guess = guess_type(table, column);
  const std::optional<AttributeType> type = guess.attribute.type;
  // A guess must not change the scale that the model's numbers are on.
  if (given != described.end() && (given->has("mean") || given->has("sd")) &&
      type != AttributeType::binary && type != AttributeType::category) {
    return {{.name = name, .type = AttributeType::normal}, "numbers"};
  }
  return guess;
}

bool is_complete(const Table& table, std::size_t column) {
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (spells_missing(table.text(row, column))) {
      return false;
    }
  }
  return true;
}

/// Decides what each column is to the model.
class ColumnSorter {
 public:
  ColumnSorter(const Table& table, const Roles& roles, const Options& model)
      : table_(table), roles_(roles), described_(model.tables("attribute")) {}

  void sort(std::size_t column) {
    const std::string& name = table_.header()[column];
    const bool input = among(roles_.inputs, name);
    const bool parent = among(roles_.parents, name);
    if (among(roles_.attributes, name) || parent) {
      const bool known = !among(roles_.attributes, name) &&
                         (input || (!roles_.open && is_complete(table_, column)));
      add_named(column, known);
    } else if (!input) {
      add_unnamed(column);
    }
    if (context.attributes.size() > most_attributes) {
      throw InputError(table_.where_header(),
                       fmt::format("there are over {} attributes; choose some with --attributes",
                                   most_attributes));
    }
  }

  SpecContext context{.draws_worlds = false};
  std::vector<std::string> reasons;  ///< For the type of each of the context's attributes.
  std::vector<OmittedColumn> left_out;

 private:
  void add_named(std::size_t column, bool known) {
    const auto [attribute, why] = type_of(table_, column, described_);
    if (!attribute.type) {
      throw InputError(table_.where_header(), fmt::format("{} cannot be in the model: {}",
                                                          in_quotes(attribute.name), why));
    }
    if (known) {
      const bool labelled =
          attribute.type == AttributeType::binary || attribute.type == AttributeType::category;
      context.known.push_back({.name = attribute.name,
                               .type = labelled ? *attribute.type : AttributeType::normal,
                               .labels = attribute.labels});
    } else {
      add({attribute, why});
    }
  }

  void add_unnamed(std::size_t column) {
    const std::string& name = table_.header()[column];
    if (!roles_.open || among(roles_.without, name)) {
      left_out.push_back({name, roles_.open ? "as asked" : "not among the attributes named"});
    } else if (const auto reason = reason_to_leave_out(table_, column)) {
      left_out.push_back({name.empty() ? fmt::format("column {}", column + 1) : name, *reason});
    } else if (const TypeGuess guess = guess_type(table_, column); guess.attribute.type) {
      add(guess);
    } else {
      left_out.push_back({name, guess.why});
    }
  }

  void add(const TypeGuess& guess) {
    context.attributes.push_back(guess.attribute);
    reasons.push_back(guess.why);
  }

  const Table& table_;
  const Roles& roles_;
  std::vector<Options> described_;
};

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

[[noreturn]] void refuse_without_attributes(const Table& table,
                                            std::span<const OmittedColumn> left_out) {
  std::string cause = "no column can be an attribute";
  for (const OmittedColumn& column : left_out.first(std::min<std::size_t>(left_out.size(), 5))) {
    cause += fmt::format("; {}: {}", in_quotes(column.name), column.why);
  }
  throw InputError(table.where_header(), cause);
}

}  // namespace

TableTask read_table_task(const TableChoices& choices) {
  return parse_table_task(read_file(choices.data, most_table_megabytes), choices);
}

TableTask parse_table_task(std::string_view text, const TableChoices& choices) {
  const Options model = read_model(choices);
  std::vector<TableInput> inputs = choose_inputs(choices, model);
  const Roles roles = roles_of(choices, model, inputs);
  TableTask task{.table = read_data(text, choices.data, roles.all(), model.names("columns")),
                 .inputs = std::move(inputs)};
  read_inputs(task.table, task.inputs);

  ColumnSorter sorter(task.table, roles, model);
  for (std::size_t column = 0; column < task.table.header().size(); ++column) {
    sorter.sort(column);
  }
  if (sorter.context.attributes.empty()) {
    refuse_without_attributes(task.table, sorter.left_out);
  }
  for (const TableInput& input : task.inputs) {
    sorter.context.inputs.push_back(input.spec);
  }
  task.model = read_spec(model, sorter.context);
  static_cast<void>(Constraints(task.model.spec));  // Even a model with nothing to learn.
  task.left_out = std::move(sorter.left_out);
  observe(task, sorter.reasons);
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
