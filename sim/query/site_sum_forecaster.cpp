#include "sonde/sim/query/site_sum_forecaster.h"

#include <optional>
#include <utility>
#include <vector>

#include "sonde/core/hash_map.h"
#include "sonde/sim/query/gaussian/moments.h"
#include "sonde/sim/query/gaussian/normal_terms.h"

namespace sonde {
namespace {

class SiteSumForecaster final : public Forecaster {
 public:
  SiteSumForecaster(Footing footing, std::unique_ptr<Forecaster> general)
      : footing_(std::move(footing)),
        general_(std::move(general)),
        counted_(footing_.belief->domain()->sites.size()) {
    if (has_normal_terms(footing_.query, *footing_.belief)) {
      normal_.emplace(footing_.belief, footing_.query, footing_.sampling.worlds);
    }
  }

  double mean(std::span<const Reading> seen, std::span<const Probe> planned,
              Arena& arena) override {
    if (!seen.empty() && !normal_) {
      return general_->mean(seen, planned, arena);
    }
    std::uint64_t key = 0;
    for (const Reading& reading : seen) {
      key += hash(reading.probe, *reading.value);
    }
    ++routes_;
    for (const Site site : footing_.visited) {
      counted_[index(site)] = routes_;
    }
    for (const Reading& reading : seen) {
      counted_[index(reading.probe.site)] = routes_;
    }
    const double so_far = kept(key, [&] { return score_so_far(seen, key, arena); });
    double gain = 0;
    for (const Probe& probe : planned) {
      if (std::exchange(counted_[index(probe.site)], routes_) != routes_) {
        gain += kept(key + scramble(~index(probe.site)), [&] {
          return normal_ ? normal_term(probe.site, seen, key, arena)
                         : general_->mean({}, {&probe, 1}, arena) - so_far;
        });
      }
    }
    return so_far + gain;
  }

  std::span<Outcome> outcomes(std::span<const Reading> seen, std::span<const Probe> planned,
                              Arena& arena) override {
    return normal_ && planned.empty() ? arena.filled(1, Outcome{1, mean(seen, {}, arena)})
                                      : general_->outcomes(seen, planned, arena);
  }

  std::span<Outcome> outcomes_on(Window window, std::span<const Probe> planned,
                                 Arena& arena) override {
    return general_->outcomes_on(window, planned, arena);
  }

  std::span<const Showing> showings(std::span<const Reading> seen, const Probe& probe,
                                    Arena& arena) override {
    return general_->showings(seen, probe, arena);
  }

  [[nodiscard]] bool lists_outcomes(std::span<const Probe> planned) const override {
    return general_->lists_outcomes(planned);
  }
  [[nodiscard]] bool sums_exactly(std::span<const Probe> planned) const override {
    return normal_ || general_->sums_exactly(planned);
  }

  HeldWorlds* held() override { return general_->held(); }

 private:
  template <class WorkOut>
  double kept(std::uint64_t key, WorkOut work_out) {
    constexpr std::size_t most_kept = std::size_t{1} << 20;
    if (const double* known = values_.find(key)) {
      return *known;
    }
    const double value = work_out();
    if (values_.size() < most_kept) {
      values_[key] = value;
    }
    return value;
  }

  double score_so_far(std::span<const Reading> seen, std::uint64_t key, Arena& arena) {
    if (!normal_) {
      return general_->mean({}, {}, arena);
    }
    double sum = normal_->constant();
    for (const Site site : footing_.visited_after(seen, {}, arena)) {
      sum += normal_term(site, seen, key, arena);
    }
    return sum;
  }

  /// `key` names the readings `seen`.
  double normal_term(Site site, std::span<const Reading> seen, std::uint64_t key, Arena& arena) {
    if (seen.empty()) {
      return normal_->expected_term(site, arena);
    }
    if (!moments_) {
      moments_.emplace(footing_.belief);
    }
    if (std::exchange(law_key_, key) != key) {
      law_ = moments_->law(seen, {});
    }
    Eigen::VectorXd slopes(law_.size());
    for (Eigen::Index at = 0; at < law_.size(); ++at) {
      const Probe& probe = law_.probes[at];
      slopes[at] = moments_->covariances(probe.attribute,
                                         probe.site)[moments_->entry(normal_->attribute(), site)];
    }
    law_.root.triangularView<Eigen::Lower>().solveInPlace(slopes);
    return normal_->expected_term(site, arena, slopes.dot(law_.seen), slopes.squaredNorm());
  }

  Footing footing_;
  std::unique_ptr<Forecaster> general_;
  std::optional<NormalTerms> normal_;
  HashMap<double> values_;  ///< By the readings seen: the score so far, and each site's term.
  std::uint64_t routes_ = 0;
  std::vector<std::uint64_t> counted_;  ///< By site: the last route whose sum has it.

  std::optional<Moments> moments_;
  ReadingLaw law_;  ///< Of the last readings seen.
  std::uint64_t law_key_ = 0;
};

}  // namespace

std::unique_ptr<Forecaster> make_site_sum_forecaster(Footing footing,
                                                     std::unique_ptr<Forecaster> general) {
  return std::make_unique<SiteSumForecaster>(std::move(footing), std::move(general));
}

}  // namespace sonde
