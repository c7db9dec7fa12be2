#include "sonde/app/fit/findings.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "sonde/analysis/number_text.h"
#include "sonde/analysis/text_table.h"
#include "sonde/models/acygp/saved_model.h"

namespace sonde {
namespace {

using Json = nlohmann::ordered_json;

constexpr auto left = TextTable::Align::left;

std::size_t empty_cells(const TableTask& task, std::size_t attribute) {
  const auto values = task.observations.values.col(static_cast<Eigen::Index>(attribute));
  return static_cast<std::size_t>(values.array().isNaN().count());
}

/// Pairs of names: from, to.
std::vector<std::pair<std::string, std::string>> edges_of(const ModelSpec& spec,
                                                          const Graph& graph) {
  std::vector<std::pair<std::string, std::string>> edges;
  for (std::size_t to = 0; to < graph.size(); ++to) {
    for (std::size_t from = 0; from < graph.size(); ++from) {
      if ((graph[to] & set_of(from)) != 0) {
        edges.emplace_back(spec.attributes[from].name, spec.attributes[to].name);
      }
    }
  }
  return edges;
}

template <class Numbers>
std::string numbers_text(const Numbers& numbers) {
  std::vector<std::string> texts;
  texts.reserve(numbers.size());
  for (const double number : numbers) {
    texts.push_back(brief_text(number));
  }
  const bool alike = std::ranges::count(texts, texts.front()) == std::ssize(texts);
  return alike ? texts.front() : fmt::format("{}", fmt::join(texts, ", "));
}

std::string laws_text(const ModelSpec& spec, const Laws& laws) {
  TextTable table({{"attribute", left}, {"kernel", left}, {"length"}, {"sd"}, {"scatter"}});
  for (std::size_t i = 0; i < laws.size(); ++i) {
    if (const AttributeLaw& law = laws[i]; !spec.attributes[i].known) {
      table.add({spell_key(spec.attributes[i].name), std::string(name_of(law.kernel.kind)),
                 numbers_text(law.kernel.lengths), brief_text(law.sd), brief_text(law.scatter)});
    }
  }
  return table.text();
}

std::string graph_text(const ModelSpec& spec, const Laws& laws) {
  const auto end = [](const std::string& name, const std::optional<std::string>& label) {
    return spell_key(name) + (label ? " = " + spell_key(*label) : "");
  };
  TextTable table({{"edge", left}, {"weight"}});
  for (const NamedWeight& weight : named_weights(spec, laws)) {
    table.add({end(weight.from, weight.from_label) + " -> " + end(weight.to, weight.to_label),
               brief_text(weight.value)});
  }
  return table.empty() ? "The graph has no edges.\n" : table.text();
}

/// Each after the best is told by how it differs from that.
std::string structures_text(const ModelSpec& spec, std::span<const ScoredGraph> structures) {
  TextTable table({{"structure"}, {"score"}, {"against the best", left}});
  const auto best = edges_of(spec, structures.front().graph);
  for (std::size_t rank = 0; const auto& [graph, score] : structures) {
    const auto edges = edges_of(spec, graph);
    std::vector<std::string> changes;
    const auto note = [&](std::string_view verb, const auto& some, const auto& others) {
      for (const auto& edge : some) {
        if (std::ranges::count(others, edge) == 0) {
          changes.push_back(
              fmt::format("{} {} -> {}", verb, spell_key(edge.first), spell_key(edge.second)));
        }
      }
    };
    note("adds", edges, best);
    note("drops", best, edges);
    table.add({std::to_string(++rank), fixed_text(score, 2),
               fmt::format("{}", fmt::join(changes, ", "))});
  }
  return table.text();
}

std::string search_text(const Fit& fit) {
  if (fit.structures.empty()) {
    return "The model left nothing to learn.\n";
  }
  return fmt::format(
      "Score {:.2f}, the best found by a {}{}{}.\n", fit.structures.front().score,
      fit.optimal ? "search of all graphs" : "tabu search",
      fit.sampled ? " on a sample of the rows" : "",
      fit.inducing_points > 0 ? fmt::format(" with {} inducing points", fit.inducing_points) : "");
}

std::string errors_text(const ModelSpec& spec, std::span<const HeldOutError> errors) {
  TextTable table({{"held out", left},
                   {"cells"},
                   {"error"},
                   {"baseline"},
                   {"", left},
                   {"mean absolute"},
                   {"90% intervals hold"}});
  for (const HeldOutError& error : errors) {
    table.add({spell_key(spec.attributes[error.attribute].name), std::to_string(error.cells),
               brief_text(error.error), brief_text(error.baseline),
               error.coverage ? "rms" : "share wrong",
               error.absolute_error ? brief_text(*error.absolute_error) : "",
               error.coverage ? fmt::format("{:.0f}%", 100 * *error.coverage) : ""});
  }
  return table.text();
}

Json attribute_json(const TableTask& task, std::size_t at, const AttributeLaw& law) {
  const AttributeSpec& attribute = task.model.spec.attributes[at];
  Json json{{"name", attribute.name},
            {"type", name_of(attribute.type)},
            {"why", task.columns[at].why},
            {"known", attribute.known},
            {"filled", empty_cells(task, at)}};
  if (attribute.type == AttributeType::category) {
    json["labels"] = attribute.labels;
  } else if (attribute.type == AttributeType::fraction) {
    json["whole"] = attribute.whole;
  }
  if (!attribute.known) {
    json.update({{"kernel", name_of(law.kernel.kind)},
                 {"mean", std::vector<double>(law.mean.begin(), law.mean.end())},
                 {"sd", law.sd},
                 {"length", law.kernel.lengths},
                 {"scatter", law.scatter}});
  }
  return json;
}

Json weight_json(const NamedWeight& weight) {
  Json json{{"from", weight.from}, {"to", weight.to}, {"weight", weight.value}};
  if (weight.from_label) {
    json["from_label"] = *weight.from_label;
  }
  if (weight.to_label) {
    json["to_label"] = *weight.to_label;
  }
  return json;
}

Json structure_json(const ModelSpec& spec, const ScoredGraph& structure) {
  Json json{{"score", structure.score}, {"edges", Json::array()}};
  for (const auto& [from, to] : edges_of(spec, structure.graph)) {
    json["edges"].push_back({{"from", from}, {"to", to}});
  }
  return json;
}

Json error_json(const ModelSpec& spec, const HeldOutError& error) {
  Json json{{"name", spec.attributes[error.attribute].name},
            {"cells", error.cells},
            {"error", error.error},
            {"baseline", error.baseline}};
  if (error.absolute_error && error.coverage) {
    json.update({{"absolute_error", *error.absolute_error}, {"coverage", *error.coverage}});
  }
  return json;
}

}  // namespace

std::string columns_text(const TableTask& task) {
  TextTable table({{"column", left}, {"type", left}, {"empty"}, {"why", left}});
  for (const TableInput& input : task.inputs) {
    const auto sharing = std::ranges::count(task.inputs, input.spec.group,
                                            [](const auto& other) { return other.spec.group; });
    table.add({spell_key(input.column), "input", "",
               (sharing > 1 ? "a position" : "a length of its own") +
                   (input.units.empty() ? "" : ", in " + input.units)});
  }
  for (std::size_t i = 0; const AttributeSpec& attribute : task.model.spec.attributes) {
    table.add({spell_key(attribute.name), std::string(name_of(attribute.type)),
               std::to_string(empty_cells(task, i)), task.columns[i].why});
    ++i;
  }
  for (const auto& [name, why] : task.left_out) {
    table.add({spell_key(name), "left out", "", why});
  }
  return table.text();
}

std::string fit_text(const TableTask& task, const Fit& fit, std::span<const HeldOutError> errors) {
  const ModelSpec& spec = task.model.spec;
  std::string text = fmt::format("\n{}\n{}\n{}", laws_text(spec, fit.laws),
                                 graph_text(spec, fit.laws), search_text(fit));
  if (fit.structures.size() > 1) {
    text += '\n' + structures_text(spec, fit.structures);
  }
  return errors.empty() ? text : text + '\n' + errors_text(spec, errors);
}

std::string fit_json(const TableTask& task, const Fit& fit, std::span<const HeldOutError> errors) {
  const ModelSpec& spec = task.model.spec;
  Json json{{"rows", task.table.rows()}};
  for (const char* list :
       {"inputs", "attributes", "left_out", "edges", "structures", "cross_validation"}) {
    json[list] = Json::array();
  }
  for (const TableInput& input : task.inputs) {
    json["inputs"].push_back(
        {{"name", input.column}, {"group", input.spec.group}, {"units", input.units}});
  }
  for (std::size_t i = 0; i < fit.laws.size(); ++i) {
    json["attributes"].push_back(attribute_json(task, i, fit.laws[i]));
  }
  for (const auto& [name, why] : task.left_out) {
    json["left_out"].push_back({{"name", name}, {"why", why}});
  }
  for (const NamedWeight& weight : named_weights(spec, fit.laws)) {
    json["edges"].push_back(weight_json(weight));
  }
  for (const ScoredGraph& structure : fit.structures) {
    json["structures"].push_back(structure_json(spec, structure));
  }
  for (const HeldOutError& error : errors) {
    json["cross_validation"].push_back(error_json(spec, error));
  }
  json.update({{"all_graphs_searched", fit.optimal},
               {"sampled", fit.sampled},
               {"inducing_points", fit.inducing_points}});
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace sonde
