#include "sonde/scenarios/bandit/regret_gauge.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace sonde {
namespace {

class RegretGauge final : public Gauge {
 public:
  RegretGauge(const Bank& truth, std::size_t sites, bool aimed) : worths_(sites) {
    for (std::uint32_t site = 0; site < sites; ++site) {
      worths_[site] = truth.value({.site = Site{site}}, 0);
    }
    best_ =
        aimed ? std::sqrt(std::inner_product(worths_.begin(), worths_.end(), worths_.begin(), 0.0))
              : std::ranges::max(worths_);
  }

  void measure(const Belief& /*belief*/, std::span<const Reading> readings,
               std::span<double> values) override {
    for (; counted_ < readings.size(); ++counted_) {
      regret_ += best_ - worth_of(readings[counted_].probe);
    }
    values.front() = regret_;
  }

 private:
  [[nodiscard]] double worth_of(const Probe& probe) const {
    if (probe.sum == nullptr) {
      return worths_[index(probe.site)];
    }
    return std::transform_reduce(
        probe.sum->begin(), probe.sum->end(), 0.0, std::plus(),
        [&](const Term& term) { return term.weight * worths_[index(term.site)]; });
  }

  std::vector<double> worths_;
  double best_ = 0;
  double regret_ = 0;
  std::size_t counted_ = 0;
};

}  // namespace

Gauges regret_gauges(std::size_t sites, bool aimed) {
  return {.names = {"cumulative_regret"}, .make = [=](const Bank& truth, Key /*key*/) {
            return std::make_unique<RegretGauge>(truth, sites, aimed);
          }};
}

}  // namespace sonde
