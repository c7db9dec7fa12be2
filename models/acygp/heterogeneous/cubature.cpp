#include "sonde/models/acygp/heterogeneous/cubature.h"

#include <algorithm>
#include <cmath>

namespace sonde {

using Eigen::ArrayXXd;
using Eigen::Index;

ArrayXXd balanced_normals(Index rows, Index columns, RandomStream& random) {
  ArrayXXd normals(rows, columns);
  Eigen::ArrayXf half(rows / 2);
  for (auto column : normals.colwise()) {
    random.fill_normal(span_of(half));
    column << half.cast<double>(), -half.cast<double>();
    column /= std::sqrt(column.square().mean());
  }
  return normals;
}

ArrayXXd normal_cubature(Index dimensions) {
  RandomStream random(Key{});
  const Index points = std::max<Index>(24, 4 * dimensions);
  ArrayXXd normals = balanced_normals(points, dimensions, random);
  for (Index j = 1; j < dimensions; ++j) {
    for (Index earlier = 0; earlier < j; ++earlier) {
      normals.col(j) -= (normals.col(j) * normals.col(earlier)).mean() * normals.col(earlier);
    }
    normals.col(j) /= std::sqrt(normals.col(j).square().mean());
  }
  return normals.transpose();
}

}  // namespace sonde
