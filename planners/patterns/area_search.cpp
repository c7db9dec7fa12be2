#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "sonde/core/normal.h"
#include "sonde/planners/patterns/region_planners.h"

namespace sonde {
namespace {

/// Where a rising function reaches `level`, or a little before.
template <class Rising>
double crossing_of(Rising rising, double level, double low, double high, int halvings) {
  for (; halvings > 0; --halvings) {
    const double middle = (low + high) / 2;
    (rising(middle) < level ? low : high) = middle;
  }
  return low;
}

class AreaSearch final : public Planner {
 public:
  AreaSearch(RegionWatch watch, const Belief& prior)
      : watch_(std::move(watch)),
        sites_(prior.domain()->sites.size()),
        sureness_(crossing_of(chance_below, watch_.regions().confidence, 0, 10, 50)) {
    std::vector<double> row(sites_);
    covariances_.reserve(watch_.forms().size() * values());
    for (const LinearForm& form : watch_.forms()) {
      for (std::uint32_t attribute = 0; attribute < watch_.normal().attributes(); ++attribute) {
        prior.gaussian()->covariances(form.terms, Attribute{attribute}, row);
        covariances_.insert(covariances_.end(), row.begin(), row.end());
      }
    }
  }

  Decision decide(const Situation& situation, Key key) override {
    watch_.follow(situation.readings, key, std::bind_front(&AreaSearch::explain, this));
    thread_local Arena arena;
    const Arena::Scope scope(arena);
    const std::vector<const Move*> moves = unclaimed_moves(situation, arena);
    const std::span<const double> worths = expected_flags(precisions(moves, arena), arena);

    RandomStream random(key);
    std::pair<double, Place> best{-1, {}};
    std::size_t ties = 0;
    for (const Move* move : moves) {
      double worth = 0;
      for (const Probe& probe : move->probes) {
        worth = std::max(worth, worths[index(probe.site)]);
      }
      ties = worth > best.first * (1 + 1e-6) ? 0 : ties;
      if (worth >= best.first * (1 - 1e-6) && random.below(++ties) == 0) {
        best = {worth, move->to};
      }
    }
    return {.route = {best.second}};
  }

 private:
  [[nodiscard]] std::size_t values() const { return watch_.normal().attributes() * sites_; }

  void explain(const ReadingEffect& effect, std::span<const double> by_region) {
    for (std::size_t region = 0; region < by_region.size(); ++region) {
      const double weight = by_region[region];
      if (watch_.flagged()[region] || weight * weight < 1e-14 * watch_.margins()[region].variance) {
        continue;
      }
      for (std::size_t attribute = 0; attribute < effect.slopes.size(); ++attribute) {
        const std::vector<double>& slopes = effect.slopes[attribute];
        float* row = &covariances_[region * values() + attribute * sites_];
        for (std::size_t site = 0; site < slopes.size(); ++site) {
          row[site] = static_cast<float>(row[site] - weight * slopes[site]);
        }
      }
    }
  }

  /// One over the variance of a reading of each value, and 0 if no move reads it.
  std::span<const float> precisions(std::span<const Move* const> moves, Arena& arena) const {
    const RunningNormal& normal = watch_.normal();
    const std::span<float> all = arena.filled(values(), 0.0F);
    for (const Move* move : moves) {
      for (const Probe& probe : move->probes) {
        const double variance = normal.variances(probe.attribute)[index(probe.site)];
        const double noise = probe.noise.sd > 0 ? probe.noise.sd : normal.noise(probe);
        all[index(probe.attribute) * sites_ + index(probe.site)] =
            static_cast<float>(1 / std::max(std::max(variance, 0.0) + noise * noise, 1e-37));
      }
    }
    return all;
  }

  /// By site, the variance of the region's margin that readings there would explain.
  void explained(std::size_t region, std::span<const float> precisions,
                 std::span<float> out) const {
    const float* row = &covariances_[region * values()];
    for (std::size_t first = 0; first < precisions.size(); first += sites_) {
      for (std::size_t site = 0; site < out.size(); ++site) {
        const float covariance = row[first + site];
        out[site] =
            (first == 0 ? 0 : out[site]) + covariance * precisions[first + site] * covariance;
      }
    }
  }

  /// The chance that readings which explain this much would flag the region, as a normal deviate.
  [[nodiscard]] double deviate(std::size_t region, double explained) const {
    const auto [mean, variance] = watch_.margins()[region];
    return (mean - sureness_ * std::sqrt(std::max(variance - explained, 0.0))) /
           std::sqrt(explained);
  }

  /// By site. The likeliest regions come first, so that chances which cannot matter beside the
  /// best sum so far are never worked out.
  std::span<const double> expected_flags(std::span<const float> precisions, Arena& arena) const {
    std::vector<std::size_t> open;
    for (std::size_t region = 0; region < watch_.margins().size(); ++region) {
      if (!watch_.flagged()[region] && watch_.margins()[region].variance > 0) {
        open.push_back(region);
      }
    }
    std::ranges::stable_sort(open, std::greater(), [&](auto each) { return watch_.chance(each); });

    const std::span<double> sums = arena.filled(sites_, 0.0);
    const std::span<float> gains = arena.take<float>(sites_);
    double best = 0;
    for (const std::size_t region : open) {
      const double negligible = 1e-4 * best;
      if (watch_.chance(region) < negligible) {
        break;
      }
      const double least = crossing_of(chance_below, negligible, -38, 0, 9);
      const auto cutoff =
          static_cast<float>(crossing_of([&](double gain) { return deviate(region, gain); }, least,
                                         0, watch_.margins()[region].variance, 10));
      explained(region, precisions, gains);
      for_each_above(gains, cutoff, [&](std::size_t site) {
        sums[site] += chance_below(deviate(region, gains[site]));
        best = std::max(best, sums[site]);
      });
    }
    return sums;
  }

  template <class Visit>
  static void for_each_above(std::span<const float> numbers, float cutoff, Visit visit) {
    constexpr std::size_t block = 32;  // Most blocks have none, and counting is vectorised.
    for (std::size_t first = 0; first < numbers.size(); first += block) {
      int count = first + block > numbers.size() ? 1 : 0;
      for (std::size_t at = 0, end = count == 0 ? block : 0; at < end; ++at) {
        count += static_cast<int>(numbers[first + at] > cutoff);
      }
      for (std::size_t at = first; count > 0 && at < std::min(first + block, numbers.size());
           ++at) {
        if (numbers[at] > cutoff) {
          visit(at);
        }
      }
    }
  }

  RegionWatch watch_;
  std::size_t sites_;
  double sureness_;  ///< The confidence, as a normal deviate.
  /// Of each region's margin with each attribute at each site.
  std::vector<float> covariances_;
};

PlannerFactory make_area_search(const Options& options, const Problem& problem) {
  constexpr std::size_t most_covariances = 100'000'000;
  RegionWatch watch = watch_for(problem, options, false);
  if (watch.forms().empty()) {
    options.fail("kind",
                 "this planner needs a pattern that is a weighted sum, such as mean(x), with its "
                 "threshold in 'above'; for any other, use 'pattern-search'");
  }
  const Domain& domain = *problem.prior->domain();
  if (watch.forms().size() * domain.attributes.size() * domain.sites.size() > most_covariances) {
    options.fail("kind", fmt::format("regions times sites times attributes is over the limit of {}",
                                     most_covariances));
  }
  return [fresh = std::make_shared<const AreaSearch>(std::move(watch), *problem.prior)] {
    return std::make_unique<AreaSearch>(*fresh);
  };
}

}  // namespace

PlannerKind area_search_planner() {
  return {.name = "area-search",
          .help = "the move expected to flag the most regions, for patterns that are linear",
          .make = make_area_search};
}

}  // namespace sonde
