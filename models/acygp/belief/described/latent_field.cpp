#include "sonde/models/acygp/belief/described/latent_field.h"

#include <Eigen/QR>
#include <algorithm>

namespace sonde {

Subspace subspace_of(const Eigen::MatrixXd& loadings) {
  const Eigen::Index rank = std::min(loadings.rows(), loadings.cols());
  const Eigen::HouseholderQR<Eigen::MatrixXd> qr(loadings);
  return {.basis = qr.householderQ() * Eigen::MatrixXd::Identity(loadings.rows(), rank),
          .coordinates = qr.matrixQR().topRows(rank).triangularView<Eigen::Upper>()};
}

}  // namespace sonde
