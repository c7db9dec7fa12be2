#pragma once

#include <cmath>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "sonde/analysis/estimate.h"
#include "sonde/analysis/report/page.h"
#include "sonde/app/command.h"

namespace sonde {

/// How an experiment's data stands to that of its source.
enum class DataStanding { published, rebuilt, substitute, absent };

/// A figure as a source gives it.
[[nodiscard]] constexpr Estimate reported(double mean, double se = Estimate::unknown) {
  return {.mean = mean, .se = se};
}

/// With its own interval, or else the normal one of 95% from its standard error.
[[nodiscard]] inline Estimate with_normal_interval(Estimate estimate) {
  if (std::isnan(estimate.low)) {
    estimate.low = estimate.mean - 1.96 * estimate.se;
    estimate.high = estimate.mean + 1.96 * estimate.se;
  }
  return estimate;
}

/// One of our figures, and what the source reports for it.
struct Finding {
  struct Missions {
    std::uint64_t trials = 0;
    std::uint64_t errors = 0;
    double cpu_seconds_per_move = Estimate::unknown;
  };

  std::string method;    ///< A planner or a model.
  std::string quantity;  ///< What was measured: "mean absolute error of cadmium".
  Estimate published;    ///< Its mean and standard error, as far as the source gives them.
  Estimate ours;
  double cpu_seconds = Estimate::unknown;
  std::optional<Missions> missions;  ///< If the method is a planner.
  int decimals = 3;                  ///< In the table.
};

struct Findings {
  std::vector<Finding> rows;
  std::string note;             ///< Why our figures differ.
  std::vector<Figure> figures;  ///< For the page, after the one that shows the rows.
  /// The source gives only curves, so `published` holds a reference implementation's figures.
  bool by_reference = false;
};

/// What `sonde reproduce` gives an experiment.
struct ExperimentSetting {
  std::filesystem::path data;  ///< The folder of outside data, which has every file it `needs`.
  std::filesystem::path out;   ///< A folder for its files, whose names start with `name`.
  std::string name;
  const Arguments& arguments;  ///< With the flags of campaign_flags().
  const Context& context;
  bool has_preferred = false;  ///< Whether the folder also has every file that it `prefers`.

  /// Whether to do the least that still draws every figure.
  [[nodiscard]] bool quick() const { return arguments.has("quick"); }

  /// How many fields, starts or scenes to run.
  [[nodiscard]] std::size_t repeats(std::size_t usual) const { return quick() ? 1 : usual; }
};

/// A repeat of a published experiment.
struct Experiment {
  using Run = std::function<Findings(const ExperimentSetting&)>;

  std::string name;
  std::string source;  ///< Where the published figures stand.
  DataStanding data = DataStanding::published;
  /// Files in the folder of outside data. If one is absent, the experiment is not run, and its
  /// data is reported as missing.
  std::vector<std::filesystem::path> needs;
  /// The source's own data, for an experiment that otherwise runs on a substitute.
  std::vector<std::filesystem::path> prefers;
  Run run;
};

}  // namespace sonde
