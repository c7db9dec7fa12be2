#include <algorithm>
#include <cmath>
#include <string>

#include "sonde/core/random.h"
#include "sonde/scenarios/graph/labelled_graph.h"

namespace sonde {
namespace {

std::string class_letter(std::size_t number) { return {static_cast<char>('a' + number)}; }

/// Each node picks three others: with chance `mixing` from all, and otherwise from its own class.
void add_communities(std::uint32_t size, std::uint32_t classes, double mixing, RandomStream& random,
                     LabelledGraph& graph) {
  for (std::uint32_t node = 0; node < size; ++node) {
    const std::uint32_t own = node % classes;
    graph.labels.push_back(class_letter(own));
    for (int pick = 0; pick < 3; ++pick) {
      const std::size_t other = random.uniform() < mixing
                                    ? random.below(size)
                                    : own + classes * random.below((size - 1 - own) / classes + 1);
      graph.edges.push_back({node, static_cast<std::uint32_t>(other)});
    }
  }
}

/// A jittered square grid. Each junction has a road west or south, so all are connected, and two in
/// five have both: 2.8 roads a junction. Each class is the land nearest to three random towns.
void add_roads(std::uint32_t size, std::uint32_t classes, RandomStream& random,
               LabelledGraph& graph) {
  const auto side = static_cast<std::uint32_t>(std::ceil(std::sqrt(size)));
  std::vector<Point> towns(std::size_t{3} * classes);
  for (Point& town : towns) {
    town = {random.uniform() * side - 0.5, random.uniform() * side - 0.5};
  }
  for (std::uint32_t node = 0; node < size; ++node) {
    const std::uint32_t column = node % side;
    const std::uint32_t row = node / side;
    const Point at{column + 0.6 * (random.uniform() - 0.5), row + 0.6 * (random.uniform() - 0.5)};
    const auto town = std::ranges::min_element(towns, {}, [&](Point each) {
      return (each.x - at.x) * (each.x - at.x) + (each.y - at.y) * (each.y - at.y);
    });
    graph.labels.push_back(class_letter((town - towns.begin()) % classes));
    graph.positions.given.push_back(at);
    const double lot = random.uniform();
    if (column > 0 && (row == 0 || lot < 0.7)) {
      graph.edges.push_back({node - 1, node});
    }
    if (row > 0 && (column == 0 || lot >= 0.3)) {
      graph.edges.push_back({node - side, node});
    }
  }
  graph.positions.planar = graph.positions.given;
}

}  // namespace

LabelledGraph generate_graph(const Options& options) {
  const auto size = static_cast<std::uint32_t>(options.integer("size"));
  const auto classes = static_cast<std::uint32_t>(options.integer("classes"));
  RandomStream random(Key{static_cast<std::uint64_t>(options.integer("seed"))}.child(size));
  LabelledGraph graph;
  for (std::uint32_t node = 0; node < size; ++node) {
    graph.domain.sites.add(std::to_string(node));
  }
  if (options.text("generate") == "roads") {
    add_roads(size, classes, random, graph);
  } else {
    add_communities(size, classes, options.number("mixing"), random, graph);
    keep_distinct(graph.edges);
  }
  return graph;
}

}  // namespace sonde
