#include "sonde/sim/mission/scenario.h"

#include <stdexcept>

namespace sonde {
namespace {

std::optional<Point> position_of(std::size_t site, const Scenario& scenario) {
  const Domain& domain = *scenario.domain;
  if (!scenario.geographic && !domain.positions.empty()) {
    return domain.positions[site];
  }
  const std::optional<std::uint32_t> place = scenario.places.find(domain.sites[site]);
  return place && is_finite(scenario.coordinates[*place])
             ? std::optional(scenario.coordinates[*place])
             : std::nullopt;
}

}  // namespace

Map map_of_points(const Scenario& scenario) {
  const Names& site_ids = scenario.domain->sites;
  Layer places{.name = "places"};
  for (std::size_t place = 0; place < scenario.places.size(); ++place) {
    const Point point = scenario.coordinates[place];
    if (is_finite(point) && !site_ids.find(scenario.places[place])) {
      places.shapes.push_back({.parts = {{point}}, .label = scenario.places[place]});
    }
  }
  Map map;
  if (!places.shapes.empty()) {
    map.layers.push_back(std::move(places));
  }
  Layer sites{.name = "sites"};
  map.sites.resize(site_ids.size());
  for (std::size_t site = 0; site < site_ids.size(); ++site) {
    if (const std::optional<Point> point = position_of(site, scenario)) {
      map.sites[site] = {.layer = map.layers.size(), .index = sites.shapes.size()};
      sites.shapes.push_back({.parts = {{*point}}, .label = site_ids[site]});
    }
  }
  if (!sites.shapes.empty()) {
    map.layers.push_back(std::move(sites));
  }
  return map;
}

Map map_of(const Scenario& scenario) {
  if (!scenario.map) {
    return map_of_points(scenario);
  }
  if (scenario.map->sites.size() != scenario.domain->sites.size()) {
    throw std::invalid_argument("a scenario's map needs one entry for each of its sites");
  }
  scenario.map->check();
  return *scenario.map;
}

}  // namespace sonde
