#include "sonde/models/acygp/training_rules.h"

#include <algorithm>
#include <limits>

#include "sonde/models/acygp/structure/constraints.h"

namespace sonde {
namespace {

using Eigen::Index;
using Presence = EdgeRule::Presence;

constexpr Index readings_for_an_edge = 6;

/// Gives a presence to each optional edge that `chosen` picks, and returns whether there was one.
bool settle(ModelSpec& spec, Presence presence, const auto& chosen) {
  const Constraints constraints(spec);
  const std::size_t before = spec.edges.size();
  for (const std::size_t to : Members{constraints.modelled()}) {
    for (const std::size_t from : Members{constraints.optional(to)}) {
      if (chosen(from, to)) {
        spec.edges.push_back({.from = from, .to = to, .presence = presence});
      }
    }
  }
  return spec.edges.size() > before;
}

Eigen::ArrayX<Index> count_readings(const Observations& table) {
  return (!table.values.array().isNaN()).colwise().count().transpose();
}

}  // namespace

ModelSpec without_unsupported_edges(ModelSpec spec, const Observations& table) {
  const Eigen::ArrayX<Index> readings = count_readings(table);
  AttributeSet weak = 0;
  Index most_readings = 0;
  for (Index column = 0; column < readings.size(); ++column) {
    const auto values = table.values.col(column);
    const bool supported =
        readings[column] >= readings_for_an_edge &&
        values.minCoeff<Eigen::PropagateNumbers>() < values.maxCoeff<Eigen::PropagateNumbers>();
    weak |= supported ? 0 : set_of(column);
    most_readings = std::max(most_readings, spec.attributes[column].known ? 0 : readings[column]);
  }
  settle(spec, Presence::forbidden, [&](std::size_t from, std::size_t to) {
    return has_member(weak, from) || has_member(weak, to);
  });
  std::size_t most_parents = most_readings / readings_for_an_edge;
  const Constraints constraints(spec);
  for (const AttributeSet parents : constraints.required()) {
    most_parents = std::max(most_parents, size_of(parents));
  }
  if (most_parents < spec.attributes.size()) {
    spec.most_parents = std::min(spec.most_parents, most_parents);
  }
  return spec;
}

std::optional<ModelSpec> with_sparse_attributes_last(ModelSpec spec, const Observations& table) {
  const Eigen::ArrayX<Index> readings = count_readings(table);
  const bool changed = settle(spec, Presence::forbidden, [&](std::size_t from, std::size_t to) {
    return readings[static_cast<Index>(to)] > 2 * readings[static_cast<Index>(from)];
  });
  return changed ? std::optional(std::move(spec)) : std::nullopt;
}

ModelSpec with_graph(ModelSpec spec, const Graph& graph) {
  settle(spec, Presence::required,
         [&](std::size_t from, std::size_t to) { return has_member(graph[to], from); });
  settle(spec, Presence::forbidden, [](std::size_t /*from*/, std::size_t /*to*/) { return true; });
  return spec;
}

}  // namespace sonde
