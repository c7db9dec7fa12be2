#include "sonde/scenarios/common/obstacles/overshoot.h"

#include <algorithm>
#include <boost/math/special_functions/owens_t.hpp>
#include <cmath>
#include <limits>
#include <numbers>

#include "sonde/core/normal.h"
#include "sonde/scenarios/common/obstacles/segment.h"

namespace sonde::plane {
namespace {

/// An event with less than this share of the total is added whole, which is quicker.
constexpr double slight_share = 0.005;

double normal_tail(double z) { return chance_below(-z); }

/// The chance that one standard normal passes `h` while another stays under `k`, by Owen's formula.
double chance_of_only(double h, double k, double correlation) {
  using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  const double spread = std::sqrt(1 - correlation * correlation);
  const auto wedge = [&](double a, double b) {
    return boost::math::owens_t(a, (b - correlation * a) / (a * spread), InDoubles());
  };
  return std::max(0.0, (normal_tail(h) - normal_tail(k)) / 2 + wedge(h, k) + wedge(k, h));
}

/// Bounds the chance of `event` with none of the `likelier` ones, by the one that is most often
/// with it.
double added_chance(const Overshoot& event, double chance, std::span<const Overshoot> likelier,
                    double between_ends) {
  double least_shortfall = std::numeric_limits<double>::infinity();
  double its_correlation = 0;
  double its_margin = 0;
  for (const Overshoot& other : likelier) {
    const double correlation =
        dot(event.direction, other.direction) * (event.end == other.end ? 1 : between_ends);
    if (correlation >= 1 - 1e-15) {
      return 0;
    }
    if (correlation <= 0) {
      continue;
    }
    const double shortfall =
        (other.margin - correlation * event.margin) / std::sqrt(1 - correlation * correlation);
    if (shortfall < least_shortfall) {
      least_shortfall = shortfall;
      its_correlation = correlation;
      its_margin = other.margin;
    }
  }
  return its_correlation > 0 ? chance_of_only(event.margin, its_margin, its_correlation) : chance;
}

}  // namespace

double chance_of_any(std::span<Overshoot> events, double correlation) {
  std::ranges::sort(events, {}, &Overshoot::margin);
  double total = 0;
  for (std::size_t i = 0; i < events.size(); ++i) {
    const double chance = normal_tail(events[i].margin);
    total += chance <= slight_share * total
                 ? chance
                 : added_chance(events[i], chance, events.first(i), correlation);
  }
  return total;
}

}  // namespace sonde::plane
