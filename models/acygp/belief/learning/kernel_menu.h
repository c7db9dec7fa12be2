#pragma once

#include <Eigen/Core>
#include <memory>
#include <vector>

#include "sonde/models/acygp/belief/learning/lazy_list.h"
#include "sonde/models/acygp/belief/setting.h"

namespace sonde {

/// The kernels that an attribute may have, all equally likely at first. There are few enough that
/// each is factorised once, for all worlds and missions. Their first open number rises through the
/// list, and any others are spread evenly against it. Threads may share a menu.
class KernelMenu {
 public:
  /// Each point has this much variance of its own, which keeps correlations invertible.
  static constexpr double jitter = 1e-6;

  /// As KernelFactors. Variance that is left out belongs to each point alone.
  struct Factors {
    Eigen::MatrixXf loadings;
    Eigen::VectorXf left_out;
  };

  KernelMenu(std::shared_ptr<const AcyGpSetting> setting, std::size_t attribute);

  [[nodiscard]] std::size_t size() const { return kernels_.size(); }
  [[nodiscard]] const Kernel& operator[](std::size_t choice) const { return kernels_[choice]; }
  [[nodiscard]] const Factors& factors(std::size_t choice) const;

  [[nodiscard]] bool same_as(const KernelMenu& other) const;

 private:
  std::shared_ptr<const AcyGpSetting> setting_;
  std::vector<Kernel> kernels_;
  double tolerance_;
  LazyList<Factors> factors_;
};

}  // namespace sonde
