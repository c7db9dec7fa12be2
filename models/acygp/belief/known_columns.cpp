#include "sonde/models/acygp/belief/known_columns.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

#include "sonde/core/csv.h"
#include "sonde/models/acygp/column_values.h"

namespace sonde {
namespace {

using Numbers = std::vector<double>;
using Texts = std::vector<std::string>;

constexpr std::array<std::string_view, 5> east_names{"x", "lon", "longitude", "long", "lng"};
constexpr std::array<std::string_view, 3> north_names{"y", "lat", "latitude"};
constexpr std::array<std::string_view, 4> time_names{"date", "time", "day", "year"};

const KnownColumn* find_column(const Domain& domain, std::string_view name) {
  const auto column = std::ranges::find(domain.columns, name, &KnownColumn::name);
  return column == domain.columns.end() || domain.attributes.find(name) ? nullptr : &*column;
}

/// The first of these columns that holds numbers.
const Numbers* find_numbers(const Domain& domain, std::span<const std::string_view> names) {
  for (const std::string_view name : names) {
    const KnownColumn* column = find_column(domain, name);
    if (column != nullptr && std::holds_alternative<Numbers>(column->values)) {
      return &std::get<Numbers>(column->values);
    }
  }
  return nullptr;
}

InputRole role_of(const std::string& name, const Options& options, const Domain& domain) {
  if (std::ranges::count(east_names, name) > 0) {
    return InputRole::east;
  }
  if (std::ranges::count(north_names, name) > 0) {
    return InputRole::north;
  }
  const KnownColumn* column = find_column(domain, name);
  const bool numbers = column != nullptr && std::holds_alternative<Numbers>(column->values);
  const auto names_it = [&, plain = folded(name)](std::string_view word) {
    // A known column such as time_in_shadow is no date.
    return numbers ? plain == word : plain.find(word) != std::string::npos;
  };
  if (std::ranges::any_of(time_names, names_it)) {
    return InputRole::time;
  }
  if (column == nullptr) {
    Texts names{"x", "y", "date"};
    std::ranges::transform(domain.columns, std::back_inserter(names), &KnownColumn::name);
    options.fail("inputs", unknown_name("input", name, names));
  }
  if (!numbers) {
    options.fail("inputs", fmt::format("the input {} must hold numbers{}{}", in_quotes(name),
                                       column->stray_cell.empty() ? "" : "; ", column->stray_cell));
  }
  return InputRole::column;
}

Numbers label_numbers(const AttributeSpec& known, const KnownColumn& column,
                      const Location& where) {
  constexpr std::size_t most_labels = 64;
  if (known.labels.size() < 2 || known.labels.size() > most_labels || !column.stray_cell.empty()) {
    throw InputError(where, fmt::format("the column {} must hold numbers, or 2 to {} labels{}{}",
                                        in_quotes(known.name), most_labels,
                                        column.stray_cell.empty() ? "" : "; ", column.stray_cell));
  }
  Numbers numbers;
  for (const std::string& text : std::get<Texts>(column.values)) {
    const auto label = std::ranges::lower_bound(known.labels, folded(text), {}, folded);
    numbers.push_back(text.empty() ? std::nan("")
                                   : static_cast<double>(label - known.labels.begin()));
  }
  return numbers;
}

}  // namespace

StudyInputs read_study_inputs(const Options& options, const Domain& domain) {
  const Texts names = options.has("inputs") ? options.texts("inputs") : Texts{"x", "y"};
  if (names.empty()) {
    options.fail("inputs", "a model needs at least one input");
  }
  StudyInputs inputs;
  std::optional<std::size_t> map_group;
  std::size_t groups = 0;
  for (const std::string& name : names) {
    const InputRole role = role_of(name, options, domain);
    if (std::ranges::count(names, name) > 1 ||
        (role != InputRole::column && std::ranges::count(inputs.roles, role) > 0)) {
      options.fail("inputs", fmt::format("{} repeats another input", in_quotes(name)));
    }
    const bool on_map = role == InputRole::east || role == InputRole::north;
    const std::size_t group = on_map && map_group ? *map_group : groups++;
    map_group = on_map ? group : map_group;
    inputs.specs.push_back({name, group});
    inputs.roles.push_back(role);
  }
  return inputs;
}

std::vector<AttributeSpec> known_attributes(const Domain& domain) {
  std::vector<AttributeSpec> attributes;
  for (const KnownColumn& column : domain.columns) {
    if (domain.attributes.find(column.name)) {
      continue;
    }
    AttributeSpec& known =
        attributes.emplace_back(AttributeSpec{.name = column.name, .known = true});
    if (const Texts* texts = std::get_if<Texts>(&column.values)) {
      known.type = AttributeType::category;
      known.labels = ordered_labels(*texts);
    }
  }
  return attributes;
}

Eigen::VectorXd site_values(const AttributeSpec& known, const Domain& domain,
                            const Location& where) {
  const KnownColumn* column = find_column(domain, known.name);
  if (column == nullptr) {
    throw InputError(where, fmt::format("{} is an attribute, so it is not known at every {}",
                                        in_quotes(known.name), domain.sites.noun()));
  }
  const Numbers numbers = known.type == AttributeType::category
                              ? label_numbers(known, *column, where)
                              : std::get<Numbers>(column->values);
  const auto gap = std::ranges::find_if(numbers, [](double value) { return std::isnan(value); });
  if (gap != numbers.end()) {
    throw InputError(
        where, fmt::format("the model needs {} at every {}, but {} has none", in_quotes(known.name),
                           domain.sites.noun(), in_quotes(domain.sites[gap - numbers.begin()])));
  }
  return Eigen::Map<const Eigen::VectorXd>(numbers.data(), std::ssize(numbers));
}

std::vector<Point> site_degrees(const Domain& domain) {
  const Numbers* x = find_numbers(domain, std::span(east_names).first(1));
  const Numbers* lon = find_numbers(domain, std::span(east_names).subspan(1));
  const Numbers* lat = find_numbers(domain, std::span(north_names).subspan(1));
  if (lon == nullptr || lat == nullptr ||
      (x != nullptr && std::ranges::equal(*x, domain.positions, {}, {}, &Point::x))) {
    return {};
  }
  std::vector<Point> degrees(lon->size());
  std::ranges::transform(*lon, *lat, degrees.begin(), [](double east, double north) {
    return Point{east, north};
  });
  return degrees;
}

}  // namespace sonde
