#include "sonde/analysis/number_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace sonde {

std::string fixed_text(double number, int decimals) {
  return std::isnan(number) ? "-" : fmt::format("{:.{}f}", number, decimals);
}

std::string brief_text(double number) {
  return std::abs(number) < 999 ? fmt::format("{:.3g}", number) : fixed_text(number, 0);
}

std::string percent_text(double share) {
  return std::isfinite(share) ? fmt::format("{:.0f}%", 100 * share) : "-";
}

std::string interval_text(const Estimate& estimate, int decimals) {
  return std::isnan(estimate.low) ? "-"
                                  : fmt::format("[{}, {}]", fixed_text(estimate.low, decimals),
                                                fixed_text(estimate.high, decimals));
}

std::string mean_text(const Estimate& estimate, int decimals) {
  const std::string mean = fixed_text(estimate.mean, decimals);
  return std::isnan(estimate.se) ? mean : mean + " ± " + fixed_text(estimate.se, decimals);
}

std::string p_text(double p_value) { return p_value < 1e-4 ? "<0.0001" : fixed_text(p_value, 4); }

int merit_decimals(std::span<const PlannerSummary> planners) {
  double largest = 0;
  for (const PlannerSummary& planner : planners) {
    largest = std::fmax(largest, std::abs(planner.merit.mean));
  }
  return largest == 0 ? 3
                      : static_cast<int>(std::clamp(3 - std::floor(std::log10(largest)), 0., 15.));
}

}  // namespace sonde
