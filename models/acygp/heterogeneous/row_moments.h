#pragma once

#include <Eigen/Core>

#include "sonde/models/acygp/places.h"

namespace sonde {

/// Of several numbers at each of several rows, a column a number.
struct RowMoments {
  Eigen::ArrayXXd means;
  Eigen::ArrayXXd variances;

  [[nodiscard]] RowMoments rows(const RowList& some) const {
    return {means(some, Eigen::all), variances(some, Eigen::all)};
  }
};

/// Stand-ins for likelihoods: exp(shift f - precision f² / 2), for each row and latent value f.
/// A reading that may be wrong can have a negative precision.
struct GaussianSites {
  Eigen::ArrayXXd precisions;
  Eigen::ArrayXXd shifts;
};

}  // namespace sonde
