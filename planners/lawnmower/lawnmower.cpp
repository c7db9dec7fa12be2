#include "sonde/planners/lawnmower/lawnmower.h"

#include <algorithm>
#include <utility>

#include "sonde/planners/lawnmower/pattern.h"
#include "sonde/planners/lawnmower/pilot.h"

namespace sonde {
namespace {

/// Keeps nothing between decisions: the readings say how far along the pattern it is.
class Lawnmower final : public Planner {
 public:
  Lawnmower(const Problem& problem, std::vector<Site> pattern, double max_risk)
      : pattern_(std::move(pattern)),
        known_(read_beforehand(*problem.scenario)),
        plain_(problem.plain),
        pilot_(problem, max_risk) {}

  Decision decide(const Situation& situation, Key /*key*/) override {
    std::vector<bool> taken = known_;
    for (const Reading& reading : situation.readings) {
      taken[index(reading.probe.site)] = true;
    }
    for (const Probe& probe : situation.awaited) {
      taken[index(probe.site)] = true;
    }
    const std::span<const Site> stops = stops_ahead(taken);
    const auto next = std::ranges::find_if(stops, [&](Site site) { return !taken[index(site)]; });
    pilot_.search(situation.vehicle, situation.state, situation.credit,
                  next == stops.end() ? std::nullopt : std::optional(*next), taken);

    // The next stop in reach; once there is none, the nearest site that is left.
    for (const std::span<const Site> sites : {stops, pilot_.found()}) {
      for (const Site site : sites) {
        if (!taken[index(site)] && pilot_.reaches(site)) {
          return {.route = {pilot_.way_to(site).front().to}};
        }
      }
    }
    Arena arena;
    const VehicleState& state = situation.state;
    const Move safest = std::ranges::min(situation.vehicle.moves(state, arena), {}, &Move::risk);
    // Once a budget is spent, staying put may be free, and would go on until the moves ran out.
    const bool idle =
        state.metered && safest.to == state.place && safest.condition == state.condition;
    return idle ? Decision{} : Decision{.route = {safest.to}};
  }

 private:
  /// Where readings may be lost, a few stops with none are not worth turning back for.
  [[nodiscard]] std::span<const Site> stops_ahead(const std::vector<bool>& taken) const {
    constexpr std::size_t longest_gap = 3;
    std::size_t passed = 0;
    for (std::size_t at = 0; !plain_ && at < pattern_.size() && at <= passed + longest_gap; ++at) {
      passed = taken[index(pattern_[at])] ? at + 1 : passed;
    }
    return std::span(pattern_).subspan(passed);
  }

  std::vector<Site> pattern_;
  std::vector<bool> known_;
  bool plain_;
  Pilot pilot_;
};

PlannerFactory make_lawnmower(const Options& options, const Problem& problem) {
  if (problem.scenario->domain->positions.empty()) {
    options.fail("heading", "'lawnmower' needs the sites' positions, and these sites have none");
  }
  const auto given = [&](std::string_view name) {
    return options.has(name) ? std::optional(options.number(name)) : std::nullopt;
  };
  const MowingSettings settings{.spacing = given("spacing"),
                                .heading_deg = given("heading"),
                                .max_risk = options.number("max_risk"),
                                .keeps_to_query = options.text("area") == "query"};
  return [problem, settings, pattern = mowing_pattern(problem, settings)] {
    return std::make_unique<Lawnmower>(problem, pattern, settings.max_risk);
  };
}

}  // namespace

PlannerKind lawnmower_planner() {
  using enum OptionType;
  return {
      .name = "lawnmower",
      .help = "parallel lines, back and forth over the area in reach, whatever is read",
      .options =
          {{.name = "spacing",
            .type = number,
            .help =
                "the distance between lines, in metres for lon,lat; left out, it fits the budget",
            .above = 0},
           {.name = "heading",
            .type = number,
            .help = "the direction of the lines, in degrees clockwise from north; left out, along "
                    "or across the area"},
           {.name = "area",
            .help = "what the lines cover: all sites in reach, or those that the query reads",
            .fallback = "all",
            .choices = {"all", "query"}},
           {.name = "max_risk",
            .type = number,
            .help = "it goes round any move with a higher chance of loss",
            .fallback = 0.02,
            .least = 0,
            .most = 1}},
      .make = make_lawnmower};
}

}  // namespace sonde
