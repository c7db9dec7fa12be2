#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "sonde/models/acygp/spec.h"
#include "sonde/models/acygp/structure/graph.h"

namespace sonde {

/// Whether the rules allow a family, read straight from the spec.
inline bool spec_allows(const ModelSpec& spec, std::size_t child, AttributeSet parents) {
  AttributeSet named = 0;
  for (const EdgeRule& rule : spec.edges) {
    if (rule.to == child) {
      named |= set_of(rule.from);
      if (rule.presence == (has_member(parents, rule.from) ? EdgeRule::Presence::forbidden
                                                           : EdgeRule::Presence::required)) {
        return false;
      }
    }
  }
  return !has_member(parents, child) && (spec.other_edges || is_subset(parents, named)) &&
         size_of(parents) <= (spec.attributes[child].known ? 0 : spec.most_parents);
}

/// Whether taking away attributes that have no parents left takes them all.
inline bool is_acyclic(const Graph& graph) {
  AttributeSet gone = 0;
  for (std::size_t round = 0; round < graph.size(); ++round) {
    for (std::size_t child = 0; child < graph.size(); ++child) {
      gone |= is_subset(graph[child], gone) ? set_of(child) : 0;
    }
  }
  return size_of(gone) == graph.size();
}

/// Exhaustive search: every allowed graph, best first. It is quick up to five attributes.
inline std::vector<ScoredGraph> every_graph(const ModelSpec& spec, FamilyScorer& scorer) {
  const std::size_t count = spec.attributes.size();
  std::vector<ScoredGraph> graphs{{.graph = Graph(count)}};
  for (std::size_t child = 0; child < count; ++child) {
    std::vector<ScoredGraph> longer;
    for (AttributeSet parents = 0; parents < set_of(count); ++parents) {
      if (!spec_allows(spec, child, parents)) {
        continue;
      }
      const double score = spec.attributes[child].known
                               ? 0
                               : scorer.likelihood(child, parents) - scorer.penalty(child, parents);
      for (ScoredGraph scored : graphs) {
        scored.graph[child] = parents;
        scored.score += score;
        if (is_acyclic(scored.graph)) {
          longer.push_back(std::move(scored));
        }
      }
    }
    graphs = std::move(longer);
  }
  std::ranges::sort(graphs, std::greater{}, &ScoredGraph::score);
  return graphs;
}

}  // namespace sonde
