#pragma once

#include <span>
#include <string>

#include "sonde/app/experiments/experiment.h"

namespace sonde {

/// What came of an experiment.
struct Reproduction {
  std::string name;
  std::string source;
  DataStanding data = DataStanding::published;
  Findings findings;  ///< If the data is missing, only a note that names the files.
};

/// Runs the experiment, if the files that it needs are in the data folder or in its `data`.
[[nodiscard]] Reproduction reproduce(const Experiment& experiment, ExperimentSetting setting);

[[nodiscard]] std::string name(DataStanding standing);

/// The findings as the text and the page both show them.
[[nodiscard]] TextTable findings_table(const Findings& findings);

[[nodiscard]] std::string reproduction_text(const Reproduction& reproduction);
[[nodiscard]] std::string reproduction_json(std::span<const Reproduction> reproductions);
[[nodiscard]] Page reproduction_page(std::span<const Reproduction> reproductions);

}  // namespace sonde
