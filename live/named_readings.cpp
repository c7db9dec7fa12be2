#include "sonde/live/named_readings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "sonde/core/csv.h"
#include "sonde/core/spelling.h"
#include "sonde/core/table_slips.h"
#include "sonde/core/unicode.h"

namespace sonde {
namespace {

std::string probe_words(const Probe& probe, const Domain& domain) {
  return domain.attributes[index(probe.attribute)] + " at " + domain.sites[index(probe.site)];
}

/// A number is a label's index only if no label is itself a number.
std::optional<double> label_index(const std::string& text, std::span<const std::string> labels) {
  auto label = std::ranges::find(labels, text);
  label = label != labels.end() ? label : std::ranges::find(labels, folded(text), folded);
  if (label != labels.end()) {
    return static_cast<double>(label - labels.begin());
  }
  const auto numeric = [](const std::string& one) { return spelled_number(one, '.').has_value(); };
  return std::ranges::any_of(labels, numeric) ? std::nullopt : spelled_number(text, '.');
}

std::optional<double> number_given(const Answer& given, const Probe& probe, const Domain& domain) {
  const AttributeTraits& traits = domain.traits[index(probe.attribute)];
  const std::string* text = std::get_if<std::string>(&given);
  if (!traits.labels.empty()) {
    return label_index(text != nullptr ? composed(*text) : fmt::to_string(std::get<double>(given)),
                       traits.labels);
  }
  if (text == nullptr) {
    return std::get<double>(given);
  }
  if (traits.type == ValueType::binary) {
    return spelled_flag(*text);
  }
  const std::vector<double> possible = possible_numbers(*text);
  if (possible.size() > 1) {
    throw InputError(fmt::format("the reading of {} is {}, which could be {} or {}",
                                 in_quotes(probe_words(probe, domain)), in_quotes(*text),
                                 possible[0], possible[1]));
  }
  return possible.empty() ? std::nullopt : std::optional(possible.front());
}

}  // namespace

std::optional<Probe> ProbeName::among(std::span<const Probe> probes, const Domain& domain) const {
  std::optional<Probe> found;
  for (const Probe& probe : probes) {
    if (!fits(probe)) {
      continue;
    }
    if (found && (found->site != probe.site || found->attribute != probe.attribute)) {
      throw InputError(fmt::format(
          "the reading could be {} or {}; give its {}", in_quotes(probe_words(*found, domain)),
          in_quotes(probe_words(probe, domain)), found->site != probe.site ? "site" : "attribute"));
    }
    found = found.value_or(probe);
  }
  return found;
}

ProbeName probe_name(const Domain& domain, std::string_view site, std::string_view attribute) {
  ProbeName name;
  if (!site.empty()) {
    name.site = Site{domain.sites.index(site)};
  }
  if (!attribute.empty()) {
    name.attribute = Attribute{domain.attributes.index(attribute)};
  } else if (domain.attributes.size() == 1) {
    name.attribute = Attribute{0};
  }
  return name;
}

std::string unread_text(const ProbeName& name, std::span<const Probe> due, const Domain& domain) {
  std::vector<std::string> others;
  for (const Probe& probe : due) {
    others.push_back(probe_words(probe, domain));
  }
  return fmt::format(
      "no move so far has a reading{}{} still to come; {}",
      name.attribute ? " of " + in_quotes(domain.attributes[index(*name.attribute)]) : "",
      name.site ? " at " + in_quotes(domain.sites[index(*name.site)]) : "",
      others.empty() ? "record the move that took it first" : "to come: " + listed(others));
}

double value_read(const Answer& given, const Probe& probe, const Domain& domain) {
  const AttributeTraits& traits = domain.traits[index(probe.attribute)];
  const bool binary = traits.type == ValueType::binary;
  const std::string* text = std::get_if<std::string>(&given);
  const double value = number_given(given, probe, domain).value_or(NAN);
  if (const char* fault = fill_value_fault(value)) {
    throw InputError(fmt::format("the reading of {} is {}, which {}",
                                 in_quotes(probe_words(probe, domain)), value, fault));
  }
  const double kinds = binary ? 2 : static_cast<double>(traits.labels.size());
  if (kinds > 0 ? value >= 0 && value < kinds && value == std::floor(value)
                : std::abs(value) <= largest_real) {
    return value + 0.0;  // -0 would hash as another reading.
  }
  throw InputError(fmt::format("the reading of {} is {}, which is not {}",
                               in_quotes(probe_words(probe, domain)),
                               text != nullptr ? in_quotes(*text) : fmt::to_string(value),
                               binary      ? "0 or 1 (or true, false, yes, no)"
                               : kinds > 0 ? "among the labels " + listed(traits.labels)
                                           : fmt::format("a number within ±{}", largest_real)));
}

NamedReading named_reading(const Reading& reading, const Domain& domain) {
  NamedReading named{.site = domain.sites[index(reading.probe.site)],
                     .attribute = domain.attributes[index(reading.probe.attribute)]};
  if (const std::span<const std::string> labels = domain.labels(reading.probe.attribute);
      reading.value) {
    named.value = labels.empty() ? Answer(*reading.value)
                                 : Answer(labels[static_cast<std::size_t>(*reading.value)]);
  }
  return named;
}

}  // namespace sonde
