#include "sonde/app/experiments/graph_picks.h"

#include <map>

#include "sonde/sim/mission/truth.h"

namespace sonde {
namespace {

Value::List classed_nodes(const Scenario& graph) {
  const Domain& domain = *graph.domain;
  const std::unique_ptr<Bank> labels = graph.default_truth(graph.domain).worlds->draw(1, {});
  Value::List nodes;
  for (std::uint32_t node = 0; node < domain.sites.size(); ++node) {
    for (std::uint32_t label = 0; label < domain.attributes.size(); ++label) {
      if (labels->reals(Attribute{label}, Site{node})[0] == 1) {
        const Point at = graph.coordinates.at(node);
        nodes.emplace_back(Value::List{at.x, at.y, std::int64_t{label}});
      }
    }
  }
  return nodes;
}

}  // namespace

Figure picks_figure(const Scenario& graph, const ResultsReader& results) {
  std::map<std::string, Value::List> picks;
  const TableReader moves = results.table("moves");
  for (const Block block : moves.blocks()) {
    const auto planner = moves.read<Texts>("planner", block);
    const auto trial = moves.read<Integers>("trial", block);
    const auto x = moves.read<Doubles>("x", block);
    const auto y = moves.read<Doubles>("y", block);
    for (std::size_t row = 0; row < block.size && trial[row] == 0; ++row) {
      picks[planner[row]].emplace_back(Value::List{x[row], y[row]});
    }
  }
  Value::List panels;
  for (const std::string& planner : results.header().planners) {
    panels.emplace_back(Value::Map{{"title", planner}, {"picks", picks[planner]}});
  }
  return {.name = "picks",
          .draw = "drawPicks",
          .data = Value::Map{{"nodes", classed_nodes(graph)}, {"panels", std::move(panels)}},
          .caption =
              "The first nodes that each rule picks are black, and the others have the colour of "
              "their class. The layout is ours."};
}

}  // namespace sonde
