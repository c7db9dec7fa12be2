#include "sonde/models/acygp/spec_options.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "sonde/core/names.h"
#include "sonde/models/acygp/settled_laws.h"
#include "sonde/models/acygp/structure/graph.h"

namespace sonde {
namespace {

using Presence = EdgeRule::Presence;

std::optional<double> number_if_given(const Options& options, std::string_view name) {
  return options.has(name) ? std::optional(options.number(name)) : std::nullopt;
}

void refuse_unless(bool applies, const Options& options, std::string_view name,
                   std::string_view needs) {
  if (!applies && options.has(name)) {
    options.fail(name, fmt::format("'{}' needs {}", name, needs));
  }
}

std::string_view as_sensed(AttributeType type) {
  if (type == AttributeType::binary) {
    return "0 or 1";
  }
  return type == AttributeType::category ? "a label" : "a number with noise";
}

AttributeType settle_type(const Options& attribute, const ExpectedAttribute& expected) {
  const std::string name = in_quotes(expected.name);
  if (!attribute.has("type")) {
    if (!expected.type) {
      attribute.fail("name", fmt::format("the scenario does not say what type {} has; add "
                                         "type = \"normal\" or type = \"binary\"",
                                         name));
    }
    return *expected.type;
  }
  const auto type = type_named(attribute.text("type"));
  if (expected.sensed && expected.type && as_sensed(*expected.type) != as_sensed(type)) {
    attribute.fail("type", fmt::format("the scenario reads {} as {}, so its type cannot be {}",
                                       name, as_sensed(*expected.type), name_of(type)));
  }
  return type;
}

void read_type(const Options& attribute, const ExpectedAttribute& expected, AttributeSpec& spec) {
  spec.type = settle_type(attribute, expected);
  refuse_unless(spec.type == AttributeType::fraction, attribute, "whole", "type = \"fraction\"");
  refuse_unless(spec.type == AttributeType::category, attribute, "labels", "type = \"category\"");
  if (spec.type == AttributeType::fraction) {
    spec.whole = number_if_given(attribute, "whole").value_or(expected.whole);
  } else if (spec.type == AttributeType::category) {
    spec.labels = attribute.has("labels") ? attribute.texts("labels") : expected.labels;
    Names distinct("label");
    for (const std::string& label : spec.labels) {
      distinct.add(label, attribute.where("labels"));
    }
    if (spec.labels.size() < 2) {
      attribute.fail("labels", "a category needs two 'labels' or more");
    }
  }
}

std::vector<double> read_lengths(const Options& attribute, std::span<const InputSpec> inputs) {
  const bool one_unit = std::ranges::all_of(
      inputs, [&](const InputSpec& input) { return input.group == inputs.front().group; });
  std::vector<double> lengths = attribute.numbers("length");
  if (lengths.size() == 1 && one_unit) {
    lengths.assign(inputs.size(), double{lengths.front()});
  }
  if (lengths.size() != inputs.size()) {
    std::vector<std::string> names;
    std::ranges::transform(inputs, std::back_inserter(names), &InputSpec::name);
    attribute.fail("length",
                   "'length' must be a list with a number for each input: " + listed(names));
  }
  return lengths;
}

void read_kernel(const Options& attribute, std::span<const InputSpec> inputs, AttributeSpec& spec) {
  spec.kernel = kernel_named(attribute.text("kernel"));
  refuse_unless(spec.kernel == KernelKind::rational_quadratic, attribute, "shape",
                "kernel = \"rational-quadratic\"");
  for (const char* name : {"waves", "wave"}) {
    refuse_unless(spec.kernel == KernelKind::spectral_mixture, attribute, name,
                  "kernel = \"spectral-mixture\"");
  }
  spec.shape = number_if_given(attribute, "shape");
  if (attribute.has("wave")) {
    spec.waves = attribute.tables("wave").size();
    if (spec.waves == 0 || spec.waves > most_waves || attribute.has("waves")) {
      attribute.fail("wave",
                     fmt::format("list from 1 to {} waves, and leave out 'waves'", most_waves));
    }
  } else if (attribute.has("waves")) {
    spec.waves = static_cast<std::size_t>(attribute.integer("waves"));
  }
  spec.length_per_input = attribute.has("length_per_input") && attribute.flag("length_per_input");
  if (attribute.has("length")) {
    spec.lengths = read_lengths(attribute, inputs);
  }
}

bool fully_described(const AttributeSpec& spec) {
  return spec.mean && spec.sd && !spec.lengths.empty();
}

AttributeSpec read_attribute(const Options& attribute, const ExpectedAttribute& expected,
                             std::span<const InputSpec> inputs) {
  AttributeSpec spec{.name = expected.name, .where = attribute.where("name")};
  read_type(attribute, expected, spec);
  read_kernel(attribute, inputs, spec);
  if (attribute.has("mean")) {
    const std::vector<double> means = attribute.numbers("mean");
    if (means.size() != 1 && means.size() != spec.latents()) {
      attribute.fail("mean",
                     "'mean' must be a number, or for a category a list with one for each label "
                     "but the first");
    }
    spec.mean = means.front();
  }
  spec.sd = number_if_given(attribute, "sd");
  spec.scatter = number_if_given(attribute, "scatter");
  if (fully_described(spec)) {
    spec.scatter = spec.scatter.value_or(0);
  }
  return spec;
}

AttributeSpec undescribed(const Options& options, const ExpectedAttribute& expected) {
  if (!expected.type) {
    options.fail("attribute", fmt::format("add a [[model.attribute]] with name = {} and its type",
                                          spell(expected.name)));
  }
  return {.name = expected.name,
          .type = *expected.type,
          .labels = expected.labels,
          .whole = expected.whole,
          .where = options.where("attribute")};
}

std::vector<AttributeSpec> read_attributes(const Options& options, const SpecContext& context) {
  std::vector<ExpectedAttribute> expected = context.attributes;
  std::vector<std::optional<AttributeSpec>> described(expected.size());
  for (const Options& attribute : options.tables("attribute")) {
    const std::string& name = attribute.text("name");
    const auto at = static_cast<std::size_t>(
        std::ranges::find(expected, name, &ExpectedAttribute::name) - expected.begin());
    if (at == expected.size()) {
      expected.push_back({.name = name});
      described.emplace_back();
    }
    if (described[at]) {
      attribute.fail("name", fmt::format("{} is described twice", in_quotes(name)));
    }
    described[at] = read_attribute(attribute, expected[at], context.inputs);
  }
  std::vector<AttributeSpec> attributes;
  attributes.reserve(described.size());
  for (const std::optional<AttributeSpec>& spec : described) {
    attributes.push_back(spec ? *spec : undescribed(options, expected[attributes.size()]));
  }
  return attributes;
}

/// A known column joins `attributes` when an edge first names it.
std::size_t read_end(const Options& edge, std::string_view end,
                     std::span<const AttributeSpec> known, std::vector<AttributeSpec>& attributes) {
  const std::string& name = edge.text(end);
  const auto at = static_cast<std::size_t>(
      std::ranges::find(attributes, name, &AttributeSpec::name) - attributes.begin());
  if (at < attributes.size()) {
    return at;
  }
  const auto column = std::ranges::find(known, name, &AttributeSpec::name);
  if (column == known.end()) {
    std::vector<std::string> names;
    std::ranges::transform(attributes, std::back_inserter(names), &AttributeSpec::name);
    std::ranges::transform(known, std::back_inserter(names), &AttributeSpec::name);
    edge.fail(end, unknown_name("attribute", name, names));
  }
  attributes.push_back(*column);
  attributes.back().known = true;
  return at;
}

std::optional<std::size_t> read_label(const Options& edge, std::string_view name,
                                      const AttributeSpec& end) {
  refuse_unless(end.type == AttributeType::category, edge, name,
                in_quotes(end.name) + " to be a category");
  if (!edge.has(name)) {
    return std::nullopt;
  }
  const auto label = std::ranges::find(end.labels, edge.text(name));
  if (label == end.labels.end()) {
    edge.fail(name, unknown_name("label", edge.text(name), end.labels));
  }
  return static_cast<std::size_t>(label - end.labels.begin());
}

void read_limits(const Options& edge, EdgeRule& rule) {
  for (const char* name : {"sign", "least", "most", "weight"}) {
    refuse_unless(rule.presence != Presence::forbidden, edge, name,
                  "an edge that is not forbidden");
  }
  rule.least = number_if_given(edge, "least").value_or(rule.least);
  rule.most = number_if_given(edge, "most").value_or(rule.most);
  const auto narrow = [&](double least, double most) {
    rule.least = std::max(rule.least, least);
    rule.most = std::min(rule.most, most);
  };
  if (edge.has("sign")) {
    const bool positive = edge.text("sign") == "positive";
    narrow(positive ? 0 : rule.least, positive ? rule.most : 0);
  }
  if (edge.has("weight")) {
    narrow(edge.number("weight"), edge.number("weight"));
  }
  if (rule.least > rule.most) {
    edge.fail("from", fmt::format("no weight meets all the limits on the edge from {} to {}",
                                  in_quotes(edge.text("from")), in_quotes(edge.text("to"))));
  }
}

EdgeRule read_edge(const Options& edge, std::span<const AttributeSpec> known,
                   std::vector<AttributeSpec>& attributes) {
  EdgeRule rule{.from = read_end(edge, "from", known, attributes),
                .to = read_end(edge, "to", known, attributes),
                .presence = presence_named(edge.text("presence")),
                .where = edge.where("from")};
  if (attributes[rule.to].known) {
    edge.fail("to", fmt::format("{} is a known column, so no edge can lead to it",
                                in_quotes(edge.text("to"))));
  }
  rule.from_label = read_label(edge, "from_label", attributes[rule.from]);
  rule.to_label = read_label(edge, "to_label", attributes[rule.to]);
  read_limits(edge, rule);
  return rule;
}

/// The parents that rules name for each attribute, if only to forbid them.
Graph named_parents(const ModelSpec& spec) {
  Graph named(spec.attributes.size());
  for (const EdgeRule& rule : spec.edges) {
    named[rule.to] |= set_of(rule.from);
  }
  return named;
}

void forbid_edges_to_described(ModelSpec& spec) {
  const auto closed = [](const AttributeSpec& one) { return one.known || fully_described(one); };
  if (std::ranges::all_of(spec.attributes, closed)) {
    spec.other_edges = false;
  }
  const Graph named = named_parents(spec);
  for (std::size_t to = 0; to < named.size() && spec.other_edges; ++to) {
    for (std::size_t from = 0; from < named.size(); ++from) {
      if (fully_described(spec.attributes[to]) && from != to && (named[to] & set_of(from)) == 0) {
        spec.edges.push_back({.from = from,
                              .to = to,
                              .presence = Presence::forbidden,
                              .where = spec.attributes[to].where});
      }
    }
  }
}

/// Worlds hold floats, which have seven digits. A mean may be large to offset a parent's values.
void check_size(const Options& attribute, const AttributeSpec& spec, bool has_parents) {
  const double mean = has_parents ? 0 : std::abs(spec.mean.value_or(0));
  if (spec.type == AttributeType::binary) {
    constexpr double largest = 100;
    if (mean > largest || spec.sd > largest) {
      const char* name = mean > largest ? "mean" : "sd";
      attribute.fail(name, fmt::format("the {} of a binary attribute is in log odds, at most {}",
                                       name, largest));
    }
  } else if (spec.type == AttributeType::normal && spec.sd) {
    if (*spec.sd < 1e-20 || *spec.sd > 1e20) {
      attribute.fail("sd", "the sd must be from 1e-20 to 1e20; use other units");
    }
    if (mean > 1e5 * std::hypot(*spec.sd, spec.scatter.value_or(0))) {
      attribute.fail("mean",
                     "the mean may be at most 100,000 times the sd; subtract a constant from it "
                     "and from the readings");
    }
  }
}

void check_sizes(const Options& options, const ModelSpec& spec) {
  const Graph named = named_parents(spec);
  for (const Options& attribute : options.tables("attribute")) {
    const auto found =
        std::ranges::find(spec.attributes, attribute.text("name"), &AttributeSpec::name);
    check_size(attribute, *found,
               named[static_cast<std::size_t>(found - spec.attributes.begin())] != 0);
  }
}

void refuse_too_many(const Options& options, std::size_t attributes) {
  if (attributes > most_attributes) {
    options.fail("attribute", fmt::format("a model may have at most {} attributes, not {}",
                                          most_attributes, attributes));
  }
}

}  // namespace

DescribedModel read_spec(const Options& options, const SpecContext& context) {
  refuse_too_many(options, options.tables("attribute").size());
  ModelSpec spec{.inputs = context.inputs, .attributes = read_attributes(options, context)};
  for (const Options& edge : options.tables("edge")) {
    spec.edges.push_back(read_edge(edge, context.known, spec.attributes));
  }
  refuse_too_many(options, spec.attributes.size());
  spec.other_edges = !options.has("other_edges") || options.flag("other_edges");
  if (options.has("most_parents")) {
    spec.most_parents = static_cast<std::size_t>(options.integer("most_parents"));
  }
  if (context.draws_worlds) {
    check_sizes(options, spec);
  }
  forbid_edges_to_described(spec);
  std::optional<Laws> laws = settled_laws(options, spec);
  return {.spec = std::move(spec), .laws = std::move(laws)};
}

}  // namespace sonde
