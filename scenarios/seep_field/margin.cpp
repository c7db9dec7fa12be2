#include "sonde/scenarios/seep_field/margin.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sonde {
namespace {

constexpr Point margin_size_m{60'000, 30'000};  // The coast is to the north.
constexpr std::size_t margin_clusters = 4;

/// Each has its own stretch of the coast, and its own band of depths.
std::vector<Point> cluster_centres(Key key) {
  RandomStream random(key);
  const auto within = [&](std::size_t band, double size) {
    return size * (static_cast<double>(band) + 0.3 + 0.4 * random.uniform()) / margin_clusters;
  };
  std::vector<Point> centres;
  for (std::size_t cluster = 0; cluster < margin_clusters; ++cluster) {
    centres.push_back({within(cluster, margin_size_m.x), within(cluster, margin_size_m.y)});
    std::swap(centres.back().y, centres[random.below(centres.size())].y);
  }
  return centres;
}

/// The signs are independent, but a site with none would be no candidate. A third of the sites are
/// left with backscatter and neither mound nor pockmark, as 11 of the thesis's 33 are.
void draw_signs(SeepSite& site, RandomStream& random) {
  while (!site.mound && !site.pockmark && !site.backscatter) {
    site.mound = random.uniform() < 0.44;
    site.pockmark = random.uniform() < (site.depth <= 500 ? 0.3 : 0);
    site.backscatter = random.uniform() < 0.44;
  }
  site.fault = random.uniform() < 0.2;
}

/// With backscatter alone, 8 sites in 11 have a seep. The [truth] of studies/seep-* repeats these.
double seep_log_odds(const SeepSite& site) {
  return -3 + (site.backscatter ? 4.2 : 0) + (site.mound ? 1.2 : 0) + (site.pockmark ? 0.5 : 0);
}

}  // namespace

Margin::Margin(std::uint64_t seed)
    : key_{seed},
      ground_({.longest = 30'000, .shortest = 2000}, key_.child(0)),
      seepage_({.longest = 36'000, .shortest = 9000, .hurst = 0}, key_.child(1)),
      centres_(cluster_centres(key_.child(2))) {}

std::vector<SeepSite> Margin::sites(std::size_t count) const {
  std::vector<SeepSite> all;
  all.reserve(count);
  while (all.size() < count) {
    all.push_back(site(all.size()));
  }
  return all;
}

Raster Margin::depths() const {
  constexpr double cell = 400;
  Raster raster{.step = {cell, cell}, .columns = static_cast<std::size_t>(margin_size_m.x / cell)};
  for (std::size_t row = 0; row < static_cast<std::size_t>(margin_size_m.y / cell); ++row) {
    for (std::size_t column = 0; column < raster.columns; ++column) {
      raster.values.push_back(static_cast<float>(depth_at(
          {(static_cast<double>(column) + 0.5) * cell, (static_cast<double>(row) + 0.5) * cell})));
    }
  }
  return raster;
}

double Margin::depth_at(Point at) const {
  const double offshore = 1 - at.y / margin_size_m.y;
  return (250 + 1000 * offshore * (1 + offshore)) * std::exp(0.08 * ground_(at));
}

SeepSite Margin::site(std::size_t number) const {
  RandomStream random(key_.child(3).child(number));
  const auto near = [&](double centre, double size) {
    return std::round(std::clamp(centre + 2200 * random.normal(), 0.0, size));
  };
  const std::size_t cluster = number % margin_clusters;
  const Point at{near(centres_[cluster].x, margin_size_m.x),
                 near(centres_[cluster].y, margin_size_m.y)};
  const double depth = depth_at(at);
  const double rise_in_100_m =
      std::hypot(depth_at({at.x + 100, at.y}) - depth, depth_at({at.x, at.y + 100}) - depth);
  SeepSite made{
      .position = at, .depth = std::round(depth), .cluster = cluster, .steep = rise_in_100_m > 10};
  draw_signs(made, random);
  made.seep_chance = 1 / (1 + std::exp(-seep_log_odds(made) - seepage_(at)));
  made.seep = random.uniform() < made.seep_chance;
  return made;
}

}  // namespace sonde
