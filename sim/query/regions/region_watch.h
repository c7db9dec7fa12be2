#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "sonde/sim/query/regions/region_set.h"
#include "sonde/sim/query/regions/running_normal.h"

namespace sonde {

/// Follows a wholly normal belief through a mission, and flags regions. Copy a new one to start
/// another mission.
class RegionWatch {
 public:
  static constexpr std::size_t pool_worlds = 200;

  /// The law of a linear pattern, less the number that it must be above.
  struct Margin {
    double mean = 0;
    double variance = 0;
  };

  /// Called for each reading, with how its effect moves each region's margin.
  using Listener = std::function<void(const ReadingEffect&, std::span<const double>)>;

  /// Chances are exact if all patterns are linear, unless `sampled`. Otherwise they come from a
  /// pool of worlds.
  RegionWatch(std::shared_ptr<const RegionSet> regions, std::shared_ptr<const Belief> prior,
              bool sampled = false);

  /// `readings` start with those of the last call. The first call's key names the pool.
  void follow(std::span<const Reading> readings, Key key, const Listener& listener = {});

  [[nodiscard]] const RegionSet& regions() const { return *regions_; }
  [[nodiscard]] const RunningNormal& normal() const { return normal_; }
  [[nodiscard]] const std::vector<bool>& flagged() const { return flagged_; }

  /// Of a region that is not flagged.
  [[nodiscard]] double chance(std::size_t region) const { return chances_[region]; }

  /// These two are empty unless chances are exact. The forms are over the whole map.
  [[nodiscard]] std::span<const LinearForm> forms() const { return *forms_; }
  [[nodiscard]] std::span<const Margin> margins() const { return margins_; }

  /// Only once it follows a mission, and chances are not exact.
  [[nodiscard]] const StoredBank& pool() const { return *pool_; }

 private:
  void draw_pool(Key key);
  void move_pool(const ReadingEffect& effect, double value);
  void move_margins(const ReadingEffect& effect, double surprise, const Listener& listener);
  void flag();

  std::shared_ptr<const RegionSet> regions_;
  std::shared_ptr<const Belief> prior_;
  std::shared_ptr<const std::vector<LinearForm>> forms_;
  RunningNormal normal_;
  std::size_t followed_ = 0;
  std::vector<Margin> margins_;
  std::optional<StoredBank> pool_;
  RandomStream errors_{Key{}};
  std::vector<double> chances_;
  std::vector<bool> flagged_;
};

}  // namespace sonde
