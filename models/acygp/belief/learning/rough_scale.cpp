#include "sonde/models/acygp/belief/learning/rough_scale.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <vector>

namespace sonde {
namespace {

using Eigen::ArrayXd;
using Eigen::Index;

/// One attribute's readings.
struct Sample {
  std::vector<Index> points;
  ArrayXd numbers;
};

Sample sample_of(const EvidenceTable& evidence, std::size_t attribute) {
  Sample sample{.numbers = ArrayXd(evidence.rows())};
  for (Index row = 0; row < evidence.rows(); ++row) {
    if (has_member(evidence.read(row), attribute)) {
      sample.numbers[std::ssize(sample.points)] = evidence.cell(row, attribute).value;
      sample.points.push_back(evidence.points()[row]);
    }
  }
  sample.numbers.conservativeResize(std::ssize(sample.points));
  return sample;
}

/// The mean and the spread of some numbers. If they are all the same, only their size hints at
/// their units.
RoughScale scale_of(const ArrayXd& numbers, std::optional<double> centre, double noise) {
  const double mean = centre.value_or(numbers.size() > 0 ? numbers.mean() : 0);
  const auto freedom = static_cast<double>(std::max<Index>(numbers.size() - (centre ? 0 : 1), 1));
  const double spread = std::sqrt((numbers - mean).square().sum() / freedom);
  if (spread > 1e-12 * std::abs(mean)) {
    return {mean, std::max(spread, noise)};
  }
  const double hint = std::max(std::abs(mean) / 2, 3 * noise);
  return {mean, hint > 0 ? hint : 1};
}

/// How many times as far the sites lie from the middle of some points as those points do.
double narrowness(const AcyGpSetting& setting, const std::vector<Index>& points) {
  constexpr double most = 100;
  double covered = 0;
  double inputs = 0;
  for (const auto& input : setting.inputs.colwise()) {
    const ArrayXd read = input(points);
    const auto sites = input.head(std::ssize(setting.domain->positions)).array();
    if (const double reach = (sites - read.mean()).square().mean(); reach > 0) {
      covered += std::min((read - read.mean()).square().mean() / reach, 1.0);
      ++inputs;
    }
  }
  return inputs > 0 ? std::min(std::sqrt(inputs / covered), most) : 1;
}

/// Close readings show all of a rough field's spread, but of a smooth one's only a share in
/// proportion to their extent. The scale lies between, in doubt of both, and more if they are few.
/// It leans to the smooth field, since too small a scale would overstate certainty.
RoughScale allowing_for_the_unread(RoughScale read, const AcyGpSetting& setting,
                                   const std::vector<Index>& points) {
  if (points.size() < 2) {
    return read;
  }
  const double most = std::log(narrowness(setting, points));
  const auto freedom = static_cast<double>(points.size() - 1);
  return {read.centre, read.spread * std::exp(0.75 * most),
          std::hypot(most / 2, 1 / std::sqrt(freedom))};
}

/// A field of the usual size then about fills the range, and its level may be anywhere in it.
/// Readings inside the range never put this scale out of date, and those far outside widen it.
RoughScale scale_within(const RoughRange& range, const ArrayXd& numbers) {
  const double centre = std::midpoint(range.low, range.high);
  const double stray = numbers.size() > 0 ? std::sqrt((numbers - centre).square().mean()) : 0;
  return {centre, std::max((range.high - range.low) / 8, stray / 2)};
}

RoughScale normal_scale(const LearningModel& model, std::size_t attribute, const Sample& sample) {
  const AcyGpSetting& setting = *model.setting;
  if (const std::optional<RoughRange> range = setting.rough_range(attribute)) {
    return scale_within(*range, sample.numbers);
  }
  // With parents, the mean is no guide to the values.
  const AttributeSpec& given = model.attribute(attribute);
  const bool centred = model.constraints.required()[attribute] == 0 || sample.points.empty();
  const RoughScale read = scale_of(sample.numbers, centred ? given.mean : std::nullopt,
                                   setting.domain->traits[attribute].noise.sd);
  return given.sd ? RoughScale{read.centre, std::hypot(*given.sd, given.scatter.value_or(0))}
                  : allowing_for_the_unread(read, setting, sample.points);
}

/// Of a positive or a count.
RoughScale scale_of_logs(const LearningModel& model, std::size_t attribute, const Sample& sample) {
  const AttributeSpec& given = model.attribute(attribute);
  const ArrayXd logs = sample.numbers.unaryExpr(
      [law = ValueLaw(given, 0)](double value) { return law.term(value, 0); });
  if (const std::optional<RoughRange> range = model.setting->rough_range(attribute)) {
    const double low = range->low > 0 ? range->low : range->high / 100;
    return scale_within({std::log(low), std::log(range->high)}, logs);
  }
  constexpr double usual_spread = 0.75;
  const double usual = given.mean.value_or(given.type == AttributeType::count ? 1 : 0);
  return {logs.size() > 0 ? logs.mean() : usual, usual_spread};
}

}  // namespace

RoughScale rough_scale(const LearningModel& model, const EvidenceTable& evidence,
                       std::size_t attribute) {
  const AttributeSpec& given = model.attribute(attribute);
  if (model.labelled(attribute)) {
    return {0, 0.5};
  }
  if (given.known) {
    return scale_of(model.setting->column(attribute).array(), std::nullopt, 0);
  }
  if (given.type == AttributeType::fraction) {
    return {given.whole / 2, given.whole / 4};
  }
  const Sample sample = sample_of(evidence, attribute);
  return model.normal(attribute) ? normal_scale(model, attribute, sample)
                                 : scale_of_logs(model, attribute, sample);
}

bool has_units(const LearningModel& model, const EvidenceTable& evidence, std::size_t attribute) {
  const AttributeSpec& given = model.attribute(attribute);
  if (model.labelled(attribute) || given.type == AttributeType::fraction ||
      model.setting->rough_range(attribute)) {
    return true;
  }
  const ArrayXd numbers = sample_of(evidence, attribute).numbers;
  const bool vary = numbers.size() > 0 && numbers.minCoeff() < numbers.maxCoeff();
  return (given.mean || numbers.size() > 0) && (!model.normal(attribute) || given.sd || vary);
}

}  // namespace sonde
