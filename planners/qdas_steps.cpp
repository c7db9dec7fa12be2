#include "sonde/planners/qdas_steps.h"

#include <fmt/core.h>

#include <cmath>
#include <stdexcept>

namespace sonde {

std::size_t checked_choice(const char* step, std::size_t chosen, std::size_t moves) {
  if (chosen >= moves) {
    throw std::out_of_range(
        fmt::format("the {} step chose index {}, of only {} moves", step, chosen, moves));
  }
  return chosen;
}

double checked_estimate(double estimate) {
  if (!std::isfinite(estimate)) {
    throw std::domain_error(fmt::format("the estimator step gave {} for a score", estimate));
  }
  return estimate;
}

}  // namespace sonde
