#include "sonde/models/acygp/saved_model.h"

#include <fmt/core.h>

#include <algorithm>

#include "sonde/core/value.h"
#include "sonde/models/acygp/spec_options.h"

namespace sonde {
namespace {

template <class Items>
Value list_of(const Items& items) {
  return Value::List(items.begin(), items.end());
}

std::string table_text(std::string_view heading, const Value::Map& settings) {
  std::string text = fmt::format("{}\n", heading);
  for (const auto& [key, value] : settings) {
    text += fmt::format("{} = {}\n", key, spell(value));
  }
  return text;
}

Value length_of(const Kernel& kernel, const std::vector<InputSpec>& inputs) {
  for (std::size_t i = 1; i < inputs.size(); ++i) {
    if (inputs[i].group != inputs[0].group || kernel.lengths[i] != kernel.lengths[0]) {
      return list_of(kernel.lengths);
    }
  }
  return kernel.lengths.front();
}

std::string attribute_text(const AttributeSpec& attribute, const AttributeLaw& law,
                           const std::vector<InputSpec>& inputs) {
  Value::Map settings{{"name", attribute.name}, {"type", std::string(name_of(attribute.type))}};
  if (attribute.type == AttributeType::category) {
    settings.emplace_back("labels", list_of(attribute.labels));
  } else if (attribute.type == AttributeType::fraction) {
    settings.emplace_back("whole", attribute.whole);
  }
  settings.emplace_back("kernel", std::string(name_of(law.kernel.kind)));
  settings.emplace_back("mean", law.mean.size() == 1 ? Value(law.mean[0]) : list_of(law.mean));
  settings.emplace_back("sd", law.sd);
  settings.emplace_back("length", length_of(law.kernel, inputs));
  settings.emplace_back("scatter", law.scatter);
  if (law.kernel.kind == KernelKind::rational_quadratic) {
    settings.emplace_back("shape", law.kernel.shape);
  }
  std::string text = table_text("\n[[model.attribute]]", settings);
  for (const Wave& wave : law.kernel.waves) {
    text += table_text("[[model.attribute.wave]]", {{"share", wave.share},
                                                    {"stretch", wave.stretch},
                                                    {"frequency", list_of(wave.frequencies)}});
  }
  return text;
}

std::string edge_text(const NamedWeight& weight) {
  Value::Map settings{{"from", weight.from}, {"to", weight.to}};
  if (weight.from_label) {
    settings.emplace_back("from_label", *weight.from_label);
  }
  if (weight.to_label) {
    settings.emplace_back("to_label", *weight.to_label);
  }
  settings.emplace_back("weight", weight.value);
  return table_text("\n[[model.edge]]", settings);
}

/// That of a row or column of weights.
std::optional<std::string> label_of(const AttributeSpec& attribute, Eigen::Index term) {
  if (attribute.type != AttributeType::category) {
    return std::nullopt;
  }
  return attribute.labels[static_cast<std::size_t>(term) + 1];
}

}  // namespace

std::vector<NamedWeight> named_weights(const ModelSpec& spec, const Laws& laws) {
  std::vector<NamedWeight> named;
  for (std::size_t child = 0; child < laws.size(); ++child) {
    const AttributeSpec& to = spec.attributes[child];
    for (const auto& [parent, weights] : laws[child].parents) {
      const AttributeSpec& from = spec.attributes[parent];
      for (Eigen::Index row = 0; row < weights.rows(); ++row) {
        for (Eigen::Index column = 0; column < weights.cols(); ++column) {
          named.push_back({.from = from.name,
                           .to = to.name,
                           .from_label = label_of(from, column),
                           .to_label = label_of(to, row),
                           .value = weights(row, column)});
        }
      }
    }
  }
  return named;
}

std::string saved_model(const ModelSpec& spec, const Laws& laws) {
  Value::List inputs;
  for (const InputSpec& input : spec.inputs) {
    inputs.emplace_back(input.name);
  }
  std::string text = table_text("[model]", {{"kind", "acygp"}, {"inputs", inputs}});
  for (std::size_t i = 0; i < laws.size(); ++i) {
    if (!spec.attributes[i].known) {
      text += attribute_text(spec.attributes[i], laws[i], spec.inputs);
    }
  }
  for (const NamedWeight& weight : named_weights(spec, laws)) {
    text += edge_text(weight);
  }
  return text;
}

}  // namespace sonde
