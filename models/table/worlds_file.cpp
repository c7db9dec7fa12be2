#include "sonde/models/table/worlds_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <numeric>
#include <optional>
#include <string>
#include <utility>

#include "sonde/core/spelling.h"
#include "sonde/core/table.h"
#include "sonde/models/table/worlds_header.h"

namespace sonde {
namespace {

/// Whether a cell holds a number that is neither 0 nor 1.
bool spells_real(std::string_view cell) {
  return cell != "0" && cell != "1" && !spelled_flag(cell) &&
         (spelled_number(cell, '.') || spelled_number(cell, ','));
}

/// An attribute whose type is open is real if any of its values is.
void settle_types(const Table& table, std::span<const ValueColumn> columns, Domain& domain) {
  std::vector<ValueColumn> open(columns.begin(), columns.end());
  const auto type_of = [&](const ValueColumn& source) -> std::optional<ValueType>& {
    return domain.traits[index(source.probe.attribute)].type;
  };
  for (std::size_t row = 0; row < table.rows() && !open.empty(); ++row) {
    std::erase_if(open, [&](const ValueColumn& source) { return type_of(source).has_value(); });
    for (const ValueColumn& source : open) {
      if (spells_real(table.text(row, source.column))) {
        type_of(source) = ValueType::real;
      }
    }
  }
  for (AttributeTraits& traits : domain.traits) {
    traits.type = traits.type.value_or(ValueType::binary);
  }
}

[[noreturn]] void refuse_twin(const Table& table, std::size_t row, const ValueColumn& source,
                              const Domain& domain) {
  table.fail(row, source.column,
             fmt::format("disagrees with column {} for the same {}",
                         in_quotes(table.header()[*source.twin]), domain.sites.noun()));
}

// By row, as the table lies in memory.
void read_flags(const Table& table, std::span<const ValueColumn> columns, const Domain& domain,
                StoredBank& bank) {
  for (std::size_t row = 0; row < table.rows(); ++row) {
    for (const ValueColumn& source : columns) {
      const auto& [column, probe, twin] = source;
      if (domain.traits[index(probe.attribute)].noise.flip > 0 &&
          spells_real(table.text(row, column))) {
        table.fail(row, column, "is not 0 or 1; a sensor of real values takes 'noise', not 'flip'");
      }
      const bool value = table.flag(row, column);
      if (twin && table.flag(row, *twin) != value) {
        refuse_twin(table, row, source, domain);
      }
      bank.writable_bits(probe.attribute, probe.site)[row / word_bits] |= Word{value}
                                                                          << (row % word_bits);
    }
  }
}

void read_reals(const Table& table, const ValueColumn& source, const Domain& domain,
                StoredBank& bank) {
  const auto& [column, probe, twin] = source;
  if (const std::string_view first = table.text(0, column);
      domain.traits[index(probe.attribute)].noise.sd > 0 && spelled_flag(first) &&
      std::isalpha(static_cast<unsigned char>(first.front())) != 0) {
    table.fail(0, column, "is not a number; a sensor of binary values takes 'flip', not 'noise'");
  }
  const std::vector<double> numbers = table.numbers(column);
  const std::span<float> values = bank.writable_reals(probe.attribute, probe.site);
  for (std::size_t row = 0; row < numbers.size(); ++row) {
    if (std::abs(numbers[row]) > largest_real) {
      table.fail(row, column, fmt::format("is over the limit of {:g}", largest_real));
    }
    const auto value = static_cast<float>(numbers[row]);
    if (twin && values[row] != value) {
      refuse_twin(table, row, source, domain);
    }
    values[row] = value;
  }
}

StoredBank read_bank(const Table& table, std::span<const ValueColumn> columns,
                     const Domain& domain) {
  std::vector<ValueType> types;
  types.reserve(domain.traits.size());
  for (const AttributeTraits& traits : domain.traits) {
    types.push_back(*traits.type);
  }
  StoredBank bank(table.rows(), types, domain.sites.size());
  std::vector<ValueColumn> binary;
  for (const ValueColumn& source : columns) {
    if (domain.type(source.probe.attribute) == ValueType::binary) {
      binary.push_back(source);
    } else {
      read_reals(table, source, domain, bank);
    }
  }
  read_flags(table, binary, domain, bank);
  return bank;
}

std::vector<double> read_weights(const Table& table) {
  const std::optional<std::size_t> column = table.find(weight_column);
  if (!column) {
    return std::vector<double>(table.rows(), 1.0);
  }
  std::vector<double> weights = table.numbers(*column);
  for (std::size_t row = 0; row < weights.size(); ++row) {
    if (weights[row] < 0) {
      table.fail(row, *column, "is negative");
    }
  }
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  if (total == 0 || !std::isfinite(total)) {
    throw InputError(table.where_header(),
                     total == 0 ? "every weight is 0" : "the weights are too large to add up");
  }
  return weights;
}

}  // namespace

std::vector<Option> worlds_file_options() {
  return {{.name = "worlds",
           .type = OptionType::file,
           .help = "a table with a row a world: a column a site, and `weight` if they differ",
           .required = true},
          columns_option()};
}

WorldsFile read_worlds_file(const Options& options, const Domain& domain) {
  const Table table = read_table(options, "worlds", worlds_columns(domain));
  if (table.rows() == 0) {
    throw InputError(table.where_header(), "there are no worlds below the header");
  }
  Domain completed = domain;
  const std::vector<ValueColumn> columns = read_worlds_header(table, completed);
  settle_types(table, columns, completed);
  WeightedWorlds worlds{read_bank(table, columns, completed), read_weights(table)};
  return {std::move(completed), std::move(worlds)};
}

}  // namespace sonde
