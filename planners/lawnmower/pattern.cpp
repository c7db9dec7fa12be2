#include "sonde/planners/lawnmower/pattern.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>
#include <numbers>

#include "sonde/planners/lawnmower/pilot.h"
#include "sonde/sim/query/query_reach.h"

namespace sonde {
namespace {

/// No more patterns are tried once this many moves and sites have been looked at.
constexpr std::uint64_t most_pattern_work = 3'000'000;

/// A site, with x along the lines and y across them.
struct Station {
  Site site{};
  Point at;
};

using Strip = std::vector<Station>;

/// The direction, anticlockwise from east, in which the sites spread most; east if none stands out.
double long_axis(std::span<const Site> sites, std::span<const Point> positions) {
  Point mean;
  for (const Site site : sites) {
    mean.x += positions[index(site)].x / static_cast<double>(sites.size());
    mean.y += positions[index(site)].y / static_cast<double>(sites.size());
  }
  double xx = 0;
  double xy = 0;
  double yy = 0;
  for (const Site site : sites) {
    const Point off{positions[index(site)].x - mean.x, positions[index(site)].y - mean.y};
    xx += off.x * off.x;
    xy += off.x * off.y;
    yy += off.y * off.y;
  }
  return std::abs(xy) > 0.2 * (xx + yy) ? std::atan2(2 * xy, xx - yy) / 2 : 0;
}

std::pair<double, double> extent_of(const Strip& stations, double Point::*axis) {
  const auto [low, high] =
      std::ranges::minmax(stations, {}, [&](const Station& one) { return one.at.*axis; });
  return {low.at.*axis, high.at.*axis};
}

/// About the first site, and mirrored so that more of the area lies on its positive sides.
Strip turned_stations(std::span<const Site> sites, std::span<const Point> positions, double angle) {
  const Point origin = positions[index(sites.front())];
  Strip stations;
  for (const Site site : sites) {
    const Point off{positions[index(site)].x - origin.x, positions[index(site)].y - origin.y};
    stations.push_back({site,
                        {off.x * std::cos(angle) + off.y * std::sin(angle),
                         off.y * std::cos(angle) - off.x * std::sin(angle)}});
  }
  for (const auto axis : {&Point::x, &Point::y}) {
    const auto [low, high] = extent_of(stations, axis);
    const double sign = low + high < 0 ? -1 : 1;
    for (Station& station : stations) {
      station.at.*axis *= sign;
    }
  }
  return stations;
}

/// The stations in a box that reaches these shares of the way from the origin to the area's edges.
Strip part_of_area(Strip stations, double behind, double ahead) {
  const auto xs = extent_of(stations, &Point::x);
  const auto ys = extent_of(stations, &Point::y);
  const auto outside = [&](double value, std::pair<double, double> range) {
    const double slack = 1e-9 * (range.second - range.first);
    return value < behind * range.first - slack || value > ahead * range.second + slack;
  };
  std::erase_if(stations,
                [&](const Station& one) { return outside(one.at.x, xs) || outside(one.at.y, ys); });
  return stations;
}

struct MowingLines {
  double first = 0;  ///< The y of the first.
  double spacing = 0;
  double count = 0;
};

/// About `stops` sites, evenly along the lines. Each line spans the stations that are nearest to
/// it.
std::vector<Site> stops_along(const Strip& stations, const MowingLines& lines, std::size_t stops) {
  std::map<double, Strip> strips;
  for (const Station& station : stations) {
    const double line = lines.spacing > 0 ? (station.at.y - lines.first) / lines.spacing : 0;
    strips[std::clamp(std::round(line), 0.0, lines.count - 1)].push_back(station);
  }
  double length = 0;
  for (const auto& [line, strip] : strips) {
    const auto [low, high] = extent_of(strip, &Point::x);
    length += high - low;
  }
  std::vector<Site> sites;
  double so_far = 0;
  for (bool back = false; const auto& [line, strip] : strips) {
    const auto [low, high] = extent_of(strip, &Point::x);
    so_far += high - low;
    const double due = length > 0 ? static_cast<double>(stops) * so_far / length : 0;
    const long count = std::max(1L, std::lround(due) - std::ssize(sites));
    for (long stop = 0; stop < count; ++stop) {
      const double along =
          (high - low) * (static_cast<double>(stop) + 0.5) / static_cast<double>(count);
      // A little to one side, so that rounding does not pick between two rows of a grid.
      const Point ideal{back ? high - along : low + along,
                        lines.first + (line - 1e-6) * lines.spacing};
      sites.push_back(std::ranges::min(strip, {}, [&](const Station& one) {
                        const Point off{one.at.x - ideal.x, one.at.y - ideal.y};
                        return off.x * off.x + off.y * off.y;
                      }).site);
    }
    back = !back;
  }
  return sites;
}

/// Tries patterns by flying them, and keeps the best.
class PatternTrials {
 public:
  PatternTrials(const Problem& problem, const MowingSettings& settings)
      : scenario_(*problem.scenario),
        positions_(scenario_.domain->positions),
        spacing_(settings.spacing),
        known_(read_beforehand(scenario_)),
        pilot_(problem, settings.max_risk) {
    pilot_.search(*scenario_.vehicle, scenario_.start, 0, std::nullopt, known_);
    std::ranges::remove_copy_if(pilot_.found(), std::back_inserter(area_),
                                [&](Site site) -> bool { return known_[index(site)]; });
    if (settings.keeps_to_query) {
      const QueryReach reach = reach_of(*problem.query.of, *problem.prior);
      std::erase_if(area_, [&](Site site) { return !reach.sites[index(site)]; });
    }
  }

  /// The unread sites in reach, nearest first.
  [[nodiscard]] std::span<const Site> area() const { return area_; }
  [[nodiscard]] const std::vector<Site>& best() const { return best_; }

  /// Tries more and more lines over these stations, until the budget cannot finish them.
  void cover(const Strip& stations) {
    const auto [low, high] = extent_of(stations, &Point::y);
    const std::size_t most = std::min<std::size_t>(scenario_.start.moves_left, stations.size());
    if (spacing_) {
      const double count = std::floor((high - low) / *spacing_ + 1e-9) + 1;
      try_lines(stations, {(low + high - (count - 1) * *spacing_) / 2, *spacing_, count}, most);
      return;
    }
    // On a long mission, few lines would leave most of the moves unused.
    const auto fewest = static_cast<std::size_t>(std::sqrt(static_cast<double>(most)) / 8);
    for (std::size_t count = std::max<std::size_t>(fewest, 2);; count += 1 + count / 5) {
      const double spacing = (high - low) / static_cast<double>(count);
      if (!try_lines(stations, {low + spacing / 2, spacing, static_cast<double>(count)}, most) ||
          2 * count >= most) {
        return;
      }
    }
  }

 private:
  struct Flown {
    /// The summed distance from some sites of the area to the nearest one read, raised for
    /// retracing.
    double gap = 0;
    bool finished = true;
  };

  /// Returns whether the budget lasts to the end of the lines, with some number of stops.
  bool try_lines(const Strip& stations, const MowingLines& lines, std::size_t most_stops) {
    for (std::size_t stops = most_stops; best_.empty() || !tired(); stops = stops * 3 / 5) {
      const std::vector<Site> sites = stops_along(stations, lines, stops);
      const Flown flown = fly(sites);
      work_ += stations.size();
      if (best_.empty() || flown.gap < least_gap_ * (1 - 1e-9)) {
        least_gap_ = flown.gap;
        best_ = sites;
        const MowingLines between{lines.first + lines.spacing / 2, lines.spacing, lines.count};
        std::ranges::reverse_copy(stops_along(stations, between, stops), std::back_inserter(best_));
      }
      if (flown.finished || static_cast<double>(stops) * 3 / 5 < 2 * lines.count) {
        return flown.finished;
      }
    }
    return false;
  }

  [[nodiscard]] bool tired() const { return work_ + pilot_.work() > most_pattern_work; }

  void take_readings(const Move& move, std::vector<bool>& taken, std::vector<Point>& read) const {
    for (const Probe& probe : move.probes) {
      if (!taken[index(probe.site)]) {
        taken[index(probe.site)] = true;
        read.push_back(positions_[index(probe.site)]);
      }
    }
  }

  Flown fly(std::span<const Site> stops) {
    Flown flown;
    std::vector<bool> taken = known_;
    std::vector<Point> read;
    VehicleState state = scenario_.start;
    bool searched_all = false;
    double retraced = 0;
    for (const Site stop : stops) {
      if (taken[index(stop)]) {
        continue;
      }
      if (!searched_all) {
        pilot_.search(*scenario_.vehicle, state, 0, stop, taken);
      }
      flown.finished = pilot_.reaches(stop);
      searched_all = !flown.finished;
      for (const Move& move : pilot_.way_to(stop)) {
        const std::size_t read_before = read.size();
        const bool travels = move.to != state.place;
        state = state.after(move);
        take_readings(move, taken, read);
        retraced += travels && !move.probes.empty() && read.size() == read_before ? 1 : 0;
      }
    }
    const double moves = std::max(1U, scenario_.start.moves_left - state.moves_left);
    flown.gap = gap_from(read) * (1 + 2 * retraced / moves);
    return flown;
  }

  [[nodiscard]] double gap_from(std::span<const Point> read) const {
    double sum = 0;
    for (std::size_t at = 0; at < area_.size(); at += 1 + area_.size() / 400) {
      const Point site = positions_[index(area_[at])];
      double least = std::numeric_limits<double>::infinity();
      for (const Point point : read) {
        const Point off{point.x - site.x, point.y - site.y};
        least = std::min(least, off.x * off.x + off.y * off.y);
      }
      sum += std::sqrt(least);
    }
    return sum;
  }

  const Scenario& scenario_;
  std::span<const Point> positions_;
  std::optional<double> spacing_;
  std::vector<bool> known_;
  Pilot pilot_;
  std::vector<Site> area_;
  std::vector<Site> best_;
  double least_gap_ = 0;
  std::uint64_t work_ = 0;
};

}  // namespace

std::vector<bool> read_beforehand(const Scenario& scenario) {
  std::vector<bool> known(scenario.domain->sites.size());
  for (const Reading& reading : scenario.known) {
    known[index(reading.probe.site)] = true;
  }
  return known;
}

std::vector<Site> mowing_pattern(const Problem& problem, const MowingSettings& settings) {
  PatternTrials trials(problem, settings);
  if (trials.area().empty()) {
    return {};
  }
  const std::span<const Point> positions = problem.scenario->domain->positions;
  constexpr double right_angle = std::numbers::pi / 2;
  const double axis = settings.heading_deg ? (1 - *settings.heading_deg / 90) * right_angle
                                           : long_axis(trials.area(), positions);
  std::vector<Strip> views{turned_stations(trials.area(), positions, axis)};
  if (!settings.heading_deg) {
    views.push_back(turned_stations(trials.area(), positions, axis + right_angle));
  }
  // The whole area; then smaller boxes round the start, or with the start at a corner.
  constexpr std::array<std::pair<double, double>, 7> boxes{
      {{1, 1}, {0.6, 0.6}, {0, 0.6}, {0.35, 0.35}, {0, 0.35}, {0.2, 0.2}, {0, 0.2}}};
  for (const auto& [behind, ahead] : boxes) {
    for (const Strip& view : views) {
      trials.cover(part_of_area(view, behind, ahead));
    }
  }
  return trials.best();
}

}  // namespace sonde
