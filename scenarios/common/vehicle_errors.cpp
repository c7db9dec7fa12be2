#include "sonde/scenarios/common/vehicle_errors.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <string_view>

namespace sonde {
namespace {

constexpr double largest = 1e6;

struct Size {
  std::string_view name;
  double VehicleErrors::*member;
  std::string_view what;
  std::string_view unit;
};

constexpr std::array<Size, 6> sizes{{
    {"start_sd", &VehicleErrors::start_sd, "error in the starting position", "m (sd)"},
    {"walk", &VehicleErrors::walk, "a random walk", "m^2 of variance for each metre flown"},
    {"drift_sd", &VehicleErrors::drift_sd, "an unknown steady drift", "m/s (sd)"},
    {"depth_sd", &VehicleErrors::depth_sd, "error in depth", "m (sd)"},
    {"tide_sd", &VehicleErrors::tide_sd, "error in the tide", "m (sd)"},
    {"loss_rate", &VehicleErrors::loss_rate, "other causes of loss", "losses an hour"},
}};

}  // namespace

std::vector<Option> VehicleErrors::options() {
  std::vector<Option> options{
      {.name = "drift",
       .type = OptionType::numbers,
       .help = "a steady drift that is not steered against, as [east, north] in m/s",
       .least = -largest,
       .most = largest},
      {.name = "tide",
       .type = OptionType::number,
       .help = "the water's height above the chart's datum, in m",
       .least = -largest,
       .most = largest}};
  for (const Size& size : sizes) {
    options.push_back({.name = std::string(size.name),
                       .type = OptionType::number,
                       .help = fmt::format("{}, in {}", size.what, size.unit),
                       .least = 0,
                       .most = largest});
  }
  return options;
}

VehicleErrors VehicleErrors::amended(const Options& options) const {
  VehicleErrors errors = *this;
  for (const Size& size : sizes) {
    if (options.has(size.name)) {
      errors.*size.member = options.number(size.name);
    }
  }
  if (options.has("tide")) {
    errors.tide = options.number("tide");
  }
  if (options.has("drift")) {
    const std::vector<double> parts = options.numbers("drift");
    if (parts.size() != 2) {
      options.fail("drift",
                   "'drift' is two numbers, [east, north] in m/s; for a drift whose direction is "
                   "unknown, give 'drift_sd'");
    }
    errors.drift = {parts[0], parts[1]};
  }
  return errors;
}

std::string VehicleErrors::described() const {
  std::vector<std::string> present;
  std::vector<std::string_view> absent;
  if (drift != Point{}) {
    present.push_back(fmt::format("a drift of {} m/s east and {} north", drift.x, drift.y));
  }
  for (const Size& size : sizes) {
    if (this->*size.member > 0) {
      present.push_back(fmt::format("{}, at {} {}", size.what, this->*size.member, size.unit));
    } else {
      absent.push_back(size.what);
    }
  }
  absent.emplace_back("currents that change, and whatever the chart does not show");
  return fmt::format("Planners allow for {}. They leave out {}.",
                     present.empty() ? "no errors" : fmt::to_string(fmt::join(present, "; ")),
                     fmt::join(absent, ", "));
}

}  // namespace sonde
