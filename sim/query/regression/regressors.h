#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "sonde/core/hash_map.h"
#include "sonde/sim/query/forecaster.h"
#include "sonde/sim/query/regression/correlations.h"
#include "sonde/sim/query/regression/scored_column.h"
#include "sonde/sim/query/sampled_readings.h"

namespace sonde {

/// What a linear regression on readings says of a target with mean 0 and variance 1. The shares of
/// that variance leave out what as many unrelated readings would explain by chance.
struct Explained {
  double mean = 0;  ///< Given the seen readings.
  double by_seen = 0;
  double by_all = 0;
};

/// The regressors of some readings, the seen ones first. They are root * innovations, which are
/// uncorrelated and have variance 1.
struct Design {
  std::vector<const ScoredColumn*> readings;
  std::vector<Regressor> columns;
  Eigen::MatrixXf root;  ///< Lower triangular.
  Eigen::VectorXd seen;  ///< The innovations of the seen ones.

  [[nodiscard]] Eigen::Index size() const { return std::ssize(columns); }

  /// The covariance of each innovation with a column.
  [[nodiscard]] Eigen::VectorXd loadings(const Regressor& target) const;

  [[nodiscard]] Explained explain(Reals target) const;
};

/// What probes show in each world of a bank, ready for regression. All routes meet the same errors.
class Regressors {
 public:
  /// The bank, of two worlds or more, and its domain must outlive this.
  Regressors(const Bank& bank, const Domain& domain, Key key);

  [[nodiscard]] const Eigen::VectorXd& slices() const { return slices_; }

  /// It has the curve of each reading that clearly bears on `target`, which has mean 0 and
  /// variance 1. Readings that would make more regressors than half the worlds are left out.
  [[nodiscard]] Design design(std::span<const Reading> seen, std::span<const Probe> planned,
                              Reals target = {});

  /// As a Forecaster's.
  [[nodiscard]] std::span<const Showing> showings(std::span<const Reading> seen, const Probe& probe,
                                                  Arena& arena);

  /// What a probe shows after the `earlier` ones.
  [[nodiscard]] const ScoredColumn& shown(const Probe& probe, std::span<const Probe> earlier) {
    return *listed(probe, earlier).column;
  }

 private:
  struct Listed {
    const ScoredColumn* column = nullptr;
    std::uint32_t first = 0;  ///< The number of its first regressor among the correlations.
  };

  [[nodiscard]] Listed listed(const Probe& probe, std::span<const Probe> earlier);

  const Bank& bank_;
  const Domain& domain_;
  SampledReadings readings_;
  Eigen::VectorXd slices_;
  std::deque<ScoredColumn> scored_;
  HashMap<Listed> listed_;
  Correlations correlations_;
  Arena scratch_;
};

/// The seen probes and then the planned, whose order does not matter.
[[nodiscard]] std::vector<Probe> in_fixed_order(std::span<const Reading> seen,
                                                std::span<const Probe> planned);

}  // namespace sonde
