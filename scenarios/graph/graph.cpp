#include "sonde/scenarios/graph/graph.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cmath>
#include <limits>
#include <set>
#include <utility>

#include "sonde/core/live_set.h"
#include "sonde/core/spelling.h"
#include "sonde/core/table.h"
#include "sonde/scenarios/common/node_vehicle.h"
#include "sonde/scenarios/common/vehicle_options.h"
#include "sonde/scenarios/graph/graph_map.h"
#include "sonde/scenarios/graph/label_gauges.h"
#include "sonde/scenarios/graph/labelled_graph.h"
#include "sonde/scenarios/graph/starter.h"
#include "sonde/sim/mission/truth.h"
#include "sonde/sim/world/one_world.h"

namespace sonde {
namespace {

std::vector<Option> graph_options() {
  using enum OptionType;
  const auto count = [](const char* name, const char* help, int fallback, int least, int most) {
    return Option{.name = name,
                  .type = integer,
                  .help = help,
                  .fallback = fallback,
                  .least = 1.0 * least,
                  .most = 1.0 * most};
  };
  return {
      {.name = "nodes",
       .type = file,
       .help = "id, label, perhaps x,y or lon,lat, and any known columns for queries to use"},
      {.name = "edges", .type = file, .help = "source,target or from,to, and perhaps weight"},
      {.name = "features",
       .type = file,
       .help = "in place of nodes and edges: label, perhaps id, and columns of numbers"},
      count("neighbours", "how many nearest rows of features each is joined to", 7, 1, 100),
      columns_option(),
      {.name = "generate",
       .help = "in place of files, a made-up graph",
       .choices = {"communities", "roads"}},
      count("size", "how many nodes to generate", 100, 2, 1'000'000),
      count("classes", "how many classes to generate, which are named a, b, c and so on", 3, 2, 26),
      {.name = "mixing",
       .type = number,
       .help = "the share of the edges of communities that ignore class",
       .fallback = 0.1,
       .least = 0,
       .most = 1},
      count("seed", "picks the generated graph", 1, 0, std::numeric_limits<int>::max()),
      {.name = "largest_component",
       .type = flag,
       .help = "whether to keep only the graph's largest connected part",
       .fallback = false},
      {.name = "target", .help = "the label to search for; left out, each class is an attribute"},
      {.name = "start", .help = "a node whose label is known at the start"},
      {.name = "along_edges",
       .type = flag,
       .help = "whether a move must follow an edge, rather than go to any node",
       .fallback = false},
      moves_option(),
  };
}

LabelledGraph load_graph(const Options& options) {
  const std::ptrdiff_t sources = std::ranges::count(
      std::array{options.has("nodes"), options.has("features"), options.has("generate")}, true);
  if (sources != 1 || options.has("nodes") != options.has("edges")) {
    options.fail("nodes",
                 "a graph needs just one of: 'nodes' with 'edges', 'features', or 'generate'");
  }
  LabelledGraph graph = options.has("nodes")      ? read_graph(options)
                        : options.has("features") ? nearest_neighbour_graph(options)
                                                  : generate_graph(options);
  if (options.flag("largest_component")) {
    keep_largest_component(graph);
  }
  return graph;
}

/// The labels that have an attribute each, in alphabetical order.
std::vector<std::string> classes_of(const Options& options, const LabelledGraph& graph) {
  constexpr std::size_t most_classes = 100;
  std::set<std::string> distinct(graph.labels.begin(), graph.labels.end());
  distinct.erase("");
  std::vector<std::string> classes(distinct.begin(), distinct.end());
  if (options.has("target")) {
    if (!distinct.contains(options.text("target"))) {
      options.fail("target", unknown_name("label", options.text("target"), classes));
    }
    return {options.text("target")};
  }
  if (classes.size() < 2 || classes.size() > most_classes) {
    options.fail("target",
                 fmt::format("without a 'target' the nodes need from 2 to {} different labels, "
                             "but they have {}",
                             most_classes, classes.size()));
  }
  std::ranges::stable_sort(classes, {}, folded);
  return classes;
}

Value default_graph_query(const Options& options, std::span<const std::string> classes) {
  if (options.has("target")) {
    return Value::Map{{"of", "sum(target where visited)"}, {"objective", "value"}};
  }
  std::vector<std::string> shares;
  for (const std::string& name : classes) {
    // Always quoted, since a label may be a word of the language, such as true.
    shares.push_back(fmt::format("mean(`{}`)", boost::replace_all_copy(name, "`", "``")));
  }
  return Value::Map{{"of", fmt::format("({})", fmt::join(shares, ", "))},
                    {"objective", "information"},
                    {"rank_by", "-survey_error"}};
}

/// What scenarios share if they differ only in `start` and `moves`.
struct GraphGround {
  std::string recipe;
  Scenario scenario;
  std::shared_ptr<const StoredBank> labels;
  std::vector<Site> unlabelled;
};

std::string ground_recipe(const Options& options) {
  Value settings = options.resolved();
  std::erase_if(std::get<Value::Map>(settings.data), [](const auto& setting) {
    return setting.first == "start" || setting.first == "moves";
  });
  std::string recipe = spell(settings);
  for (const NamedFile& file : options.files()) {
    recipe += fmt::format(" {} {} {}", absolute(file.path).string(), file_size(file.path),
                          last_write_time(file.path).time_since_epoch().count());
  }
  return recipe;
}

void add_labels(const LabelledGraph& graph, std::span<const std::string> classes,
                GraphGround& ground) {
  const std::size_t nodes = graph.labels.size();
  StoredBank world(1, std::vector(classes.size(), ValueType::real), nodes);
  for (std::uint32_t node = 0; node < nodes; ++node) {
    if (graph.labels[node].empty()) {
      ground.unlabelled.push_back(Site{node});
    }
    for (std::uint32_t at = 0; at < classes.size(); ++at) {
      world.writable_reals(Attribute{at}, Site{node})[0] =
          graph.labels[node] == classes[at] ? 1 : 0;
    }
  }
  ground.labels = std::make_shared<StoredBank>(std::move(world));
}

/// It reads nothing at the nodes that are `known`.
std::shared_ptr<NodeVehicle> vehicle_on(const GraphGround& ground, bool along_edges,
                                        std::span<const Reading> known = {}) {
  const Domain& domain = *ground.scenario.domain;
  const std::size_t nodes = domain.sites.size();
  const std::size_t classes = domain.attributes.size();
  auto vehicle = along_edges && domain.edges
                     ? std::make_shared<NodeVehicle>(nodes, classes, *domain.edges)
                     : std::make_shared<NodeVehicle>(nodes, classes);
  for (const Site node : ground.unlabelled) {
    vehicle->read_nothing_at(node);
  }
  for (const Reading& reading : known) {
    vehicle->read_nothing_at(reading.probe.site);
  }
  return vehicle;
}

std::shared_ptr<const GraphGround> make_ground(const Options& options) {
  LabelledGraph graph = load_graph(options);
  const std::vector<std::string> classes = classes_of(options, graph);
  const std::size_t nodes = graph.labels.size();
  auto ground = std::make_shared<GraphGround>(GraphGround{.recipe = ground_recipe(options)});
  add_labels(graph, classes, *ground);

  Scenario& scenario = ground->scenario;
  for (const std::string& id : graph.domain.sites.all()) {
    scenario.places.add(id);
  }
  scenario.coordinates = graph.positions.given.empty() && nodes <= most_nodes_drawn
                             ? lay_out(nodes, graph.edges)
                             : graph.positions.given;
  scenario.map = graph_map(graph, scenario.coordinates);
  scenario.geographic = graph.positions.geographic;
  scenario.default_model = Value::Map{{"kind", "graph-field"}};
  scenario.default_query = default_graph_query(options, classes);
  scenario.specialists = {options.has("target") ? "sopt" : "sigma-optimal"};

  for (const std::string& name : classes) {
    graph.domain.add_attribute(options.has("target") ? "target" : name, {.type = ValueType::real});
  }
  graph.domain.positions = std::move(graph.positions.planar);
  graph.domain.edges = graph.edges;
  scenario.domain = std::make_shared<Domain>(std::move(graph.domain));
  scenario.vehicle = vehicle_on(*ground, options.flag("along_edges"));
  return ground;
}

void add_graph_start(const Options& options, const GraphGround& ground, Scenario& scenario) {
  scenario.start.moves_left = static_cast<std::uint32_t>(options.integer("moves"));
  if (!options.has("start")) {
    scenario.start.place = Place{scenario.places.add("(start)", options.where("start"))};
    return;
  }
  const std::string& id = options.text("start");
  const std::optional<std::uint32_t> node = scenario.places.find(id);
  if (!node) {
    options.fail("start", options.flag("largest_component")
                              ? fmt::format("the largest component has no node {}", in_quotes(id))
                              : unknown_name("node", id, scenario.places.all()));
  }
  if (std::ranges::binary_search(ground.unlabelled, Site{*node})) {
    options.fail("start", fmt::format("the node {} has no label to start from", in_quotes(id)));
  }
  scenario.start.place = Place{*node};
  for (std::uint32_t at = 0; at < scenario.domain->attributes.size(); ++at) {
    const Probe probe{Attribute{at}, Site{*node}};
    scenario.known.push_back({probe, ground.labels->value(probe, 0)});
  }
}

Truth labels_as_truth(const GraphGround& ground, const std::shared_ptr<const Domain>& domain,
                      const Location& where) {
  const std::size_t classes = ground.scenario.domain->attributes.size();
  if (domain->attributes.size() != classes) {
    throw InputError(where, "the model has attributes that the graph lacks, so add a [truth]");
  }
  Truth truth{.worlds = one_world(*ground.labels, domain)};
  for (const Site site : ground.unlabelled) {
    for (std::uint32_t at = 0; at < classes; ++at) {
      truth.gaps.push_back({Attribute{at}, site});
    }
  }
  return truth;
}

/// What is learned is measured against the prior, which must then be a distribution.
void check_prior_is_proper(const Problem& problem, const Location& where) {
  const Gaussian* gaussian = problem.prior->gaussian();
  if (problem.query.objective.kind == Objective::Kind::value || gaussian == nullptr ||
      gaussian->precision(Attribute{0}) == nullptr) {
    return;
  }
  const Names& nodes = problem.prior->domain()->sites;
  std::vector<double> variances(nodes.size());
  gaussian->variances(Attribute{0}, variances);
  if (const auto widest = std::ranges::max_element(variances); std::isinf(*widest)) {
    throw InputError(
        where, fmt::format("with ridge = 0 nothing is known of the node {}, so this query has no "
                           "finite score; give a 'start' and set largest_component = true, or give "
                           "the model a 'ridge' above 0",
                           in_quotes(nodes[widest - variances.begin()])));
  }
}

Scenario scenario_on(const std::shared_ptr<const GraphGround>& ground, const Options& options) {
  Scenario scenario = ground->scenario;
  add_graph_start(options, *ground, scenario);
  constexpr double nowhere = std::numeric_limits<double>::quiet_NaN();
  scenario.coordinates.resize(scenario.places.size(), {nowhere, nowhere});
  const Location where = options.where("start");
  scenario.default_truth = [ground, where](const std::shared_ptr<const Domain>& domain) {
    return labels_as_truth(*ground, domain, where);
  };
  const bool searches = options.has("target");
  if (searches) {  // Or it would score a sure hit by reading a start again, its own or a fleet's.
    scenario.allow_for = [ground, along_edges = options.flag("along_edges")](
                             const Belief& /*model*/, Scenario& copy) {
      if (!copy.known.empty()) {
        copy.vehicle = vehicle_on(*ground, along_edges, copy.known);
      }
    };
  }
  scenario.gauges = [ground, searches, where](const Problem& problem) {
    check_prior_is_proper(problem, where);
    return std::vector{label_gauges(*ground->scenario.domain, searches, ground->unlabelled,
                                    problem.scenario->known)};
  };
  return scenario;
}

}  // namespace

ScenarioKind graph_scenario() {
  const auto make = [grounds = std::make_shared<LiveSet<GraphGround>>()](const Options& options) {
    const std::string recipe = ground_recipe(options);
    return scenario_on(
        grounds->find_or_make([&](const GraphGround& ground) { return ground.recipe == recipe; },
                              [&] { return make_ground(options); }),
        options);
  };
  return {.name = "graph",
          .help = "read the labels of a graph's nodes, to classify the rest or to find a class",
          .options = graph_options(),
          .starter = std::string(graph_starter),
          .make = make};
}

}  // namespace sonde
