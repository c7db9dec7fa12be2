#include "sonde/models/acygp/belief/parameters.h"

#include "sonde/models/acygp/structure/constraints.h"
#include "sonde/models/acygp/weight_rules.h"

namespace sonde {
namespace {

using Eigen::Index;
using Kind = ParameterSource::Kind;

void add_label(const AttributeSpec& end, Index term, std::vector<std::string>& arguments) {
  if (end.type == AttributeType::category) {
    arguments.push_back(end.labels[term + 1]);
  }
}

void add_edge(const ModelSpec& spec, const Constraints& constraints, std::size_t parent,
              std::size_t child, std::vector<ParameterSource>& sources) {
  const AttributeSpec& from = spec.attributes[parent];
  const AttributeSpec& to = spec.attributes[child];
  const bool required = has_member(constraints.required()[child], parent);
  const bool open = has_member(constraints.optional(child), parent);
  sources.push_back({.kind = Kind::edge,
                     .child = child,
                     .parent = parent,
                     .traits = {"edge",
                                {from.name, to.name},
                                ValueType::binary,
                                open ? std::nullopt : std::optional<double>(required)}});

  const WeightRules rules(spec, parent, child);
  for (Index term = 0; term < rules.least.rows(); ++term) {
    for (Index latent = 0; latent < rules.least.cols(); ++latent) {
      ParameterTraits traits{.name = "weight", .arguments = {from.name, to.name}};
      add_label(from, term, traits.arguments);
      add_label(to, latent, traits.arguments);
      if (!open && (!required || rules.least(term, latent) == rules.most(term, latent))) {
        traits.certain = required ? rules.least(term, latent) : 0;
      }
      sources.push_back({Kind::weight, child, parent, term, latent, 0, traits});
    }
  }
}

void add_lengths(const ModelSpec& spec, std::size_t child, std::vector<ParameterSource>& sources) {
  const AttributeSpec& attribute = spec.attributes[child];
  for (std::size_t input = 0; input < spec.inputs.size(); ++input) {
    ParameterSource length{
        .kind = Kind::length,
        .child = child,
        .input = input,
        .traits = {.name = "length", .arguments = {attribute.name, spec.inputs[input].name}}};
    if (!attribute.lengths.empty()) {
      length.traits.certain = attribute.lengths[input];
    }
    sources.push_back(length);
    if (input == 0) {
      length.traits.arguments.pop_back();
      sources.push_back(length);
    }
  }
}

}  // namespace

std::vector<ParameterSource> parameter_sources(const ModelSpec& spec) {
  const Constraints constraints(spec);
  std::vector<ParameterSource> sources;
  for (const std::size_t child : Members{constraints.modelled()}) {
    for (std::size_t parent = 0; parent < spec.attributes.size(); ++parent) {
      if (parent != child) {
        add_edge(spec, constraints, parent, child, sources);
      }
    }
    add_lengths(spec, child, sources);
  }
  return sources;
}

}  // namespace sonde
