#include "sonde/store/aim.h"

#include <fmt/core.h>

namespace sonde {

std::string Aim::merit_name() const {
  if (!rank_by.empty()) {
    return "mean " + gauge();
  }
  return (until ? fmt::format("mean {} to reach {:g}", minimise, *until) : "mean score") +
         (best_share < 1 ? fmt::format(" over the best {:g}% of trials", 100 * best_share) : "");
}

std::string Aim::query_text() const {
  if (objective.empty()) {
    return "";
  }
  return fmt::format("{} {} {}", objective, objective == "information" ? "about" : "of",
                     of.empty() ? "the whole world" : of);
}

}  // namespace sonde
