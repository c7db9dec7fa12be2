#include "sonde/live/odd_readings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sonde/core/error.h"

namespace sonde {
namespace {

constexpr double sds_to_be_odd = 8;

}  // namespace

void OddReadings::note(const Reading& reading, const Belief& prior) {
  const Probe& probe = reading.probe;
  const Gaussian* normal = prior.gaussian();
  if (!reading.value || normal == nullptr ||
      prior.domain()->traits[index(probe.attribute)].type != ValueType::real) {
    return;
  }
  const double off = std::abs(*reading.value - normal->means(probe.attribute)[index(probe.site)]);
  double& sd = sds_[probe.attribute];
  if (off <= sds_to_be_odd * sd) {
    return;
  }
  double variance = 0;
  normal->covariances_at(probe.attribute, probe.site, {&probe.site, 1}, {&variance, 1});
  sd = std::hypot(std::sqrt(std::max(variance, 0.0)), probe.noise.sd,
                  normal->resolution(probe.attribute));
  if (off > sds_to_be_odd * sd) {
    ++count_;
    oddest_ = off / sd > oddest_sds_ ? reading : oddest_;
    oddest_sds_ = std::max(oddest_sds_, off / sd);
  }
}

std::optional<std::string> OddReadings::warning(const Domain& domain) const {
  if (count_ == 0) {
    return std::nullopt;
  }
  return fmt::format(
      "The reading of {} at {} is {}, which is {:.0f} standard deviations from the model's mean{}. "
      "The advice takes it as true. Check its units, and leave a missed reading empty.",
      in_quotes(domain.attributes[index(oddest_.probe.attribute)]),
      in_quotes(domain.sites[index(oddest_.probe.site)]), oddest_.value.value_or(0), oddest_sds_,
      count_ > 1 ? fmt::format("; {} readings are over {}", count_, sds_to_be_odd) : "");
}

}  // namespace sonde
