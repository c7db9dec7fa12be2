#pragma once

#include <cmath>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "support/acygp.h"

namespace sonde::testing {

inline constexpr Attribute temperature{0};

/// Sites s0, s1, ... scattered over a square, with the one real attribute `t`.
inline std::shared_ptr<Domain> scattered_sites(std::size_t count, double side = 10) {
  auto domain = std::make_shared<Domain>();
  domain->add_attribute("t", {.type = ValueType::real});
  RandomStream random(Key{.low = count});
  for (std::size_t site = 0; site < count; ++site) {
    domain->sites.add("s" + std::to_string(site));
    domain->positions.push_back({side * random.uniform(), side * random.uniform()});
  }
  return domain;
}

inline Probe thermometer(std::size_t site, double noise = 0) {
  return {temperature, static_cast<Site>(site), {.sd = noise}};
}

/// The textbook Gaussian process, with a full matrix, as a reference.
struct DenseGaussian {
  DenseGaussian(const Rbf& process, std::span<const Point> sites)
      : mean(sites.size(), process.mean) {
    for (const Point a : sites) {
      covariance.emplace_back();
      for (const Point b : sites) {
        const double distance = std::hypot(a.x - b.x, a.y - b.y) / process.length;
        covariance.back().push_back(std::pow(process.sd, 2) * std::exp(-distance * distance / 2));
      }
    }
  }

  void observe(const Probe& probe, double value) {
    const std::size_t at = index(probe.site);
    const std::vector<double> cross = covariance[at];
    const double variance = cross[at] + probe.noise.sd * probe.noise.sd;
    const double surprise = value - mean[at];
    for (std::size_t i = 0; i < mean.size(); ++i) {
      mean[i] += cross[i] / variance * surprise;
      for (std::size_t j = 0; j < mean.size(); ++j) {
        covariance[i][j] -= cross[i] * cross[j] / variance;
      }
    }
  }

  /// The same, whatever the probes show.
  [[nodiscard]] DenseGaussian after(std::span<const Probe> probes) const {
    DenseGaussian next = *this;
    for (const Probe& probe : probes) {
      next.observe(probe, next.mean[index(probe.site)]);
    }
    return next;
  }

  /// Of the average over the sites.
  [[nodiscard]] double variance_of_mean() const {
    double sum = 0;
    for (const std::vector<double>& row : covariance) {
      for (const double entry : row) {
        sum += entry;
      }
    }
    return sum / static_cast<double>(mean.size() * mean.size());
  }

  std::vector<double> mean;
  std::vector<std::vector<double>> covariance;
};

}  // namespace sonde::testing
