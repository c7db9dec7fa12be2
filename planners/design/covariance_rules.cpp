#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "sonde/planners/design/design_rule.h"
#include "sonde/planners/design/rules.h"

namespace sonde {
namespace {

double factor_total(const Downdate& change) {
  return std::reduce(change.factor.begin(), change.factor.end());
}

double factor_product(std::span<const double> a, std::span<const double> b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0);
}

template <class Gain>
double total_over_downdates(const TrackedField& field, std::span<const SiteReading> readings,
                            Gain gain) {
  double total = 0;
  for (const Downdate& change : field.downdates(readings)) {
    total += gain(change);
  }
  return total;
}

/// The covariance of each site with the sum of all.
class RowSums {
 public:
  void start(const TrackedField& field) { sums_ = field.times(std::vector(field.size(), 1.0)); }

  void follow(std::span<const Downdate> downdates) {
    for (const Downdate& change : downdates) {
      subtract_multiple(sums_, factor_total(change), change.factor);
    }
  }

  double operator[](std::size_t site) const { return sums_[site]; }

 private:
  std::vector<double> sums_;
};

/// The fall in the variance of the sum of all sites.
class SigmaOptimal final : public CopiedRule<SigmaOptimal> {
 public:
  void start(const TrackedField& field) override { sums_.start(field); }

  void follow(const TrackedField& /*field*/, std::span<const Downdate> downdates) override {
    sums_.follow(downdates);
  }

  double score(const TrackedField& field, std::span<const SiteReading> readings) override {
    if (const auto [site, noise] = readings[0]; readings.size() == 1) {
      return sums_[site] * sums_[site] / (field.variance(site) + noise);
    }
    return total_over_downdates(
        field, readings, [](const Downdate& change) { return std::pow(factor_total(change), 2); });
  }

 private:
  RowSums sums_;
};

/// The fall in the sum of the variances.
class VOptimal final : public CopiedRule<VOptimal> {
 public:
  void start(const TrackedField& field) override {
    squares_.assign(field.size(), 0);
    for (std::size_t site = 0; site < field.size(); ++site) {
      if (!field.unbounded(site)) {
        const std::vector<double> column = field.column(site);
        squares_[site] = factor_product(column, column);
      }
    }
  }

  // The old covariance is C + UU', so the diagonal of its square has that of (2CU + UU'U)U' more.
  void follow(const TrackedField& field, std::span<const Downdate> downdates) override {
    for (const Downdate& change : downdates) {
      std::vector<double> half = field.times(change.factor);
      for (const Downdate& other : downdates) {
        subtract_multiple(half, -factor_product(other.factor, change.factor) / 2, other.factor);
      }
      for (std::size_t site = 0; site < field.size(); ++site) {
        squares_[site] -= 2 * half[site] * change.factor[site];
      }
    }
  }

  double score(const TrackedField& field, std::span<const SiteReading> readings) override {
    if (const auto [site, noise] = readings[0]; readings.size() == 1) {
      return squares_[site] / (field.variance(site) + noise);
    }
    return total_over_downdates(field, readings, [](const Downdate& change) {
      return factor_product(change.factor, change.factor);
    });
  }

 private:
  std::vector<double> squares_;  ///< The sum of the squares of each column.
};

/// The fall in entropy, which for one site grows with its variance.
class DOptimal final : public CopiedRule<DOptimal> {
 public:
  double score(const TrackedField& field, std::span<const SiteReading> readings) override {
    if (readings.size() == 1) {
      return gain(field.variance(readings[0].site), readings[0]);
    }
    return total_over_downdates(field, readings, [](const Downdate& change) {
      return gain(change.variance, change.reading);
    });
  }

 private:
  static double gain(double variance, const SiteReading& reading) {
    constexpr double least_noise = 1e-12;  // Keeps the gain of an exact reading finite.
    return std::log(1 + variance / (reading.noise > 0 ? reading.noise : least_noise));
  }
};

/// A site's mean, and a bonus for what its reading would teach.
template <class Rule>
class OptimisticRule : public CopiedRule<Rule> {
 public:
  explicit OptimisticRule(double alpha) : alpha_(alpha) {}

  void prepare(const TrackedField& field) final {
    means_ = field.gaussian().means(field.attribute());
  }

  double score(const TrackedField& field, std::span<const SiteReading> readings) final {
    double total = 0;
    for (const SiteReading& reading : readings) {
      total += means_[reading.site] + alpha_ * static_cast<Rule&>(*this).bonus(field, reading);
    }
    return total;
  }

 private:
  double alpha_;
  std::span<const double> means_;
};

class UpperBoundRule final : public OptimisticRule<UpperBoundRule> {
 public:
  using OptimisticRule::OptimisticRule;

  static double bonus(const TrackedField& field, const SiteReading& reading) {
    return std::sqrt(field.variance(reading.site));
  }
};

class SoptRule final : public OptimisticRule<SoptRule> {
 public:
  explicit SoptRule(const Options& options)
      : OptimisticRule(options.number("alpha")),
        cap_(options.has("cap") ? std::optional(options.number("cap")) : std::nullopt) {}

  void start(const TrackedField& field) override { sums_.start(field); }

  void follow(const TrackedField& /*field*/, std::span<const Downdate> downdates) override {
    sums_.follow(downdates);
  }

  [[nodiscard]] double bonus(const TrackedField& field, const SiteReading& reading) const {
    const double variance = field.variance(reading.site);
    return cap_ ? std::min(*cap_ * variance, sums_[reading.site]) / std::sqrt(variance)
                : sums_[reading.site] / std::sqrt(variance + reading.noise);
  }

 private:
  std::optional<double> cap_;
  RowSums sums_;
};

class TopSoptRule final : public OptimisticRule<TopSoptRule> {
 public:
  explicit TopSoptRule(const Options& options)
      : OptimisticRule(options.number("alpha")), top_(options.integer("top")) {}

  void start(const TrackedField& field) override { columns_.clear(field.size()); }

  void follow(const TrackedField& /*field*/, std::span<const Downdate> downdates) override {
    columns_.take(downdates);
  }

  [[nodiscard]] double bonus(const TrackedField& field, const SiteReading& reading) {
    const std::span<const double> column = columns_.column(field, reading.site);
    ranked_.assign(column.begin(), column.end());
    const auto end = ranked_.begin() + std::min(top_, std::ssize(ranked_));
    std::ranges::nth_element(ranked_, end, std::greater{});
    return std::reduce(ranked_.begin(), end) / std::sqrt(field.variance(reading.site));
  }

 private:
  std::ptrdiff_t top_;
  ColumnCache columns_;
  std::vector<double> ranked_;
};

std::unique_ptr<DesignRule> make_ucb_rule(const RuleSetting& setting) {
  // A graph's field has standard deviations far above the range of its labels.
  const double usual = setting.prior.domain()->edges ? 0.01 : 1;
  return std::make_unique<UpperBoundRule>(
      setting.options.has("alpha") ? setting.options.number("alpha") : usual);
}

std::unique_ptr<DesignRule> make_sopt_rule(const RuleSetting& setting) {
  if (!setting.options.has("top")) {
    return std::make_unique<SoptRule>(setting.options);
  }
  if (setting.options.has("cap")) {
    setting.options.fail("top", "give `cap` or `top`, not both");
  }
  setting.need_at_most(most_sites_for_all_columns);
  return std::make_unique<TopSoptRule>(setting.options);
}

}  // namespace

PlannerKind sigma_optimal_planner() {
  return rule_planner(
      {.name = "sigma-optimal",
       .help = "the move that most lowers the variance of the sum over all sites",
       .make = [](const RuleSetting&) { return std::make_unique<SigmaOptimal>(); }});
}

PlannerKind v_optimal_planner() {
  return rule_planner({.name = "v-optimal",
                       .help = "the move that most lowers the sum of the sites' variances",
                       .make = [](const RuleSetting& setting) {
                         setting.need_at_most(most_sites_for_all_columns);
                         return std::make_unique<VOptimal>();
                       }});
}

PlannerKind d_optimal_planner() {
  return rule_planner({.name = "d-optimal",
                       .help = "the move that most lowers entropy: the site of largest variance",
                       .make = [](const RuleSetting&) { return std::make_unique<DOptimal>(); }});
}

PlannerKind ucb_planner() {
  return rule_planner(
      {.name = "ucb",
       .help = "the highest mean plus `alpha` standard deviations",
       .options =
           {{.name = "alpha",
             .type = OptionType::number,
             .help =
                 "how many standard deviations to add to the mean; left out, 1, or 0.01 on a graph",
             .least = 0}},
       .make = make_ucb_rule});
}

PlannerKind sopt_planner() {
  return rule_planner({.name = "sopt",
                       .help = "the highest mean plus `alpha` times the score of sigma-optimality",
                       .options = {{.name = "alpha",
                                    .type = OptionType::number,
                                    .help = "the weight of the bonus; 0 takes the highest mean",
                                    .fallback = 0.01,
                                    .least = 0},
                                   {.name = "cap",
                                    .type = OptionType::number,
                                    .help = "the most standard deviations that the bonus may be",
                                    .above = 0},
                                   {.name = "top",
                                    .type = OptionType::integer,
                                    .help = "sum only so many of a site's largest covariances",
                                    .least = 1}},
                       .make = make_sopt_rule});
}

}  // namespace sonde
