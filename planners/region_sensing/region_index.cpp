#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

#include "sonde/planners/region_sensing/region_sensing.h"

namespace sonde {
namespace {

/// The regions of one size.
class RegionLevel {
 public:
  RegionLevel(const SensedBox& size, std::size_t stride, double signal)
      : across_(size.width), down_(size.height * stride) {
    for (std::size_t at = 0; at < table_.size(); ++at) {
      const double chance = 1 / (1 + std::exp(static_cast<double>(at) * odds_step));
      table_[at] = std::log(std::max(region_information(chance, signal * size.gain()), 1e-300));
    }
  }

  /// In rising order of `corner`, which is an index into the sums.
  void add(std::size_t corner, std::size_t site) {
    sites_.resize(corner + 1, -1);
    sites_[corner] = static_cast<std::int32_t>(site);
  }

  /// The log of the most information, and its region: the one whose chance is nearest a half.
  /// Each of `sums` is the chance of the cells before it in both coordinates.
  [[nodiscard]] std::pair<double, Site> best(std::span<const double> sums) const {
    // Positive doubles sort as their bits do. With the site in the lowest bits, the search is a
    // maximum of integers, which runs on vector instructions.
    constexpr std::int64_t site_bits = (1 << 24) - 1;
    std::int64_t most = 0;
    for (std::size_t at = 0; at < sites_.size(); ++at) {
      const double chance =
          (sums[at + down_ + across_] - sums[at + down_]) - (sums[at + across_] - sums[at]);
      const double doubt = std::abs(chance * (1 - chance));
      most = std::max(most, (std::bit_cast<std::int64_t>(doubt) & ~site_bits) | sites_[at]);
    }
    return {log_information(std::bit_cast<double>(most)),
            Site{static_cast<std::uint32_t>(most & site_bits)}};
  }

 private:
  static constexpr double odds_step = 0.2;

  /// `doubt` is p (1 - p). Past the table's end, the information falls as a power of it.
  [[nodiscard]] double log_information(double doubt) const {
    const double larger = (1 + std::sqrt(std::max(1 - 4 * doubt, 0.0))) / 2;
    const double steps = std::max(std::log(larger * larger / (doubt + 1e-300)), 0.0) / odds_step;
    const std::size_t at = std::min(static_cast<std::size_t>(steps), table_.size() - 2);
    return std::lerp(table_[at], table_[at + 1], steps - static_cast<double>(at));
  }

  std::size_t across_;
  std::size_t down_;
  std::vector<std::int32_t> sites_;  ///< By corner; -1 where no region starts.
  std::array<double, 80> table_{};   ///< The log of the information, by log odds.
};

std::vector<RegionLevel> region_levels(const SensedGrid& grid, double signal) {
  const std::size_t stride = grid.columns + 1;
  std::vector<RegionLevel> levels;
  for (std::size_t site = 0; site < grid.boxes.size(); ++site) {
    const SensedBox& box = grid.boxes[site];
    if (site == 0 || box.cells() != grid.boxes[site - 1].cells()) {
      levels.emplace_back(box, stride, signal);
    }
    levels.back().add(box.row * stride + box.column, site);
  }
  return levels;
}

class RegionIndex final : public Planner {
 public:
  RegionIndex(std::shared_ptr<const std::vector<RegionLevel>> levels, double confidence)
      : levels_(std::move(levels)), confidence_(confidence) {}

  Decision decide(const Situation& situation, Key /*key*/) override {
    const auto& search = dynamic_cast<const SourceSearch&>(situation.belief);
    const std::span<const Suspect> suspects = search.suspects();
    for (const Suspect& suspect : suspects) {
      const auto reads_it = [&](const Reading& one) { return one.probe.site == suspect.cell; };
      if (suspect.chance() >= confidence_ && std::ranges::none_of(situation.readings, reads_it)) {
        return sense_region(suspect.cell);
      }
    }
    // The source that is nearest to being found, or when all are found the least sure.
    const Suspect& sought = *std::ranges::max_element(suspects, {}, [&](const Suspect& suspect) {
      return suspect.chance() < confidence_ ? suspect.chance() : -suspect.chance();
    });
    add_up(sought.chances, search.grid());
    std::pair best = levels_->front().best(sums_);
    for (const RegionLevel& level : std::span(*levels_).subspan(1)) {
      best = std::max(best, level.best(sums_));
    }
    return sense_region(best.second);
  }

 private:
  void add_up(std::span<const double> chances, const SensedGrid& grid) {
    const std::size_t stride = grid.columns + 1;
    sums_.resize(stride * (grid.rows + 1));
    for (std::size_t row = 0; row < grid.rows; ++row) {
      double sum = 0;
      for (std::size_t column = 0; column < grid.columns; ++column) {
        sum += chances[row * grid.columns + column];
        sums_[(row + 1) * stride + column + 1] = sums_[row * stride + column + 1] + sum;
      }
    }
  }

  std::shared_ptr<const std::vector<RegionLevel>> levels_;
  double confidence_;
  std::vector<double> sums_;
};

}  // namespace

double region_information(double chance, double level) {
  return mean_over_noise([&](double z) {
    const double ratio = std::exp(-level * (z + level / 2));
    return -chance * std::log(chance + (1 - chance) * ratio) -
           (1 - chance) * std::log1p(chance * (ratio - 1));
  });
}

PlannerKind region_index_planner() {
  return {.name = "region-index",
          .help = "for sources: the region whose reading tells most, one source at a time",
          .options = {{.name = "confidence",
                       .type = OptionType::number,
                       .help = "a source is found, and its cell visited, at this chance",
                       .fallback = 0.99,
                       .above = 0,
                       .most = 1}},
          .make = [](const Options& options, const Problem& problem) -> PlannerFactory {
            const SourceSearch& search = source_search_of(problem, options);
            return [levels = std::make_shared<const std::vector<RegionLevel>>(
                        region_levels(search.grid(), signal_to_noise(search, problem))),
                    confidence = options.number("confidence")] {
              return std::make_unique<RegionIndex>(levels, confidence);
            };
          }};
}

}  // namespace sonde
