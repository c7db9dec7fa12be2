#include "sonde/scenarios/areas/site_grid.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "sonde/scenarios/common/neighbours.h"
#include "sonde/scenarios/survey/range_vehicle.h"

namespace sonde {
namespace {

/// Reads any site, wherever it last read.
class GridProber final : public Vehicle {
 public:
  GridProber(std::size_t sites, double dwell_s, SiteSensors sensors)
      : sensors_(std::move(sensors)) {
    for (std::uint32_t site = 0; site < sites; ++site) {
      moves_.push_back(
          {.to = Place{site}, .duration_s = dwell_s, .probes = sensors_.at(Place{site})});
    }
  }

  [[nodiscard]] std::span<const Move> moves(const VehicleState& state,
                                            Arena& /*arena*/) const override {
    return std::span(moves_).first(state.moves_left == 0 ? 0 : moves_.size());
  }
  [[nodiscard]] Move dearest() const override { return moves_.front(); }

 private:
  SiteSensors sensors_;
  std::vector<Move> moves_;
};

Raster grid_cells(const Options& options) {
  constexpr double most_sites = 250'000;
  const std::vector<double> sides = options.numbers("grid");
  const auto is_count = [](double side) { return side >= 1 && side == std::floor(side); };
  if (sides.size() != 2 || !std::ranges::all_of(sides, is_count) ||
      sides[0] * sides[1] > most_sites) {
    options.fail("grid", fmt::format("'grid' is [columns, rows], in whole numbers that make from 1 "
                                     "to {} sites",
                                     most_sites));
  }
  if (options.has("links")) {
    options.fail("links", "'links' needs a table of 'sites'; on a grid, use 'range'");
  }
  return {.step = {options.number("spacing"), options.number("spacing")},
          .columns = static_cast<std::size_t>(sides[0]),
          .values = std::vector<float>(static_cast<std::size_t>(sides[0] * sides[1]))};
}

}  // namespace

Scenario site_grid(const Options& options) {
  Map map{.layers = {{.name = "grid", .kind = Layer::Kind::raster, .raster = grid_cells(options)}}};
  const Raster& cells = map.layers.front().raster;
  auto domain = std::make_shared<Domain>();
  Scenario scenario{.domain = domain};
  std::vector<double> xs;
  std::vector<double> ys;
  for (std::size_t cell = 0; cell < cells.values.size(); ++cell) {
    const std::string id = fmt::format("{},{}", cell % cells.columns, cell / cells.columns);
    domain->sites.add(id);
    scenario.places.add(id);
    const MapItem item{.index = cell};
    map.sites.emplace_back(item);
    xs.push_back(domain->positions.emplace_back(map.centre(item)).x);
    ys.push_back(domain->positions.back().y);
  }
  domain->columns = {{.name = "x", .values = xs}, {.name = "y", .values = ys}};
  scenario.start = {
      .place = Place{options.has("start")
                         ? scenario.places.index(options.text("start"), options.where("start"))
                         : scenario.places.add("(start)")},
      .moves_left = static_cast<std::uint32_t>(options.integer("moves"))};
  constexpr double unknown = std::numeric_limits<double>::quiet_NaN();
  scenario.coordinates = domain->positions;
  scenario.coordinates.resize(scenario.places.size(), {unknown, unknown});

  SiteSensors sensors(options, *domain);
  if (options.has("range")) {
    scenario.vehicle = std::make_shared<RangeVehicle>(
        moves_in_range(domain->positions, options.number("range"), options.where("range")),
        Travel{domain->positions, options.number("speed"), options.number("dwell")},
        std::move(sensors));
  } else {
    scenario.vehicle =
        std::make_shared<GridProber>(xs.size(), options.number("dwell"), std::move(sensors));
  }
  scenario.map = std::move(map);
  return scenario;
}

}  // namespace sonde
