#include "sonde/app/fit/column_roles.h"

#include <fmt/core.h>

#include <algorithm>

#include "sonde/core/spelling.h"
#include "sonde/models/acygp/column_values.h"
#include "sonde/models/acygp/structure/graph.h"

namespace sonde {
namespace {

bool among(std::span<const std::string> names, const std::string& name) {
  return std::ranges::find(names, name) != names.end();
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
  ColumnSorter(const Table& table, const ColumnRoles& roles, const Options& model)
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
    if (sorted.context.attributes.size() > most_attributes) {
      throw InputError(table_.where_header(),
                       fmt::format("there are over {} attributes; choose some with --attributes",
                                   most_attributes));
    }
  }

  SortedColumns sorted;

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
      sorted.context.known.push_back({.name = attribute.name,
                                      .type = labelled ? *attribute.type : AttributeType::normal,
                                      .labels = attribute.labels});
    } else {
      add({attribute, why});
    }
  }

  void add_unnamed(std::size_t column) {
    const std::string& name = table_.header()[column];
    if (!roles_.open || among(roles_.without, name)) {
      sorted.left_out.push_back(
          {name, roles_.open ? "as asked" : "not among the attributes named"});
    } else if (const auto reason = reason_to_leave_out(table_, column)) {
      sorted.left_out.push_back(
          {name.empty() ? fmt::format("column {}", column + 1) : name, *reason});
    } else if (const TypeGuess guess = guess_type(table_, column); guess.attribute.type) {
      add(guess);
    } else {
      sorted.left_out.push_back({name, guess.why});
    }
  }

  void add(const TypeGuess& guess) {
    sorted.context.attributes.push_back(guess.attribute);
    sorted.reasons.push_back(guess.why);
  }

  const Table& table_;
  const ColumnRoles& roles_;
  std::vector<Options> described_;
};

[[noreturn]] void refuse_without_attributes(const Table& table,
                                            std::span<const OmittedColumn> left_out) {
  std::string cause = "no column can be an attribute";
  for (const OmittedColumn& column : left_out.first(std::min<std::size_t>(left_out.size(), 5))) {
    cause += fmt::format("; {}: {}", in_quotes(column.name), column.why);
  }
  throw InputError(table.where_header(), cause);
}

}  // namespace

ColumnRoles column_roles(const TableChoices& choices, const Options& model,
                         std::span<const TableInput> inputs) {
  ColumnRoles roles{.attributes = choices.attributes, .without = choices.without};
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

SortedColumns sort_columns(const Table& table, const ColumnRoles& roles, const Options& model) {
  ColumnSorter sorter(table, roles, model);
  for (std::size_t column = 0; column < table.header().size(); ++column) {
    sorter.sort(column);
  }
  if (sorter.sorted.context.attributes.empty()) {
    refuse_without_attributes(table, sorter.sorted.left_out);
  }
  return std::move(sorter.sorted);
}

}  // namespace sonde
