#include "sonde/planners/sampling/conjugate_draw.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "sonde/sim/world/precision.h"

namespace sonde {

std::vector<double> conjugate_draw(const Belief& belief, Attribute attribute, std::size_t steps,
                                   Key key) {
  const auto dot = [](const std::vector<double>& a, const std::vector<double>& b) {
    return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0);
  };
  const Precision& precision = *belief.gaussian()->precision(attribute);
  const std::size_t sites = belief.domain()->sites.size();
  RandomStream random(key);
  std::vector<float> normals(sites);
  random.fill_normal(normals);
  std::vector<double> residual(sites);
  double unknowns = 0;
  for (std::uint32_t site = 0; site < sites; ++site) {
    if (!belief.certain(attribute, Site{site})) {
      residual[site] = normals[site];
      ++unknowns;
    }
  }

  std::vector<double> direction = residual;
  std::vector<double> image(sites);
  std::vector<double> sum(sites);
  double squares = dot(residual, residual);
  const double converged = 1e-20 * squares;
  std::size_t taken = 0;
  for (; taken < steps && squares > converged; ++taken) {
    precision.times(direction, image);
    const double curvature = dot(direction, image);
    const double weight = random.normal() / std::sqrt(curvature);
    const double stride = squares / curvature;
    for (std::size_t site = 0; site < sites; ++site) {
      sum[site] += weight * direction[site];
      residual[site] -= stride * image[site];
    }
    const double before = squares;
    squares = dot(residual, residual);
    const double kept = squares / before;
    std::ranges::transform(residual, direction, direction.begin(),
                           [kept](double fresh, double old) { return fresh + kept * old; });
  }
  const double scale = taken == 0 ? 0 : std::sqrt(unknowns / static_cast<double>(taken));
  std::ranges::transform(sum, sum.begin(), [scale](double part) { return scale * part; });
  return sum;
}

}  // namespace sonde
