#include "sonde/scenarios/bandit/bandit.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "sonde/scenarios/bandit/regret_gauge.h"
#include "sonde/scenarios/common/node_vehicle.h"
#include "sonde/scenarios/common/vehicle_options.h"

namespace sonde {
namespace {

constexpr std::string_view bandit_starter =
    R"toml(# A smooth reward over a grid of arms. Each move pulls one arm, and reads its reward with noise.
# Planners are ranked by `cumulative_regret`: what they lose against always pulling the best arm.

trials = 50

[scenario]
kind = "bandit"
arms = "grid"   # Or "ball": any unit vector, with a linear reward. Then leave out [model].
dimensions = 2
points = 8      # Along each axis, from 0 to 1.
noise = 1.0
moves = 100

[model]
kind = "grid-field"
length = 0.3

[[planner]]
kind = "thompson"

[[planner]]
kind = "exploit"

[[planner]]
kind = "random"
)toml";

/// Where a point of a grid is drawn: further axes lay out slices of the first two, with gaps.
Point drawn_cell(std::span<const std::size_t> lines, std::size_t points) {
  std::array<std::size_t, 2> cell{};
  std::array<std::size_t, 2> stride{1, 1};
  for (std::size_t axis = 0; axis < lines.size(); ++axis) {
    cell[axis % 2] += lines[axis] * stride[axis % 2];
    stride[axis % 2] = stride[axis % 2] * points + 1;
  }
  return {static_cast<double>(cell[0]), static_cast<double>(cell[1])};
}

Map map_of_cells(std::span<const Point> cells) {
  const auto columns = static_cast<std::size_t>(std::ranges::max(cells, {}, &Point::x).x) + 1;
  const auto rows = static_cast<std::size_t>(std::ranges::max(cells, {}, &Point::y).y) + 1;
  Raster raster{.corner = {-0.5, -0.5},
                .columns = columns,
                .values = std::vector(columns * rows, std::numeric_limits<float>::quiet_NaN())};
  Map map;
  for (const Point cell : cells) {
    const auto at = static_cast<std::size_t>(cell.y) * columns + static_cast<std::size_t>(cell.x);
    raster.values[at] = 0;
    map.sites.emplace_back(MapItem{.index = at});
  }
  map.layers.push_back({.name = "arms", .kind = Layer::Kind::raster, .raster = std::move(raster)});
  return map;
}

void add_grid_arms(const Options& options, Domain& domain, Scenario& scenario) {
  constexpr double most_arms = 1 << 20;
  const auto points = static_cast<std::size_t>(options.integer("points"));
  std::vector<std::size_t> lines(options.integer("dimensions"));
  const double arms = std::pow(points, lines.size());
  if (arms > most_arms) {
    options.fail("dimensions", fmt::format("{} points along {} axes are over the limit of {} arms",
                                           points, lines.size(), most_arms));
  }
  std::vector<std::vector<double>> axes(lines.size());
  for (std::size_t arm = 0; arm < static_cast<std::size_t>(arms); ++arm) {
    for (std::size_t axis = 0, rest = arm; axis < lines.size(); ++axis, rest /= points) {
      lines[axis] = rest % points;
      axes[axis].push_back(static_cast<double>(lines[axis]) / static_cast<double>(points - 1));
    }
    domain.sites.add(fmt::to_string(fmt::join(lines, "_")));
    scenario.coordinates.push_back(drawn_cell(lines, points));
    if (axes.size() <= 2) {
      domain.positions.push_back({axes[0].back(), axes.size() == 2 ? axes[1].back() : 0});
    }
  }
  for (std::vector<double>& axis : axes) {
    domain.columns.push_back({fmt::format("x{}", domain.columns.size() + 1), std::move(axis)});
  }
  scenario.default_model = Value::Map{{"kind", "grid-field"}, {"length", 0.3}};
}

void add_ball_arms(const Options& options, Domain& domain, Scenario& scenario) {
  const auto axes = static_cast<std::size_t>(options.integer("dimensions"));
  const auto columns = static_cast<std::size_t>(std::ceil(std::sqrt(axes)));
  for (std::size_t axis = 0; axis < axes; ++axis) {
    domain.sites.add(fmt::format("x{}", axis + 1));
    scenario.coordinates.push_back(drawn_cell({{axis % columns, axis / columns}}, columns));
  }
  scenario.aimable_sites = axes;
  scenario.default_model = Value::Map{{"kind", "linear"}};
}

Scenario make_bandit(const Options& options) {
  const auto domain = std::make_shared<Domain>();
  const Noise noise{.sd = options.number("noise")};
  domain->add_attribute("reward", {.type = ValueType::real, .noise = noise});
  Scenario scenario{.domain = domain,
                    .start = {.moves_left = static_cast<std::uint32_t>(options.integer("moves"))},
                    .default_query = Value::Map{{"of", "mean(reward where visited)"},
                                                {"rank_by", "-cumulative_regret"}},
                    .specialists = {"thompson"}};
  const bool aimed = options.text("arms") == "ball";
  (aimed ? add_ball_arms : add_grid_arms)(options, *domain, scenario);
  for (const std::string& id : domain->sites.all()) {
    scenario.places.add(id);
  }
  scenario.map = map_of_cells(scenario.coordinates);
  scenario.vehicle = std::make_shared<NodeVehicle>(domain->sites.size(), 1, noise);
  scenario.gauges = [sites = domain->sites.size(), aimed](const Problem& /*problem*/) {
    return std::vector{regret_gauges(sites, aimed)};
  };
  return scenario;
}

std::vector<Option> bandit_options() {
  Option moves = moves_option();
  moves.fallback = 100;
  return {{.name = "arms",
           .help = "the points of a grid on the unit cube, or every vector in the unit ball",
           .fallback = "grid",
           .choices = {"grid", "ball"}},
          {.name = "dimensions",
           .type = OptionType::integer,
           .help = "how many axes the grid or the ball has",
           .fallback = 3,
           .least = 1,
           .most = 4096},
          {.name = "points",
           .type = OptionType::integer,
           .help = "how many points lie along each axis of a grid",
           .fallback = 5,
           .least = 2,
           .most = 1 << 20},
          {.name = "noise",
           .type = OptionType::number,
           .help = "the standard deviation of a reading's error",
           .fallback = 1.0,
           .least = 0,
           .most = 1e12},
          std::move(moves)};
}

}  // namespace

ScenarioKind bandit_scenario() {
  return {.name = "bandit",
          .help = "arms that pay at every pull: a smooth reward on a grid, or a linear one",
          .options = bandit_options(),
          .starter = std::string(bandit_starter),
          .make = make_bandit};
}

}  // namespace sonde
