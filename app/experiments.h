#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sonde/core/catalogue.h"

namespace sonde {

/// One planner's mean score, and what the source reports for it.
struct Comparison {
  std::string planner;
  std::optional<double> published;
  std::optional<double> published_se;
};

/// A study that repeats a published experiment.
struct Experiment {
  std::string name;
  std::string source;    ///< Where the published figures stand.
  std::string quantity;  ///< What the score means.
  std::string data;      ///< "published", "rebuilt" or "substitute".
  std::string_view study;
  std::vector<Comparison> comparisons;  ///< The first two are also compared with each other.
  std::string note;                     ///< Why our figures differ.
};

[[nodiscard]] Catalogue<Experiment> experiments();

}  // namespace sonde
