#include "sonde/app/experiments/graphs.h"

#include <fmt/format.h>

#include <array>
#include <map>
#include <ostream>

#include "sonde/analysis/report/chart.h"
#include "sonde/analysis/score_curve.h"
#include "sonde/app/experiments/graph_picks.h"
#include "sonde/app/experiments/planner_campaign.h"
#include "sonde/campaign/study_toml.h"
#include "sonde/sim/mission/truth.h"
#include "sonde/store/write_file.h"

namespace sonde {
namespace {

using ThreeFigures = std::array<Estimate, 3>;

/// A planner of a study, and the reference's figures for it.
struct GraphMethod {
  std::string name;
  std::string settings;  ///< Its keys, but for the name.
  ThreeFigures published;
  /// Every case gives a planner the same random numbers. One that draws them therefore runs in this
  /// study instead, which has many trials and knows no node at the start.
  std::string own_study;
};

/// A gauge after three numbers of queries.
struct GraphReadout {
  std::string gauge;
  std::string words;
  std::array<std::size_t, 3> queries;
  std::size_t known = 1;  ///< Queries that are made before the first move.
  double scale = 100;
  int decimals = 1;
};

struct GraphProtocol {
  /// Without planners, by what their results files have after the experiment's name.
  std::map<std::string, std::string> studies;
  std::vector<GraphMethod> methods;
  GraphReadout readout;
  std::string figure = "curves";
};

constexpr const char* reference_note =
    "The slides give only curves, so the reference is an implementation in NumPy. ";

std::vector<ScoreCurve> graph_curves(const GraphProtocol& protocol,
                                     const ExperimentSetting& setting) {
  std::vector<ScoreCurve> curves;
  const auto run = [&](const std::string& suffix, const std::string& study, bool random) {
    Arguments arguments = setting.arguments;
    if (!random) {
      arguments.flags.erase("trials");  // Every trial would be the same.
    }
    const ExperimentSetting own{setting.data, setting.out, setting.name + suffix, arguments,
                                setting.context};
    std::ranges::move(score_curves(run_study(study, own), protocol.readout.gauge),
                      std::back_inserter(curves));
  };
  for (const auto& [suffix, study] : protocol.studies) {
    std::string together;
    for (const GraphMethod& method : protocol.methods) {
      const std::string planner =
          fmt::format("\n[[planner]]\nname = '{}'\n{}", method.name, method.settings);
      if (method.own_study.empty()) {
        together += planner;
      } else {
        run(suffix + "-" + method.name, method.own_study + planner, true);
      }
    }
    run(suffix, study + together, false);
  }
  return curves;
}

/// Adds the protocol's rows, and a figure of its curves.
void run_graph_protocol(const GraphProtocol& protocol, const ExperimentSetting& setting,
                        Findings& findings) {
  const GraphReadout& readout = protocol.readout;
  const std::vector<ScoreCurve> curves = graph_curves(protocol, setting);
  Chart chart{.x = {"Queries"}, .y = {readout.words}, .panels = {{}}};
  for (const GraphMethod& method : protocol.methods) {
    const auto after = [&](std::size_t queries) {
      const std::size_t moves = queries - (method.own_study.empty() ? readout.known : 0);
      return pooled_step(curves, method.name, moves).times(readout.scale);
    };
    for (std::size_t at = 0; const std::size_t queries : readout.queries) {
      findings.rows.push_back(
          {.method = method.name,
           .quantity = fmt::format("{} after {} queries", readout.words, queries),
           .published = method.published.at(at++),
           .ours = after(queries),
           .decimals = readout.decimals});
    }
    Chart::Series series{.name = method.name, .mark = Chart::Mark::marked_line};
    const std::size_t last = readout.queries.back();
    for (std::size_t queries = last / 50; queries <= last; queries += last / 50) {
      series.points.push_back(point_at(static_cast<double>(queries), after(queries)));
    }
    chart.panels[0].series.push_back(std::move(series));
  }
  findings.figures.push_back(chart_figure(
      protocol.figure, chart,
      fmt::format("Each rule's {} against the number of nodes whose labels it has queried.{}",
                  readout.words,
                  curves.size() > protocol.methods.size()
                      ? " Lines are means over starts, with 95% bands."
                      : "")));
}

std::string graph_files(std::string_view folder) {
  return fmt::format("nodes = '{0}/nodes.csv'\nedges = '{0}/edges.csv'\n", folder);
}

std::vector<std::filesystem::path> graph_needs(std::initializer_list<const char*> folders) {
  std::vector<std::filesystem::path> files;
  for (const std::filesystem::path folder : folders) {
    files.insert(files.end(), {folder / "nodes.csv", folder / "edges.csv"});
  }
  return files;
}

Scenario largest_component_of(const std::string& graph, const ExperimentSetting& setting) {
  const ScenarioKind& kind = setting.context.registry.scenarios.find("graph");
  return kind.make(Options(kind.options,
                           parse_toml(graph + "largest_component = true\nmoves = 1", setting.name),
                           setting.data));
}

/// The rules ignore the query, so it is one that costs nothing to score.
std::string graph_study(std::string_view graph, std::string_view model, int trials, int moves) {
  return fmt::format(
      "trials = {}\nreplays = 0\nmodel = {{kind = 'graph-field', {}}}\n"
      "query = {{of = 'count(visited)', objective = 'value'}}\n"
      "[scenario]\nkind = 'graph'\nmoves = {}\n{}",
      trials, model, moves, graph);
}

/// The end of a study whose last section is `[scenario]`.
std::string from_each_start(std::span<const std::string> starts) {
  return fmt::format("largest_component = true\n[sweep]\n'scenario.start' = [{}]\n",
                     fmt::join(starts, ", "));
}

/// For each planner below, three means, each followed by its standard error.
using AccuracyTable = std::vector<std::array<double, 6>>;

/// Exact labels, from 20 starts that are `stride` nodes apart.
GraphProtocol labelling_protocol(const std::string& graph, std::size_t stride,
                                 const ExperimentSetting& setting,
                                 const AccuracyTable& table = {}) {
  const Scenario scenario = largest_component_of(graph, setting);
  const Names& nodes = scenario.domain->sites;
  std::vector<std::string> starts;
  for (std::size_t at = 0; at < nodes.size() && starts.size() < setting.repeats(20); at += stride) {
    starts.push_back(spell(nodes[at]));
  }
  const auto study = [&](int trials, int moves) {
    return graph_study(graph, "ridge = 0", trials, moves);
  };
  GraphProtocol protocol{.studies = {{"", study(1, 49) + from_each_start(starts)}},
                         .readout = {"accuracy", "accuracy (%)", {10, 30, 50}}};
  for (const char* kind : {"sigma-optimal", "v-optimal", "d-optimal", "mutual-information",
                           "uncertainty", "expected-error", "random"}) {
    GraphMethod method{kind, fmt::format("kind = '{}'", kind)};
    for (std::size_t at = 0; at < 3 && !table.empty(); ++at) {
      const std::array<double, 6>& row = table[protocol.methods.size()];
      method.published.at(at) = reported(row.at(2 * at), row.at(2 * at + 1));
    }
    protocol.methods.push_back(std::move(method));
  }
  protocol.methods.back().own_study = study(100, 50) + "largest_component = true";
  return protocol;
}

constexpr const char* starts_note =
    "Means are over 20 starts, each of which counts as a query, or 100 trials for random.";

Findings labelling_accuracy(const ExperimentSetting& setting, const std::string& graph,
                            std::size_t stride, const std::string& note,
                            const AccuracyTable& table = {}) {
  Findings findings{.note = note + starts_note, .by_reference = !table.empty()};
  run_graph_protocol(labelling_protocol(graph, stride, setting, table), setting, findings);
  return findings;
}

Experiment citation_accuracy(const char* name, const AccuracyTable& table) {
  return {.name = fmt::format("{}-accuracy", name),
          .source = "Ma's slides, active learning on graphs",
          .needs = graph_needs({name}),
          .run = [=](const ExperimentSetting& setting) {
            return labelling_accuracy(setting, graph_files(name), 100, reference_note, table);
          }};
}

std::string coauthor_graph(const ExperimentSetting& setting) {
  return setting.has_preferred ? graph_files("dblp")
                               : "generate = 'communities'\nsize = 1711\nclasses = 4\n";
}

std::string coauthor_note(const ExperimentSetting& setting) {
  return setting.has_preferred ? "The slides give only curves. "
                               : "This graph is generated, with the 1,711 nodes and 4 classes of "
                                 "the slides' DBLP graph, which docs/data.md says how to get. ";
}

/// Where three rules go from one start.
Figure coauthor_picks(const ExperimentSetting& setting) {
  ExperimentSetting own = setting;
  own.name += "-picks";
  const Study study = study_of(
      graph_study(coauthor_graph(setting), "ridge = 0", 1, 20) + "largest_component = true", own,
      {"planner=[{kind = 'd-optimal'}, {kind = 'v-optimal'}, {kind = 'sigma-optimal'}]"});
  return picks_figure(*study.cases.front().simulator.problem().scenario, run_study(study, own));
}

Findings coauthor_accuracy(const ExperimentSetting& setting) {
  Findings findings =
      labelling_accuracy(setting, coauthor_graph(setting), 80, coauthor_note(setting));
  findings.figures.push_back(coauthor_picks(setting));
  return findings;
}

/// Writes 10 overlapping normal clusters of 150 rows in 8 dimensions.
void write_cluster_features(std::ostream& out) {
  constexpr std::size_t classes = 10;
  RandomStream random(Key{});
  std::array<std::array<double, 8>, classes> centres{};
  for (auto& centre : centres) {
    std::ranges::generate(centre, [&] { return 1.5 * random.normal(); });
  }
  out << "label,a,b,c,d,e,f,g,h\n";
  for (std::size_t row = 0; row < 150 * classes; ++row) {
    const std::size_t label = random.below(classes);
    out << "class" << label;
    for (const double centre : centres.at(label)) {
      out << fmt::format(",{:.3f}", centre + random.normal());
    }
    out << '\n';
  }
}

Findings neighbour_accuracy(const ExperimentSetting& setting) {
  std::filesystem::path file;
  for (const char* name : {"digits.csv", "data/digits.csv"}) {
    if (!setting.data.empty() && std::filesystem::exists(setting.data / name)) {
      file = setting.data / name;
    }
  }
  std::string note = "The slides' Isolet recordings are not at hand. These are written digits. ";
  if (file.empty()) {
    file = setting.out / (setting.name + "-features.csv");
    write_file(file, write_cluster_features);
    note =
        "The slides' Isolet recordings are not at hand, so the features are made up. With "
        "digits.csv under --data, they are written digits. ";
  }
  return labelling_accuracy(
      setting, fmt::format("features = {}\nneighbours = 5\n", spell(absolute(file).string())), 70,
      note);
}

constexpr const char* survey_note =
    "The error is half the sum, over classes, of the error in the class's share of the nodes. ";

void add_graph_survey(const std::string& name, GraphProtocol protocol,
                      const ExperimentSetting& setting, Findings& findings) {
  protocol.studies = {{"-" + name, protocol.studies.at("")}};
  protocol.figure = name;
  protocol.readout.gauge = "survey_error";
  protocol.readout.words = "survey error (%) on " + name;
  std::erase_if(protocol.methods,
                [](const GraphMethod& method) { return method.name == "expected-error"; });
  run_graph_protocol(protocol, setting, findings);
}

Findings survey_citations(const ExperimentSetting& setting) {
  Findings findings{.note =
                        fmt::format("The slides give only curves. {}{}", survey_note, starts_note)};
  for (const char* name : {"cora", "citeseer"}) {
    add_graph_survey(name, labelling_protocol(graph_files(name), 100, setting), setting, findings);
  }
  return findings;
}

Findings survey_coauthors(const ExperimentSetting& setting) {
  Findings findings{.note = coauthor_note(setting) + survey_note + starts_note};
  add_graph_survey("coauthors", labelling_protocol(coauthor_graph(setting), 80, setting), setting,
                   findings);
  return findings;
}

std::string target_search_study(const std::string& graph, int moves) {
  return graph_study(graph, "ridge = 0.01, mean = 0.05, noise = 1", 1, moves);
}

Findings search_populated_places(const ExperimentSetting& setting) {
  Findings findings{.note =
                        "The published figures are the authors' stored runs, each with its "
                        "method's best setting. The graph has 725 targets."};
  const auto hits = [](double first, double second, double third) {
    return ThreeFigures{reported(first), reported(second), reported(third)};
  };
  run_graph_protocol(
      {{{"", target_search_study(graph_files("populated_places") + "target = 'target'", 1000)}},
       {{"ucb", "kind = 'ucb'\nalpha = 0.001", hits(150, 284, 432)},
        {"sopt", "kind = 'sopt'\nalpha = 0.01", hits(215, 350, 547)},
        {"sopt-capped", "kind = 'sopt'\nalpha = 0.001\ncap = 400", hits(149, 355, 553)}},
       {.gauge = "hits",
        .words = "hits",
        .queries = {250, 500, 1000},
        .known = 0,
        .scale = 1,
        .decimals = 0}},
      setting, findings);
  return findings;
}

/// A study for each class as the target, from each of its first three nodes.
std::map<std::string, std::string> class_search_studies(const std::string& graph,
                                                        const ExperimentSetting& setting) {
  const Scenario scenario = largest_component_of(graph, setting);
  const Domain& domain = *scenario.domain;
  const std::unique_ptr<Bank> labels = scenario.default_truth(scenario.domain).worlds->draw(1, {});
  std::map<std::string, std::string> studies;
  for (std::uint32_t at = 0; const std::string& label : domain.attributes.all()) {
    std::vector<std::string> starts;
    for (std::uint32_t node = 0; node < domain.sites.size() && starts.size() < setting.repeats(3);
         ++node) {
      if (labels->reals(Attribute{at}, Site{node})[0] == 1) {
        starts.push_back(spell(domain.sites[node]));
      }
    }
    studies[fmt::format("-{}", ++at)] = target_search_study(
        fmt::format("{}target = {}\n{}", graph, spell(label), from_each_start(starts)), 399);
  }
  return studies;
}

Findings search_cora(const ExperimentSetting& setting) {
  Findings findings{.note = std::string(reference_note) +
                            "Means are over 21 runs: each class as the target, from three starts.",
                    .by_reference = true};
  const auto recalls = [](double first, double second, double third) {
    return ThreeFigures{reported(first, 3.4), reported(second, 4.5), reported(third, 3.4)};
  };
  run_graph_protocol(
      {class_search_studies(graph_files("cora"), setting),
       {{"highest-mean", "kind = 'ucb'\nalpha = 0", recalls(31.5, 57.0, 82.6)},
        {"ucb-0.01", "kind = 'ucb'\nalpha = 0.01", recalls(31.1, 56.8, 82.9)},
        {"sopt-0.001", "kind = 'sopt'\nalpha = 0.001", recalls(31.8, 57.2, 82.5)},
        {"ucb-1", "kind = 'ucb'\nalpha = 1", {Estimate{}, reported(17.5, 1.6)}},
        {"sopt-0.1", "kind = 'sopt'\nalpha = 0.1", {Estimate{}, reported(14.8, 0.4)}}},
       {"recall", "recall (%)", {100, 200, 400}}},
      setting, findings);
  return findings;
}

}  // namespace

std::vector<Experiment> graph_experiments() {
  return {citation_accuracy("cora", {{64.3, 0.1, 73.2, 0.1, 74.4, 0.1},
                                     {42.4, 0.4, 57.9, 0.2, 67.8, 0.3},
                                     {21.0, 2.2, 29.1, 1.8, 36.9, 1.0},
                                     {20.8, 0.3, 34.5, 0.5, 45.1, 0.7},
                                     {25.7, 2.1, 53.3, 2.5, 69.8, 1.6},
                                     {62.9, 0.4, 73.5, 0.1, 75.8, 0.0},
                                     {27.1, 0.9, 48.2, 1.0, 61.7, 0.9}}),
          citation_accuracy("citeseer", {{60.9, 0.2, 69.1, 0.0, 71.3, 0.0},
                                         {51.7, 0.5, 65.0, 0.3, 67.4, 0.1},
                                         {22.7, 1.1, 31.6, 1.6, 38.9, 1.8},
                                         {29.3, 1.0, 50.6, 1.8, 62.4, 0.2},
                                         {39.5, 2.4, 58.3, 1.4, 65.3, 0.8},
                                         {63.8, 0.1, 69.2, 0.1, 69.6, 0.0},
                                         {36.7, 1.0, 54.7, 0.7, 61.7, 0.4}}),
          {.name = "coauthor-accuracy",
           .source = "Ma's slides, active learning on DBLP",
           .data = DataStanding::substitute,
           .prefers = graph_needs({"dblp"}),
           .run = coauthor_accuracy},
          {.name = "coauthor-surveying",
           .source = "Ma's slides, active surveying on DBLP",
           .data = DataStanding::substitute,
           .prefers = graph_needs({"dblp"}),
           .run = survey_coauthors},
          {.name = "neighbour-accuracy",
           .source = "Ma's slides, active learning on Isolet and digits",
           .data = DataStanding::substitute,
           .run = neighbour_accuracy},
          {.name = "graph-surveying",
           .source = "Ma's slides, active surveying",
           .needs = graph_needs({"cora", "citeseer"}),
           .run = survey_citations},
          {.name = "cora-search",
           .source = "Ma's slides, active search on graphs",
           .needs = graph_needs({"cora"}),
           .run = search_cora},
          {.name = "populated-places",
           .source = "Ma, Huang and Schneider, UAI 2015",
           .needs = graph_needs({"populated_places"}),
           .run = search_populated_places}};
}

}  // namespace sonde
