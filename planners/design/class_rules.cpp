#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "sonde/planners/design/design_rule.h"
#include "sonde/planners/design/rules.h"

namespace sonde {
namespace {

/// The score of each class at each site. A lone attribute stands for two classes, 1 and 0.
class ClassScoreTable {
 public:
  explicit ClassScoreTable(const RuleSetting& setting)
      : attributes_(setting.attributes.begin(), setting.attributes.end()),
        classes_(std::max<std::size_t>(attributes_.size(), 2)) {
    for (const Attribute attribute : attributes_) {
      if (std::ranges::any_of(setting.prior.gaussian()->means(attribute),
                              [](double mean) { return std::abs(mean - 0.5) > 1; })) {
        setting.need("attributes that are 1 in a class and 0 outside it, as a graph's labels are");
      }
    }
  }

  void take(const TrackedField& field) {
    scores_.resize(field.size() * classes_);
    for (std::size_t at = 0; at < attributes_.size(); ++at) {
      const std::span<const double> means = field.gaussian().means(attributes_[at]);
      for (std::size_t site = 0; site < field.size(); ++site) {
        scores_[site * classes_ + at] = means[site];
      }
    }
    leads_.resize(field.size());
    for (std::size_t site = 0; site < field.size(); ++site) {
      if (attributes_.size() == 1) {
        scores_[2 * site + 1] = 1 - scores_[2 * site];
      }
      double first = -std::numeric_limits<double>::infinity();
      double second = first;
      for (const double score : at(site)) {
        second = std::max(second, std::min(first, score));
        first = std::max(first, score);
      }
      leads_[site] = first - second;
    }
  }

  [[nodiscard]] std::span<const double> at(std::size_t site) const {
    return std::span(scores_).subspan(site * classes_, classes_);
  }

  /// Of the best class over the next.
  [[nodiscard]] double lead(std::size_t site) const { return leads_[site]; }

 private:
  std::vector<Attribute> attributes_;
  std::size_t classes_;
  std::vector<double> scores_;
  std::vector<double> leads_;
};

class UncertaintyRule final : public CopiedRule<UncertaintyRule> {
 public:
  explicit UncertaintyRule(const RuleSetting& setting) : table_(setting) {}

  void prepare(const TrackedField& field) override { table_.take(field); }

  double score(const TrackedField& /*field*/, std::span<const SiteReading> readings) override {
    double total = 1;  // So that scores which are 0 but for rounding tie.
    for (const SiteReading& reading : readings) {
      total += 1 - table_.lead(reading.site);
    }
    return total;
  }

 private:
  ClassScoreTable table_;
};

/// The expected rise in the sum over sites of the best class's score.
class ExpectedErrorRule final : public CopiedRule<ExpectedErrorRule> {
 public:
  explicit ExpectedErrorRule(const RuleSetting& setting) : table_(setting) {}

  void start(const TrackedField& field) override { columns_.clear(field.size()); }

  void follow(const TrackedField& /*field*/, std::span<const Downdate> downdates) override {
    columns_.take(downdates);
  }

  void prepare(const TrackedField& field) override { table_.take(field); }

  double score(const TrackedField& field, std::span<const SiteReading> readings) override {
    double total = 1;  // So that scores which are 0 but for rounding tie.
    for (const SiteReading& reading : readings) {
      total += rise(field, reading);
    }
    return total;
  }

 private:
  double rise(const TrackedField& field, const SiteReading& reading) {
    const std::span<const double> here = table_.at(reading.site);
    take_chances(here);
    const std::span<const double> column = columns_.column(field, reading.site);
    const double scale = 1 / (field.variance(reading.site) + reading.noise);
    // No label moves a site's lead by more than its covariance times this, and a site whose best
    // class stays the same adds nothing on average.
    const auto [least, most] = std::ranges::minmax(chances_);
    const double reach = scale * (1 + most - least);
    swayed_.resize(column.size());
    std::size_t count = 0;
    for (std::uint32_t site = 0; site < column.size(); ++site) {
      swayed_[count] = site;
      count += std::abs(column[site]) * reach > table_.lead(site) ? 1 : 0;
    }
    double total = 0;
    for (const std::uint32_t site : std::span(swayed_).first(count)) {
      total += rise_at(table_.at(site), column[site] * scale);
    }
    return total;
  }

  /// A ridge or a smooth kernel gives scores that are not quite chances.
  void take_chances(std::span<const double> scores) {
    chances_.resize(scores.size());
    std::ranges::transform(scores, chances_.begin(),
                           [](double score) { return std::max(score, 1e-300); });
    const double total = std::reduce(chances_.begin(), chances_.end());
    for (double& chance : chances_) {
      chance /= total;
    }
  }

  /// Label k adds weight * ([m = k] - chance of m) to the score of each class m.
  [[nodiscard]] double rise_at(std::span<const double> scores, double weight) const {
    double now = -std::numeric_limits<double>::infinity();
    double first = now;
    double second = now;
    for (std::size_t at = 0; at < scores.size(); ++at) {
      const double unseen = scores[at] - weight * chances_[at];
      second = std::max(second, std::min(first, unseen));
      first = std::max(first, unseen);
      now = std::max(now, scores[at]);
    }
    double then = 0;
    for (std::size_t at = 0; at < scores.size(); ++at) {
      const double unseen = scores[at] - weight * chances_[at];
      const double rival = weight < 0 && unseen >= first ? second : first;
      then += chances_[at] * std::max(rival, unseen + weight);
    }
    return then - now;
  }

  ClassScoreTable table_;
  ColumnCache columns_;
  std::vector<double> chances_;
  std::vector<std::uint32_t> swayed_;
};

}  // namespace

PlannerKind uncertainty_planner() {
  return rule_planner({.name = "uncertainty",
                       .help = "the site whose two likeliest classes are closest",
                       .make = [](const RuleSetting& setting) {
                         return std::make_unique<UncertaintyRule>(setting);
                       }});
}

PlannerKind expected_error_planner() {
  return rule_planner({.name = "expected-error",
                       .help = "the site whose label is expected to set the most classes right",
                       .make = [](const RuleSetting& setting) {
                         setting.need_at_most(most_sites_for_all_columns);
                         return std::make_unique<ExpectedErrorRule>(setting);
                       }});
}

}  // namespace sonde
