#include "sonde/models/acygp/kernel_space.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

#include "sonde/models/acygp/places.h"

namespace sonde {
namespace {

using Eigen::Index;
using Eigen::VectorXd;

/// The lower quartile of the distance to the nearest other place, over a sample. At most 1.
double near_spacing(const Eigen::MatrixXd& places) {
  constexpr Index sample = 64;
  std::vector<double> gaps = {1};
  for (Index row = 0; row < places.rows(); row += 1 + places.rows() / sample) {
    const Eigen::ArrayXd squares = squared_distances(places, row);
    gaps.push_back(std::sqrt((squares > 0).select(squares, 1).minCoeff()));
  }
  std::ranges::sort(gaps);
  return std::min(gaps[gaps.size() / 4], 1.0);
}

/// The frequency along one input, in cycles a spread, with the most power in `values`. Removes that
/// wave from them.
VectorXd take_strongest_wave(const Eigen::MatrixXd& places, double spacing, VectorXd& values) {
  constexpr double step = 1.0 / 16;
  const int steps = static_cast<int>(std::min(0.5 / spacing / step, 4000.0));
  VectorXd frequency = VectorXd::Zero(places.cols());
  VectorXd strongest = VectorXd::Zero(values.size());
  double most_power = 0;
  for (Index input = 0; input < places.cols(); ++input) {
    const std::complex<double> angle(0, 2 * std::numbers::pi * step);
    const Eigen::ArrayXcd turn = (angle * places.col(input).array()).exp();
    Eigen::ArrayXcd wave = turn;
    for (int multiple = 1; multiple <= steps; ++multiple, wave *= turn) {
      const std::complex<double> amplitude = (wave * values.array()).mean();
      if (std::norm(amplitude) > most_power) {
        most_power = std::norm(amplitude);
        frequency = multiple * step * VectorXd::Unit(places.cols(), input);
        strongest = 2 * (wave * std::conj(amplitude)).real();
      }
    }
  }
  values -= strongest;
  return frequency;
}

}  // namespace

KernelSpace::KernelSpace(const ModelSpec& spec, std::size_t attribute,
                         const Eigen::MatrixXd& inputs)
    : spreads_(input_spreads(spec, inputs, spec.attributes[attribute].length_per_input)),
      spacing_(near_spacing(unitless_places(inputs, spreads_))) {
  const AttributeSpec& told = spec.attributes[attribute];
  origin_ = {.kind = told.kernel, .lengths = told.lengths, .shape = told.shape.value_or(1)};
  for (Index input = std::ssize(told.lengths); input < spreads_.size(); ++input) {
    origin_.lengths.push_back(spreads_[input] > 0 ? spreads_[input] : 1);
  }
  if (told.kernel == KernelKind::spectral_mixture) {
    origin_.waves.assign(told.waves, {.share = 1 / static_cast<double>(told.waves),
                                      .frequencies = std::vector<double>(spreads_.size())});
  }
  directions_.resize(origin_.parameters().size(), 0);
  if (told.lengths.empty()) {
    add_lengths(spec, told);
  }
  if (told.kernel == KernelKind::rational_quadratic && !told.shape) {
    add_coordinate(VectorXd::Unit(directions_.rows(), spreads_.size()), -7, 7);
  }
  // With fewer readings than this, some waves would pass through them all by chance.
  if (inputs.rows() >= 5 * std::ssize(origin_.waves)) {
    add_waves();
  }
}

void KernelSpace::add_coordinate(const VectorXd& direction, double least, double most) {
  const Index at = size();
  directions_.conservativeResize(Eigen::NoChange, at + 1);
  limits_.least.conservativeResize(at + 1);
  limits_.most.conservativeResize(at + 1);
  directions_.col(at) = direction;
  limits_.least[at] = least;
  limits_.most[at] = most;
}

void KernelSpace::add_lengths(const ModelSpec& spec, const AttributeSpec& attribute) {
  VectorXd left = spreads_;
  for (Index input = 0; input < left.size(); ++input) {
    if (left[input] == 0) {
      continue;
    }
    VectorXd direction = VectorXd::Zero(directions_.rows());
    for (Index other = input; other < left.size(); ++other) {
      if (attribute.length_per_input ? other == input
                                     : spec.inputs[other].group == spec.inputs[input].group) {
        direction[other] = 1;
        left[other] = 0;
      }
    }
    // A much shorter length cannot be told from scatter, nor a much longer one from a constant.
    add_coordinate(direction, std::log(spacing_ / 4), std::log(100.0));
  }
  lengths_ = size();
}

void KernelSpace::add_waves() {
  const Index all = directions_.rows();
  Index at = spreads_.size() + 1;
  for (std::size_t wave = 0; wave < origin_.waves.size(); ++wave) {
    if (wave > 0) {  // Shares and stretches are relative to those of the first.
      add_coordinate(VectorXd::Unit(all, at), -10, 10);
      add_coordinate(VectorXd::Unit(all, at + 1), -5, 5);
    }
    at += 2;
    for (const double spread : spreads_) {
      if (spread > 0) {
        add_coordinate(VectorXd::Unit(all, at) / spread, -0.5 / spacing_, 0.5 / spacing_);
      }
      ++at;
    }
  }
}

Kernel KernelSpace::kernel(const VectorXd& point) const {
  Kernel kernel = origin_;
  if (size() > 0) {
    kernel.set_parameters(origin_.parameters() + directions_ * point);
  }
  if (lengths_ == 0) {
    kernel.lengths = origin_.lengths;  // To the last bit.
  }
  return kernel;
}

VectorXd KernelSpace::point(const Kernel& kernel) const {
  Kernel relative = kernel;
  for (Wave& wave : relative.waves) {
    wave.share *= origin_.waves.front().share / kernel.waves.front().share;
  }
  // The directions are orthogonal.
  return limits_.clamp(gradient(relative.parameters() - origin_.parameters())
                           .cwiseQuotient(directions_.colwise().squaredNorm().transpose()));
}

VectorXd KernelSpace::gradient(const VectorXd& by_parameters) const {
  return directions_.transpose() * by_parameters;
}

std::vector<VectorXd> KernelSpace::starts(const Eigen::MatrixXd& inputs,
                                          const VectorXd& values) const {
  Kernel first = origin_;
  if (!first.waves.empty() && values.size() > 0) {
    const Eigen::MatrixXd places = unitless_places(inputs, spreads_);
    VectorXd left = values.array() - values.mean();
    for (Wave& wave : first.waves) {
      const VectorXd cycles = take_strongest_wave(places, spacing_, left);
      for (Index input = 0; input < cycles.size(); ++input) {
        wave.frequencies[input] = cycles[input] == 0 ? 0 : cycles[input] / spreads_[input];
      }
    }
  }
  VectorXd start = point(first);
  if (lengths_ == 0) {
    return {start};
  }
  const double shortest = std::log(0.7 * spacing_);
  const double range = std::log(4.0) - shortest;
  const int steps = std::min(static_cast<int>(std::ceil(range / 0.45)), 16);
  std::vector<VectorXd> points;
  for (int step = 0; step <= steps; ++step) {
    start.head(lengths_).setConstant(shortest + range * step / steps);
    points.push_back(start);
  }
  return points;
}

std::vector<VectorXd> KernelSpace::restarts(const VectorXd& point) const {
  if (origin_.kind != KernelKind::rational_quadratic || size() == lengths_) {
    return {};
  }
  const VectorXd step = 1.5 * VectorXd::Unit(size(), lengths_);
  return {limits_.clamp(point - step), limits_.clamp(point + step)};
}

}  // namespace sonde
