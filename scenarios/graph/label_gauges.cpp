#include "sonde/scenarios/graph/label_gauges.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

namespace sonde {
namespace {

using MeansBySite = std::vector<std::span<const double>>;  ///< One an attribute.

struct LabelTask {
  std::size_t sites = 0;
  std::size_t attributes = 0;
  bool has_target = false;
  std::vector<Site> unlabelled;
  std::vector<Reading> known;
};

/// The mean of each attribute at each site over a bank's worlds.
std::vector<std::vector<double>> bank_means(const Bank& bank, const LabelTask& task) {
  std::vector<std::vector<double>> means(task.attributes, std::vector<double>(task.sites));
  for (std::uint32_t attribute = 0; attribute < task.attributes; ++attribute) {
    for (std::uint32_t site = 0; site < task.sites; ++site) {
      const Reals values = bank.reals(Attribute{attribute}, Site{site});
      means[attribute][site] =
          std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
    }
  }
  return means;
}

class LabelGauge final : public Gauge {
 public:
  LabelGauge(std::shared_ptr<const LabelTask> task, const Bank& truth, Key key)
      : task_(std::move(task)), key_(key), read_(task_->sites) {
    const std::vector<std::vector<double>> values = bank_means(truth, *task_);
    const MeansBySite means(values.begin(), values.end());
    classify(means);
    true_classes_ = classes_;
    for (const Site site : task_->unlabelled) {
      true_classes_[index(site)] = -1;
    }
    std::ranges::transform(means, std::back_inserter(true_shares_),
                           [&](std::span<const double> each) { return share(each); });
    targets_ = static_cast<double>(std::ranges::count(true_classes_, 1));
    note(task_->known);
  }

  void measure(const Belief& belief, std::span<const Reading> readings,
               std::span<double> values) override {
    note(readings.subspan(noted_));
    noted_ = readings.size();
    if (const Gaussian* gaussian = belief.gaussian()) {
      MeansBySite means;
      for (std::uint32_t attribute = 0; attribute < task_->attributes; ++attribute) {
        means.push_back(gaussian->means(Attribute{attribute}));
      }
      grade(means, values);
    } else {
      const auto drawn = bank_means(*belief.draw(128, key_), *task_);
      grade({drawn.begin(), drawn.end()}, values);
    }
    if (task_->has_target) {
      constexpr double none = std::numeric_limits<double>::quiet_NaN();
      values[2] = hits_;
      values[3] = targets_ > 0 ? hits_ / targets_ : none;
      values[4] = sites_read_.empty() ? none : hits_ / static_cast<double>(sites_read_.size());
    }
  }

 private:
  [[nodiscard]] double labelled() const {
    return static_cast<double>(task_->sites - task_->unlabelled.size());
  }

  [[nodiscard]] double share(std::span<const double> means) const {
    double sum = std::reduce(means.begin(), means.end());
    for (const Site site : task_->unlabelled) {
      sum -= means[index(site)];
    }
    return sum / labelled();
  }

  /// The class with the greatest mean, and the first if they tie. A target is class 1, over a half.
  void classify(const MeansBySite& means) {
    constexpr double tie = 1e-9;
    const std::size_t sites = task_->sites;
    classes_.assign(sites, 0);
    greatest_.assign(sites, task_->has_target ? 0.5 : std::numeric_limits<double>::lowest());
    for (double number = task_->has_target ? 1 : 0; const std::span<const double> each : means) {
      for (std::size_t site = 0; site < sites; ++site) {
        classes_[site] = std::max(classes_[site], each[site] > greatest_[site] + tie ? number : 0);
        greatest_[site] = std::max(greatest_[site], each[site]);
      }
      ++number;
    }
  }

  void grade(const MeansBySite& means, std::span<double> values) {
    classify(means);
    for (const Site site : sites_read_) {
      classes_[index(site)] = true_classes_[index(site)];
    }
    std::size_t right = 0;
    for (std::size_t site = 0; site < classes_.size(); ++site) {
      right += classes_[site] == true_classes_[site] ? 1 : 0;
    }
    values[0] = static_cast<double>(right) / labelled();
    values[1] = 0;
    for (std::size_t attribute = 0; attribute < means.size(); ++attribute) {
      values[1] += std::abs(share(means[attribute]) - true_shares_[attribute]);
    }
    values[1] /= task_->has_target ? 1 : 2;
  }

  void note(std::span<const Reading> readings) {
    for (const auto& [probe, value] : readings) {
      if (value && !read_[index(probe.site)]) {
        read_[index(probe.site)] = true;
        sites_read_.push_back(probe.site);
        hits_ += true_classes_[index(probe.site)] == 1 ? 1 : 0;
      }
    }
  }

  std::shared_ptr<const LabelTask> task_;
  Key key_;
  // Classes are doubles, like the means, so that the loops over sites use vector instructions.
  std::vector<double> true_classes_;
  std::vector<double> classes_;
  std::vector<double> greatest_;
  std::vector<double> true_shares_;
  double targets_ = 0;
  double hits_ = 0;
  std::vector<bool> read_;
  std::vector<Site> sites_read_;
  std::size_t noted_ = 0;
};

}  // namespace

Gauges label_gauges(const Domain& domain, bool has_target, std::vector<Site> unlabelled,
                    std::vector<Reading> known) {
  const auto task = std::make_shared<const LabelTask>(
      LabelTask{domain.sites.size(), domain.attributes.size(), has_target, std::move(unlabelled),
                std::move(known)});
  Gauges gauges{.names = {"accuracy", "survey_error"},
                .make = [task](const Bank& truth,
                               Key key) { return std::make_unique<LabelGauge>(task, truth, key); },
                .shares = {"accuracy"}};
  if (has_target) {
    gauges.names.insert(gauges.names.end(), {"hits", "recall", "precision"});
    gauges.shares.insert(gauges.shares.end(), {"recall", "precision"});
  }
  return gauges;
}

}  // namespace sonde
