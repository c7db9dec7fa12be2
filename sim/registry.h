#pragma once

#include <concepts>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "sonde/core/catalogue.h"
#include "sonde/core/options.h"
#include "sonde/sim/mission/metric.h"
#include "sonde/sim/mission/planner.h"
#include "sonde/sim/mission/problem.h"

namespace sonde {

// A kind's `make` gets settings that have passed its `options`, and throws InputError for what
// the declarations cannot check. It runs once, when a study is loaded.

struct StarterFile {
  std::string name;
  std::string text;
};

struct ScenarioKind {
  std::string name;
  std::string help;
  std::vector<Option> options;
  std::vector<FunctionSignature> functions;
  std::string starter;                     ///< The commented study that `sonde init` writes,
  std::vector<StarterFile> starter_files;  ///< and the data that it puts beside it.
  std::function<Scenario(const Options&)> make;
};

struct ModelKind {
  std::string name;
  std::string help;
  std::vector<Option> options;
  bool needs_positions = true;  ///< If so, `make` never gets a domain without them.
  /// Returns the belief before any of the scenario's readings.
  std::function<std::shared_ptr<const Belief>(const Options&, std::shared_ptr<const Domain>)> make;
};

/// What a kind of planner brings to one case. Most bring only a factory, which converts to this.
struct PlannerSetup {
  template <std::convertible_to<PlannerFactory> Factory>
  PlannerSetup(Factory maker, std::vector<Metric> offered = {})
      : factory(std::move(maker)), metrics(std::move(offered)) {}

  PlannerFactory factory;
  std::vector<Metric> metrics;  ///< Of those with one name, a case keeps the first.
  std::string warning;          ///< Shown before the study runs, after the planner's name.
};

struct PlannerKind {
  std::string name;
  std::string help;
  std::vector<Option> options;
  std::function<PlannerSetup(const Options&, const Problem&)> make;
};

/// A query function for any scenario.
struct FunctionKind {
  std::string name;
  std::string help;
  std::vector<std::string> parameters;  ///< Each takes an id.
  /// The domain is the model's, and outlives the function.
  std::function<std::shared_ptr<const QueryFunction>(const FunctionCall&, const Domain&)> make;
};

/// Further columns of results, for every study that is loaded with it. See Gauges.
struct MetricKind {
  std::string name;
  std::string help;
  /// It gives no names where it does not apply.
  std::function<Gauges(const Problem&)> make;
};

/// Everything that a study can name. Built-in pieces are added just as a user's own are.
struct Registry {
  Catalogue<ScenarioKind> scenarios{"scenario"};
  Catalogue<ModelKind> models{"model"};
  Catalogue<PlannerKind> planners{"planner"};
  Catalogue<FunctionKind> functions{"query function"};
  Catalogue<MetricKind> metrics{"metric"};
};

}  // namespace sonde
