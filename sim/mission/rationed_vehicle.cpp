#include "sonde/sim/mission/rationed_vehicle.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "sonde/sim/mission/way_home.h"

namespace sonde {
namespace {

class RationedVehicle final : public Vehicle {
 public:
  RationedVehicle(const Scenario& scenario, const Allowance& allowance)
      : vehicle_(scenario.vehicle), home_(scenario.home), allowance_(allowance) {}

  [[nodiscard]] std::span<const Move> moves(const VehicleState& state,
                                            Arena& arena) const override {
    const std::span<const Move> all = vehicle_->moves(state, arena);
    const std::span<Move> kept = arena.take<Move>(all.size());
    const auto fits = [&](const Move& move) {
      const VehicleState after = state.after(move);
      return home_ ? home_->open_from(after, arena) : allowance_.covers(after);
    };
    return {kept.begin(), std::ranges::copy_if(all, kept.begin(), fits).out};
  }

  [[nodiscard]] Move dearest() const override { return vehicle_->dearest(); }
  [[nodiscard]] bool steady() const override { return false; }
  [[nodiscard]] const Vehicle& unrationed() const override { return *vehicle_; }

 private:
  std::shared_ptr<const Vehicle> vehicle_;
  std::shared_ptr<const WayHome> home_;
  Allowance allowance_;
};

Allowance read_allowance(const Options& options, const Move& dearest) {
  const auto read = [&](const char* key, double most_a_move) {
    if (options.has(key) && most_a_move == 0) {
      options.fail(key, fmt::format("no move takes any {}, so this would limit nothing; give the "
                                    "sites positions, or the links costs",
                                    key));
    }
    return options.has(key) ? options.number(key) : Allowance::unlimited;
  };
  return {.time_s = read("time", dearest.duration_s),
          .energy_j = read("energy", dearest.energy_j),
          .distance_m = read("distance", dearest.distance_m)};
}

bool can_start(const Scenario& scenario) {
  Arena arena;
  return !scenario.vehicle->moves(scenario.start, arena).empty();
}

[[noreturn]] void refuse_ration(const Scenario& scenario, const Options& options) {
  const char* key = options.has("base") ? "base" : "return";
  std::string limits = fmt::format("{} moves", scenario.start.moves_left);
  for (const char* limit : {"time", "energy", "distance"}) {
    if (options.has(limit)) {
      limits += fmt::format(", {} = {}", limit, options.number(limit));
      key = limit;
    }
  }
  options.fail(key,
               scenario.home
                   ? fmt::format("no first move leaves a way to {} within {}. Allow more, or "
                                 "name as the 'base' a place that moves lead to",
                                 in_quotes(scenario.places[index(scenario.home->base())]), limits)
                   : fmt::format("no first move fits within {}", limits));
}

}  // namespace

std::span<const Option> ration_options() {
  using enum OptionType;
  static const std::vector<Option> options{
      {.name = "time",
       .type = number,
       .help = "the most seconds that a vehicle may take",
       .above = 0},
      {.name = "energy",
       .type = number,
       .help = "the most energy that a vehicle may use, in the scenario's units",
       .above = 0},
      {.name = "distance",
       .type = number,
       .help = "the furthest that a vehicle may travel, in the map's units",
       .above = 0},
      {.name = "return",
       .type = flag,
       .help = "whether a vehicle must end where it started",
       .fallback = false},
      {.name = "base", .help = "a place at which a vehicle must end, other than its start"}};
  return options;
}

void ration(Scenario& scenario, const Options& options) {
  const Allowance allowance = read_allowance(options, scenario.vehicle->dearest());
  if (options.has("base")) {
    const Location where = options.where("base");
    const Place base{scenario.places.index(options.text("base"), where)};
    scenario.home = std::make_shared<const WayHome>(scenario, base, allowance, where);
  } else if (options.flag("return")) {
    scenario.home = std::make_shared<const WayHome>(scenario, scenario.start.place, allowance,
                                                    options.where("return"));
  } else if (!allowance.limits()) {
    return;
  }
  const bool could_start = can_start(scenario);
  scenario.vehicle = std::make_shared<const RationedVehicle>(scenario, allowance);
  scenario.start.metered = allowance.limits();
  if (could_start && !can_start(scenario)) {
    refuse_ration(scenario, options);
  }
}

}  // namespace sonde
