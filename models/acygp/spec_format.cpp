#include "sonde/models/acygp/spec_format.h"

#include <algorithm>
#include <array>
#include <span>

namespace sonde {
namespace {

// In the order of their enumerations.
constexpr std::array<std::string_view, 6> type_names{"normal", "positive", "fraction",
                                                     "binary", "category", "count"};
constexpr std::array<std::string_view, 6> kernel_names{
    "rbf", "rational-quadratic", "matern12", "matern32", "matern52", "spectral-mixture"};
constexpr std::array<std::string_view, 3> presence_names{"learned", "required", "forbidden"};

std::vector<std::string> choices(std::span<const std::string_view> names) {
  return {names.begin(), names.end()};
}

template <class Enum>
Enum chosen(std::span<const std::string_view> names, const std::string& name) {
  return static_cast<Enum>(std::ranges::find(names, name) - names.begin());
}

std::vector<Option> wave_options() {
  return {{.name = "share",
           .type = OptionType::number,
           .help = "this wave's share of the variance, against the other waves",
           .required = true,
           .least = 0},
          {.name = "stretch",
           .type = OptionType::number,
           .help = "its length as a multiple of the attribute's",
           .fallback = 1,
           .above = 0},
          {.name = "frequency",
           .type = OptionType::numbers,
           .help = "cycles a unit, in a list with one for each input",
           .required = true}};
}

std::vector<Option> attribute_options() {
  return {
      {.name = "name",
       .help = "an attribute that the scenario senses, or a further one",
       .required = true},
      {.name = "type",
       .help = "how it follows from its Gaussian process f; left out, as the scenario or the data "
               "have it",
       .choices = choices(type_names)},
      {.name = "labels", .type = OptionType::texts, .help = "the values of a category"},
      {.name = "whole",
       .type = OptionType::number,
       .help = "the largest value of a fraction: 100 for percentages; left out, 1",
       .above = 0},
      {.name = "kernel",
       .help = "with rbf, the covariance of f at distance d is sd² exp(-d² / 2 length²)",
       .fallback = "rbf",
       .choices = choices(kernel_names)},
      {.name = "length_per_input",
       .type = OptionType::flag,
       .help = "whether to learn a length for x and another for y"},
      {.name = "between",
       .type = OptionType::numbers,
       .help = "roughly the lowest and highest value, as [10, 50]; it fixes nothing, and tells a "
               "mission with no data the size of what it is to learn"},
      {.name = "mean",
       .type = OptionType::numbers,
       .help = "the mean of f, or for a category a list with one for each label but the first; "
               "left out, learned"},
      {.name = "sd",
       .type = OptionType::number,
       .help = "the standard deviation of f; left out, learned",
       .above = 0},
      {.name = "length",
       .type = OptionType::numbers,
       .help = "how far f is correlated, in the map's units (metres for lon,lat), or a list with "
               "one for each input; left out, learned",
       .above = 0},
      {.name = "scatter",
       .type = OptionType::number,
       .help = "how far a site strays from f; left out, 0 if mean, sd and length are given, and "
               "otherwise learned",
       .least = 0},
      {.name = "shape",
       .type = OptionType::number,
       .help = "the shape of a rational-quadratic kernel, which nears rbf as this grows; left out, "
               "learned",
       .above = 0},
      {.name = "waves",
       .type = OptionType::integer,
       .help = "how many waves a spectral-mixture kernel learns; left out, 2",
       .least = 1,
       .most = most_waves},
      {.name = "wave",
       .type = OptionType::tables,
       .help = "the waves of a spectral-mixture kernel, in a model with nothing left to learn",
       .members = wave_options()},
  };
}

std::vector<Option> edge_options() {
  return {
      {.name = "from", .help = "the parent: an attribute or a known column", .required = true},
      {.name = "to", .help = "the attribute that depends on it", .required = true},
      {.name = "presence",
       .help = "whether the edge exists",
       .fallback = "required",
       .choices = choices(presence_names)},
      {.name = "sign",
       .help = "the sign that the edge's weight must have",
       .choices = {"positive", "negative"}},
      {.name = "least", .type = OptionType::number, .help = "the lowest weight allowed"},
      {.name = "most", .type = OptionType::number, .help = "the highest weight allowed"},
      {.name = "weight",
       .type = OptionType::number,
       .help = "what a unit of the parent adds to the child's f; left out, learned"},
      {.name = "from_label", .help = "the label of a parent category that the weight is for"},
      {.name = "to_label", .help = "the label of a child category that the weight is for"},
  };
}

}  // namespace

std::vector<Option> spec_options() {
  return {{.name = "inputs",
           .type = OptionType::texts,
           .help = "the columns along which attributes vary smoothly; left out, the position"},
          {.name = "attribute",
           .type = OptionType::tables,
           .help = "what you know of each attribute; the rest is learned",
           .members = attribute_options()},
          {.name = "edge",
           .type = OptionType::tables,
           .help = "what you know of how one attribute depends on another",
           .members = edge_options()},
          {.name = "other_edges",
           .type = OptionType::flag,
           .help = "whether edges that are not listed may be learned; left out, true"},
          {.name = "most_parents",
           .type = OptionType::integer,
           .help = "the most parents that an attribute may have",
           .least = 0}};
}

std::string_view name_of(AttributeType type) {
  return type_names.at(static_cast<std::size_t>(type));
}

std::string_view name_of(KernelKind kind) {
  return kernel_names.at(static_cast<std::size_t>(kind));
}

AttributeType type_named(const std::string& name) {
  return chosen<AttributeType>(type_names, name);
}

KernelKind kernel_named(const std::string& name) { return chosen<KernelKind>(kernel_names, name); }

EdgeRule::Presence presence_named(const std::string& name) {
  return chosen<EdgeRule::Presence>(presence_names, name);
}

}  // namespace sonde
