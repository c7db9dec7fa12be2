#include "sonde/app/fit/table_fit.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <stdexcept>

#include "sonde/core/random.h"
#include "sonde/models/acygp/calibration.h"
#include "sonde/models/acygp/likelihood.h"

namespace sonde {
namespace {

using Eigen::Index;

constexpr double sds_for_90_percent = 1.6448536269514722;

/// Rows that only ask for a prediction teach nothing, and would slow the fit.
Observations rows_with_values(const ModelSpec& spec, const Observations& seen) {
  std::vector<Index> rows;
  for (Index row = 0; row < seen.rows(); ++row) {
    for (Index at = 0; const AttributeSpec& attribute : spec.attributes) {
      if (!std::isnan(seen.values(row, at++)) && !attribute.known) {
        rows.push_back(row);
        break;
      }
    }
  }
  return {seen.inputs(rows, Eigen::all), seen.values(rows, Eigen::all), seen.noise};
}

/// Some types can be predicted as certain: a label, a count of 0, or a fraction at either end. No
/// table shows that much, and an sd of 0 is the mark of a cell that was given.
void keep_some_doubt(const AttributeSpec& attribute, const Observations& seen, Index column,
                     Prediction& prediction) {
  const Eigen::ArrayX<bool> empty = seen.values.col(column).array().isNaN();
  const bool fraction = attribute.type == AttributeType::fraction;
  const double least_sd = (fraction ? attribute.whole / 10 : 1) /
                          static_cast<double>(std::max<Index>((!empty).count(), 10));
  for (Index row = 0; row < seen.rows(); ++row) {
    double& mean = prediction.means(row, column);
    if (!empty[row] || (fraction && std::min(mean, attribute.whole - mean) > least_sd)) {
      continue;
    }
    prediction.sds(row, column) = std::max(prediction.sds(row, column), least_sd);
    if (attribute.type == AttributeType::binary) {
      mean = std::clamp(mean, least_sd * least_sd, 1 - least_sd * least_sd);
    }
  }
}

/// Laws may come with the model that they were learned for. A saved model gives every sd.
bool sd_was_learned(const AttributeSpec& attribute) { return !attribute.known && !attribute.sd; }

/// The rows that have a value, in a random order.
std::vector<Index> dealt_rows(const Eigen::VectorXd& values, Key key) {
  RandomStream random(key);
  std::vector<Index> rows;
  for (Index row = 0; row < values.size(); ++row) {
    if (!std::isnan(values[row])) {
      rows.push_back(row);
      std::swap(rows.back(), rows[random.below(rows.size())]);
    }
  }
  return rows;
}

/// The prediction that needs no model.
double plain_guess(const Eigen::VectorXd& values, bool labelled) {
  const std::vector<double> present =
      present_values({values.data(), values.data() + values.size()});
  if (!labelled) {
    return std::reduce(present.begin(), present.end()) / static_cast<double>(present.size());
  }
  std::map<double, std::size_t> counts;
  for (const double value : present) {
    ++counts[value];
  }
  return std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })
      ->first;
}

/// One attribute's errors, summed over folds.
class HeldOutTally {
 public:
  HeldOutTally(const TableTask& task, std::size_t attribute, std::size_t folds, Key key)
      : column_(static_cast<Index>(attribute)),
        folds_(folds),
        labelled_(ValueLaw(task.model.spec.attributes[attribute], 1).labelled()),
        truth_(task.observations.values.col(column_)),
        rows_(dealt_rows(truth_, key)) {
    if (rows_.size() < std::max<std::size_t>(folds, 4)) {
      throw InputError({"--cv"}, fmt::format("{} has only {} values, too few for {} folds",
                                             in_quotes(task.model.spec.attributes[attribute].name),
                                             rows_.size(), folds));
    }
  }

  void hide(std::size_t fold, Observations& seen) const {
    for (std::size_t i = fold; i < rows_.size(); i += folds_) {
      seen.values(rows_[i], column_) = std::nan("");
    }
  }

  void add(std::size_t fold, const Observations& seen, const Prediction& prediction) {
    const double plain = plain_guess(seen.values.col(column_), labelled_);
    for (std::size_t i = fold; i < rows_.size(); i += folds_) {
      const double truth = truth_[rows_[i]];
      const double miss = std::abs(prediction.means(rows_[i], column_) - truth);
      losses_ += loss(miss);
      baseline_losses_ += loss(std::abs(plain - truth));
      misses_ += miss;
      held_ += miss <= sds_for_90_percent * prediction.sds(rows_[i], column_) ? 1 : 0;
    }
  }

  [[nodiscard]] HeldOutError result() const {
    const auto cells = static_cast<double>(rows_.size());
    HeldOutError result{.attribute = static_cast<std::size_t>(column_),
                        .cells = rows_.size(),
                        .error = losses_ / cells,
                        .baseline = baseline_losses_ / cells};
    if (!labelled_) {
      result.error = std::sqrt(result.error);
      result.baseline = std::sqrt(result.baseline);
      result.absolute_error = misses_ / cells;
      result.coverage = held_ / cells;
    }
    return result;
  }

 private:
  [[nodiscard]] double loss(double miss) const {
    return labelled_ ? static_cast<double>(miss >= 0.5) : miss * miss;
  }

  Index column_;
  std::size_t folds_;
  bool labelled_;
  Eigen::VectorXd truth_;
  std::vector<Index> rows_;
  double losses_ = 0;
  double baseline_losses_ = 0;
  double misses_ = 0;
  double held_ = 0;
};

}  // namespace

TableFit fit_table(const TableTask& task, const Observations& seen, const FitOptions& options) {
  const auto& [spec, laws] = task.model;
  TableFit result{.fit = laws ? Fit{.laws = *laws}
                              : fit_acygp(spec, rows_with_values(spec, seen), options)};
  result.prediction = predict(spec, result.fit.laws, seen, options);
  if (!laws || std::ranges::any_of(spec.attributes, sd_was_learned)) {
    allow_for_overfit(spec, seen, options, result.prediction);
  }
  if (!result.prediction.means.allFinite() || !result.prediction.sds.allFinite()) {
    throw std::runtime_error("the model predicts values that are not finite");
  }
  for (Index at = 0; const AttributeColumn& column : task.columns) {
    const AttributeSpec& attribute = spec.attributes[static_cast<std::size_t>(at)];
    if (attribute.type == AttributeType::normal) {
      auto means = result.prediction.means.col(at);
      means = means.cwiseMax(column.bounds.least).cwiseMin(column.bounds.most);
    } else if (attribute.type != AttributeType::positive) {
      keep_some_doubt(attribute, seen, at, result.prediction);
    }
    ++at;
  }
  return result;
}

std::vector<HeldOutError> cross_validate(const TableTask& task, std::size_t folds,
                                         const FitOptions& options, ProgressNotes& notes) {
  std::vector<HeldOutTally> tallies;
  for (std::size_t i = 0; i < task.columns.size(); ++i) {
    if (!task.model.spec.attributes[i].known) {
      tallies.emplace_back(task, i, folds, Key{.low = options.seed}.child(i));
    }
  }
  for (std::size_t fold = 0; fold < folds; ++fold) {
    notes.begin(fmt::format("fold {} of {}", fold + 1, folds));
    Observations seen = task.observations;
    for (const HeldOutTally& tally : tallies) {
      tally.hide(fold, seen);
    }
    const Prediction prediction = fit_table(task, seen, options).prediction;
    for (HeldOutTally& tally : tallies) {
      tally.add(fold, seen, prediction);
    }
  }
  std::vector<HeldOutError> errors(tallies.size());
  std::ranges::transform(tallies, errors.begin(), &HeldOutTally::result);
  return errors;
}

}  // namespace sonde
