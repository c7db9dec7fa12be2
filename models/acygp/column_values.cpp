#include "sonde/models/acygp/column_values.h"

#include <fmt/core.h>

#include <cmath>
#include <limits>
#include <map>

#include "sonde/core/spelling.h"
#include "sonde/models/acygp/likelihood.h"
#include "sonde/models/acygp/spec_options.h"

namespace sonde {
namespace {

constexpr double missing = std::numeric_limits<double>::quiet_NaN();
constexpr double largest_value = 1e100;

std::string allowed_values(const AttributeSpec& attribute) {
  if (attribute.type == AttributeType::fraction) {
    return fmt::format("from 0 to its 'whole' of {}", attribute.whole);
  }
  return attribute.type == AttributeType::count ? "a whole number from 0" : "above 0";
}

}  // namespace

std::vector<double> column_values(const Table& table, std::size_t column,
                                  const AttributeSpec& attribute) {
  std::vector<double> values;
  values.reserve(table.rows());
  if (attribute.type == AttributeType::category) {
    for (std::size_t row = 0; row < table.rows(); ++row) {
      const std::optional<std::size_t> label = table.optional_label(row, column, attribute.labels);
      values.push_back(label ? static_cast<double>(*label) : missing);
    }
    return values;
  }
  if (attribute.type == AttributeType::binary) {
    for (std::size_t row = 0; row < table.rows(); ++row) {
      const std::optional<bool> flag = table.optional_flag(row, column);
      values.push_back(flag ? static_cast<double>(*flag) : missing);
    }
    return values;
  }
  const ValueLaw law(attribute, 1);
  for (const std::optional<double>& number : table.optional_numbers(column)) {
    if (number && std::abs(*number) > largest_value) {
      table.fail(values.size(), column, "is over the limit of 1e100; leave a missing cell empty");
    }
    if (number && !law.allows(*number)) {
      table.fail(values.size(), column,
                 fmt::format("is not {}, as the type \"{}\" needs", allowed_values(attribute),
                             name_of(attribute.type)));
    }
    values.push_back(number.value_or(missing));
  }
  return values;
}

std::vector<std::string> ordered_labels(std::span<const std::string> texts) {
  std::map<std::string, std::string> spellings;
  for (const std::string& text : texts) {
    if (!text.empty()) {
      spellings.try_emplace(folded(text), text);
    }
  }
  std::vector<std::string> labels;
  labels.reserve(spellings.size());
  for (const auto& [plain, written] : spellings) {
    labels.push_back(written);
  }
  return labels;
}

}  // namespace sonde
