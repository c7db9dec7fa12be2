#include "sonde/models/acygp/places.h"

#include <cmath>
#include <limits>

namespace sonde {

using Eigen::Index;

Eigen::VectorXd input_spreads(const ModelSpec& spec, const Eigen::MatrixXd& inputs,
                              bool each_alone) {
  Eigen::VectorXd variances = Eigen::VectorXd::Zero(inputs.cols());
  for (Index input = 0; input < inputs.cols() && inputs.rows() > 0; ++input) {
    const Eigen::ArrayXd offsets = inputs.col(input).array() - inputs(0, input);
    const double variance = (offsets - offsets.mean()).square().mean();
    for (Index other = 0; other < inputs.cols(); ++other) {
      if (each_alone ? other == input : spec.inputs[other].group == spec.inputs[input].group) {
        variances[other] += variance;
      }
    }
  }
  return variances.cwiseSqrt();
}

Eigen::MatrixXd unitless_places(const Eigen::MatrixXd& inputs, const Eigen::VectorXd& spreads) {
  constexpr double steps = 1 << 20;
  Eigen::MatrixXd places = Eigen::MatrixXd::Zero(inputs.rows(), inputs.cols());
  for (Index input = 0; input < inputs.cols() && inputs.rows() > 0; ++input) {
    if (spreads[input] > 0) {
      const auto along = inputs.col(input).array();
      places.col(input) = ((along - along.mean()) * (steps / spreads[input])).round() / steps;
    }
  }
  return places;
}

Eigen::ArrayXd squared_distances(const Eigen::MatrixXd& places, Index row) {
  Eigen::ArrayXd squares = Eigen::ArrayXd::Zero(places.rows());
  for (Index input = 0; input < places.cols(); ++input) {
    squares += (places.col(input).array() - places(row, input)).square();
  }
  return squares;
}

RowList far_apart(const Eigen::MatrixXd& places, Index count) {
  RowList chosen;
  Eigen::ArrayXd gaps =
      Eigen::ArrayXd::Constant(places.rows(), std::numeric_limits<double>::infinity());
  Index next = 0;
  while (std::ssize(chosen) < count && gaps.size() > 0 && gaps.maxCoeff(&next) > 0) {
    chosen.push_back(next);
    gaps = gaps.min(squared_distances(places, next));
  }
  return chosen;
}

Eigen::MatrixXd inducing_inputs(const ModelSpec& spec, const Eigen::MatrixXd& inputs, Index count) {
  return inputs(far_apart(unitless_places(inputs, input_spreads(spec, inputs)), count), Eigen::all);
}

}  // namespace sonde
