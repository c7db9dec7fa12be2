#include "sonde/live/odd_readings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "sonde/core/error.h"
#include "sonde/sim/world/source_search.h"

namespace sonde {
namespace {

constexpr double sds_to_be_odd = 8;
constexpr double no_limit = std::numeric_limits<double>::infinity();

/// Of every world if they can be listed, and in order.
std::vector<float> values_in_worlds(const Probe& probe, const Belief& prior) {
  const Enumeration* all = prior.enumeration();
  const std::shared_ptr<const Bank> bank = all != nullptr ? all->bank : prior.draw(256, Key{});
  const Reals reals = bank->reals(probe.attribute, probe.site);
  std::vector<float> values(reals.begin(), reals.end());
  std::ranges::sort(values);
  return values;
}

/// How far past their middle some values, in order, make a reading credible: upward, or else
/// downward. A learned law has wild tails, so draws are judged by a decile, which is 1.28 sds out
/// if they are normal, unless that leaves out one in fifty. Listed worlds all count.
double credible_reach(std::vector<float> values, bool upward, bool listed) {
  if (!upward) {
    std::ranges::reverse(values);
  }
  const auto reach = [&](double share) {
    const auto at = static_cast<std::size_t>(share * static_cast<double>(values.size() - 1));
    return std::abs(double{values[at]} - values[values.size() / 2]);
  };
  return listed ? 3 * reach(1) : std::max(sds_to_be_odd / 1.28 * reach(0.9), 2 * reach(0.98));
}

/// What is never negative is normal, if at all, in its logarithm.
std::pair<double, double> credible_values(const Probe& probe, const Belief& prior) {
  const AttributeTraits& traits = prior.domain()->traits[index(probe.attribute)];
  std::vector<float> values = values_in_worlds(probe, prior);
  const bool listed = prior.enumeration() != nullptr;
  const double middle = values[values.size() / 2];
  if (!traits.never_negative) {
    return {middle - credible_reach(values, false, listed),
            middle + credible_reach(values, true, listed)};
  }
  const float shift = traits.whole ? 1 : 0;
  if (middle + shift <= 0) {
    return {0, no_limit};
  }
  for (float& value : values) {
    value = std::log(value + shift);
  }
  return {
      0, (middle + shift) * std::exp(credible_reach(values, true, listed)) + shift * sds_to_be_odd};
}

}  // namespace

void OddReadings::note(const Reading& reading, const Belief& prior) {
  const AttributeTraits& traits = prior.domain()->traits[index(reading.probe.attribute)];
  if (!reading.value || traits.type != ValueType::real || !traits.labels.empty()) {
    return;
  }
  if (const Gaussian* normal = prior.gaussian()) {
    note_normal(reading, *reading.value, *normal);
  } else if (dynamic_cast<const SourceSearch*>(&prior) == nullptr) {  // Draws miss a rare source.
    note_drawn(reading, *reading.value, prior);
  }
}

void OddReadings::note_normal(const Reading& reading, double value, const Gaussian& normal) {
  const Probe& probe = reading.probe;
  const double off = std::abs(value - normal.means(probe.attribute)[index(probe.site)]);
  double& sd = sds_[probe.attribute];
  if (off <= sds_to_be_odd * sd) {
    return;
  }
  double variance = 0;
  normal.covariances_at(probe.attribute, probe.site, {&probe.site, 1}, {&variance, 1});
  sd = std::hypot(std::sqrt(std::max(variance, 0.0)), probe.noise.sd,
                  normal.resolution(probe.attribute));
  if (off > sds_to_be_odd * sd) {
    ++count_;
    oddest_ = off / sd > oddest_sds_ ? reading : oddest_;
    oddest_sds_ = std::max(oddest_sds_, off / sd);
  }
}

void OddReadings::note_drawn(const Reading& reading, double value, const Belief& prior) {
  const Probe& probe = reading.probe;
  // Worlds hold floats, so even an exact reading may be off in its last digits.
  const double slack = sds_to_be_odd * probe.noise.sd + 1e-6 * std::abs(value);
  auto& range = ranges_.try_emplace(probe.attribute, no_limit, -no_limit).first->second;
  const auto outside = [&] { return value < range.first - slack || value > range.second + slack; };
  if (count_ > 0 || !outside()) {
    return;
  }
  range = credible_values(probe, prior);
  if (outside()) {
    count_ = 1;
    oddest_ = reading;
  }
}

std::optional<std::string> OddReadings::warning(const Domain& domain) const {
  if (count_ == 0) {
    return std::nullopt;
  }
  return fmt::format(
      "The reading of {} at {} is {}, which is {}{}. The advice takes it as true. Check its units, "
      "and leave a missed reading empty.",
      in_quotes(domain.attributes[index(oddest_.probe.attribute)]),
      in_quotes(domain.sites[index(oddest_.probe.site)]), oddest_.value.value_or(0),
      oddest_sds_ > 0 ? fmt::format("{:.0f} standard deviations from the model's mean", oddest_sds_)
                      : "far outside what the model expects there",
      count_ > 1 ? fmt::format("; {} readings are over {}", count_, sds_to_be_odd) : "");
}

}  // namespace sonde
