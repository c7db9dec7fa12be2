#include "sonde/scenarios/areas/outlines.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

#include "sonde/core/geodata/geodata.h"

namespace sonde {
namespace {

constexpr std::size_t most_regions = 20'000;
constexpr std::size_t most_memberships = 2'000'000;

/// Collects regions by name, in the order in which they first get a site.
class RegionRoll {
 public:
  RegionRoll(const Options& options, const char* source) : options_(options), source_(source) {}

  void add(const std::string& name, std::size_t site) {
    const auto [entry, is_new] = numbers_.try_emplace(name, regions_.size());
    if (is_new) {
      regions_.emplace_back();
    }
    regions_[entry->second].sites.push_back(static_cast<Site>(site));
    if (regions_.size() > most_regions || ++memberships_ > most_memberships) {
      options_.fail(source_, fmt::format("the limit is {} regions, with {} sites between them",
                                         most_regions, most_memberships));
    }
  }

  [[nodiscard]] std::vector<RegionSet::Member> finish() {
    if (regions_.empty()) {
      options_.fail(source_, "no region holds a site; both must be in the same coordinates");
    }
    for (RegionSet::Member& region : regions_) {
      std::ranges::sort(region.sites);
      region.sites.erase(std::ranges::unique(region.sites).begin(), region.sites.end());
    }
    return std::move(regions_);
  }

 private:
  const Options& options_;
  const char* source_;
  std::map<std::string, std::size_t> numbers_;
  std::vector<RegionSet::Member> regions_;
  std::size_t memberships_ = 0;
};

/// Windows along one axis, as many as it takes to cover the sites. Each holds its lower edge.
struct WindowAxis {
  WindowAxis(std::span<const Point> sites, double Point::*axis, double cell, double its_width,
             double its_stride)
      : start(std::ranges::min(sites, {}, axis).*axis - cell / 2),
        width(its_width),
        stride(its_stride),
        last(first_at(std::ranges::max(sites, {}, axis).*axis)) {}

  [[nodiscard]] std::int64_t steps(double length) const {
    return static_cast<std::int64_t>(std::clamp(std::floor(length / stride + 1e-9), -1.0, 1e15));
  }
  [[nodiscard]] std::int64_t first_at(double at) const { return steps(at - start - width) + 1; }
  [[nodiscard]] std::int64_t last_at(double at) const { return std::min(steps(at - start), last); }

  double start;
  double width;
  double stride;
  std::int64_t last;
};

Outlines window_outlines(const Options& options, const Scenario& scenario, double cell) {
  const std::vector<Point>& sites = scenario.domain->positions;
  const double width = options.number("window");
  const double stride = options.has("stride") ? options.number("stride") : width;
  const WindowAxis x(sites, &Point::x, cell, width, stride);
  const WindowAxis y(sites, &Point::y, cell, width, stride);
  RegionRoll roll(options, "window");
  for (std::size_t site = 0; site < sites.size(); ++site) {
    for (auto row = y.first_at(sites[site].y); row <= y.last_at(sites[site].y); ++row) {
      for (auto at = x.first_at(sites[site].x); at <= x.last_at(sites[site].x); ++at) {
        roll.add(fmt::format("{},{}", at, row), site);
      }
    }
  }
  return {.regions = roll.finish()};
}

/// By the parity of crossings, so that a site on a shared edge is in just one polygon.
bool shape_holds(const Shape& shape, Point point) {
  bool inside = false;
  for (const std::vector<Point>& ring : shape.parts) {
    for (Point last = ring.back(); const Point next : ring) {
      const auto [a, b] = last.y < next.y ? std::pair(last, next) : std::pair(next, last);
      if (a.y <= point.y && point.y < b.y &&
          point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)) {
        inside = !inside;
      }
      last = next;
    }
  }
  return inside;
}

Outlines polygon_outlines(const Options& options, const Scenario& scenario) {
  std::vector<Shape> shapes = read_written_polygons(options.file("polygons"));
  RegionRoll roll(options, "polygons");
  for (const Shape& shape : shapes) {
    const auto [west, east] = std::ranges::minmax(shape.parts.front(), {}, &Point::x);
    const auto [south, north] = std::ranges::minmax(shape.parts.front(), {}, &Point::y);
    for (std::size_t site = 0; site < scenario.domain->sites.size(); ++site) {
      const Point at = scenario.coordinates[site];
      if (at.x >= west.x && at.x <= east.x && at.y >= south.y && at.y <= north.y &&
          shape_holds(shape, at)) {
        roll.add(shape.label, site);
      }
    }
  }
  return {.regions = roll.finish(), .shapes = std::move(shapes)};
}

Outlines group_outlines(const Options& options, const Domain& domain) {
  Names names("column");
  for (const KnownColumn& column : domain.columns) {
    names.add(column.name);
  }
  const auto& values =
      domain.columns[names.index(options.text("group"), options.where("group"))].values;
  RegionRoll roll(options, "group");
  for (std::size_t site = 0; site < domain.sites.size(); ++site) {
    const auto* numbers = std::get_if<std::vector<double>>(&values);
    if (numbers != nullptr && !std::isnan((*numbers)[site])) {
      roll.add(fmt::format("{}", (*numbers)[site]), site);
    } else if (numbers == nullptr && !std::get<1>(values)[site].empty()) {
      roll.add(std::get<1>(values)[site], site);
    }
  }
  return {.regions = roll.finish()};
}

}  // namespace

Outlines read_outlines(const Options& options, const Scenario& scenario, double cell) {
  const char* source = options.has("polygons") ? "polygons"
                       : options.has("group")  ? "group"
                                               : "window";
  if (std::ranges::count_if(std::array{"window", "polygons", "group"},
                            [&](const char* name) { return options.has(name); }) != 1) {
    options.fail(source, "give the regions by one of 'window', 'polygons' and 'group'");
  }
  if (options.has("stride") && !options.has("window")) {
    options.fail("stride", "'stride' needs 'window'");
  }
  if (options.has("group")) {
    return group_outlines(options, *scenario.domain);
  }
  if (scenario.domain->positions.empty()) {
    options.fail(source, fmt::format("'{}' needs the sites' positions, as x,y or lon,lat", source));
  }
  return options.has("window") ? window_outlines(options, scenario, cell)
                               : polygon_outlines(options, scenario);
}

}  // namespace sonde
