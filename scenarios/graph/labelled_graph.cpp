#include "sonde/scenarios/graph/labelled_graph.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <unordered_map>
#include <utility>

#include "sonde/core/hash_map.h"
#include "sonde/core/random.h"
#include "sonde/core/spelling.h"
#include "sonde/core/table_slips.h"
#include "sonde/scenarios/common/site_table.h"

namespace sonde {
namespace {

/// "Oak" and "oak" may be a slip, and "A" and "a" two classes, so neither is guessed.
void check_label_spellings(const Table& table, std::span<const std::string> labels) {
  std::unordered_map<std::string, std::string_view> spellings;
  for (std::size_t row = 0; row < labels.size(); ++row) {
    std::string plain = folded(labels[row]);
    if (plain.size() > 1 && plain.ends_with('.')) {
      plain.pop_back();
    }
    const std::string_view first = spellings.try_emplace(plain, labels[row]).first->second;
    if (first != labels[row]) {
      table.fail(
          row, table.column("label"),
          fmt::format(
              "differs only in letter case or punctuation from the label {} above; spell them "
              "alike, or rename one if they are two classes",
              in_quotes(first)));
    }
  }
}

std::vector<std::string> labels_in(const Table& table) {
  const std::size_t column = table.column("label");
  std::vector<std::string> labels(table.rows());
  for (std::size_t row = 0; row < labels.size(); ++row) {
    labels[row] = spells_missing(table.text(row, column)) ? "" : table.text(row, column);
  }
  if (std::ranges::all_of(labels, &std::string::empty)) {
    throw InputError(table.where_header(), "no node below the header has a label");
  }
  check_label_spellings(table, labels);
  return labels;
}

std::vector<SiteEdge> edges_in(const Table& table, const Names& nodes) {
  const bool from_to = !table.find("source") && table.find("from");
  const std::size_t source = table.column(from_to ? "from" : "source");
  const std::size_t target = table.column(from_to ? "to" : "target");
  if (table.rows() == 0) {
    throw InputError(table.where_header(), "there are no edges below the header");
  }
  const std::optional<std::size_t> weight = optional_column(table, "weight");
  const std::vector<double> weights =
      weight ? table.numbers(*weight) : std::vector<double>(table.rows(), 1);
  std::vector<SiteEdge> edges;
  HashMap<double> listed;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const auto node_in = [&](std::size_t column) {
      const std::optional<std::uint32_t> node = nodes.find(table.text(row, column));
      if (!node) {
        throw InputError(table.where(row),
                         unknown_name("node", table.text(row, column), nodes.all()));
      }
      return *node;
    };
    const auto [from, to] = std::minmax({node_in(source), node_in(target)});
    if (weights[row] < 0 || weights[row] > 1e12) {
      table.fail(row, *weight, "is not a weight from 0 to 1e12");
    }
    const std::uint64_t pair = scramble(~(std::uint64_t{from} << 32 | to));
    if (const double* earlier = listed.find(pair); earlier == nullptr) {
      listed[pair] = weights[row];
      if (from != to && weights[row] > 0) {
        edges.push_back({from, to, weights[row]});
      }
    } else if (from != to && *earlier != weights[row]) {
      table.fail(row, *weight,
                 fmt::format("differs from the {} that an earlier row gives the same two nodes; an "
                             "edge has no direction, and one weight",
                             *earlier));
    }
  }
  return edges;
}

/// Column after column: all but the id, the label and the row numbers that pandas saves.
std::vector<std::vector<double>> features_in(const Table& table) {
  std::vector<std::vector<double>> features;
  for (std::size_t column = 0; column < table.header().size(); ++column) {
    if (const std::string& name = table.header()[column];
        !name.empty() && !name.starts_with("Unnamed: ") && name != "id" && name != "label") {
      features.push_back(table.numbers(column));
    }
  }
  if (features.empty()) {
    throw InputError(table.where_header(), "there is no column of features beside id and label");
  }
  constexpr std::size_t most_differences = 50'000'000'000;
  if (table.rows() * table.rows() > most_differences / (features.size() + 4)) {
    throw InputError(table.where_header(),
                     "this table is too large to compare every two rows; find the neighbours "
                     "with another tool, and give them as 'nodes' and 'edges'");
  }
  return features;
}

template <class Item>
void keep_rows(std::vector<Item>& items, std::span<const std::uint32_t> rows) {
  if (!items.empty()) {
    std::vector<Item> kept(rows.size());
    std::ranges::transform(rows, kept.begin(),
                           [&](std::uint32_t row) { return std::move(items[row]); });
    items = std::move(kept);
  }
}

}  // namespace

LabelledGraph read_graph(const Options& options) {
  std::vector<TableRequest> requests{{"nodes", position_columns()},
                                     {"edges", {"source", "target", "from", "to", "weight"}}};
  requests[0].names.insert(requests[0].names.begin(), {"id", "label"});
  const std::vector<Table> tables = read_tables(options, requests);
  LabelledGraph graph{.domain = read_sites(tables[0], {"label"}), .labels = labels_in(tables[0])};
  graph.edges = edges_in(tables[1], graph.domain.sites);
  if (has_positions(tables[0])) {
    graph.positions = read_positions(tables[0]);
  }
  return graph;
}

LabelledGraph nearest_neighbour_graph(const Options& options) {
  const Table table = read_table(options, "features", {"id", "label"});
  LabelledGraph graph{.labels = labels_in(table)};
  const std::vector<std::vector<double>> features = features_in(table);
  const std::size_t rows = table.rows();
  const auto nearest =
      std::min<std::ptrdiff_t>(options.integer("neighbours"), std::ssize(graph.labels) - 1);
  std::vector<double> squares(rows);
  std::vector<std::uint32_t> others(rows - 1);
  for (std::uint32_t row = 0; row < rows; ++row) {
    graph.domain.sites.add(table.id(row), table.where(row));
    std::ranges::fill(squares, 0);
    for (const std::vector<double>& feature : features) {
      const double own = feature[row];
      for (std::size_t other = 0; other < rows; ++other) {
        squares[other] += (feature[other] - own) * (feature[other] - own);
      }
    }
    std::iota(others.begin(), others.begin() + row, 0);
    std::iota(others.begin() + row, others.end(), row + 1);
    std::ranges::partial_sort(others, others.begin() + nearest, {}, [&](std::uint32_t other) {
      return std::pair(squares[other], other);
    });
    for (const std::uint32_t other : std::span(others).first(nearest)) {
      graph.edges.push_back({row, other});
    }
  }
  keep_distinct(graph.edges);
  return graph;
}

void keep_distinct(std::vector<SiteEdge>& edges) {
  const auto ends = [](const SiteEdge& edge) { return std::minmax({edge.from, edge.to}); };
  std::erase_if(edges, [](const SiteEdge& edge) { return edge.from == edge.to; });
  std::ranges::sort(edges, {}, ends);
  edges.erase(std::ranges::unique(edges, {}, ends).begin(), edges.end());
}

void keep_largest_component(LabelledGraph& graph) {
  const std::vector<std::uint32_t> components = components_of(graph.labels.size(), graph.edges);
  std::vector<std::uint32_t> sizes(components.size());
  for (const std::uint32_t component : components) {
    ++sizes[component];
  }
  const std::uint32_t largest =
      std::ranges::max(components, {}, [&](std::uint32_t component) { return sizes[component]; });
  Names ids(graph.domain.sites.noun());
  std::vector<std::uint32_t> kept;
  std::vector<std::uint32_t> numbers(components.size());
  for (std::uint32_t node = 0; node < components.size(); ++node) {
    if (components[node] == largest) {
      kept.push_back(node);
      numbers[node] = ids.add(graph.domain.sites[node]);
    }
  }
  std::erase_if(graph.edges, [&](const SiteEdge& edge) { return components[edge.to] != largest; });
  for (SiteEdge& edge : graph.edges) {
    edge = {numbers[edge.from], numbers[edge.to], edge.weight};
  }
  graph.domain.sites = std::move(ids);
  for (KnownColumn& column : graph.domain.columns) {
    std::visit([&](auto& values) { keep_rows(values, kept); }, column.values);
  }
  keep_rows(graph.labels, kept);
  keep_rows(graph.positions.given, kept);
  keep_rows(graph.positions.planar, kept);
}

}  // namespace sonde
