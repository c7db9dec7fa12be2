#include "sonde/models/acygp/likelihood/quadrature.h"

#include <cstddef>

namespace sonde {
namespace {

template <std::size_t pairs>
constexpr auto mirrored(const std::array<QuadraturePoint, pairs>& half) {
  std::array<QuadraturePoint, 2 * pairs> rule;
  for (std::size_t i = 0; i < pairs; ++i) {
    rule[2 * i] = half[i];
    rule[2 * i + 1] = {-half[i].at, half[i].weight};
  }
  return rule;
}

constexpr auto hermite = mirrored<6>({{
    {0.44440300194413895, 0.32166436151282995},
    {1.3403751971516167, 0.14696704804532995},
    {2.259464451000799, 0.029116687912364173},
    {3.2237098287700974, 0.0022033806875332},
    {4.2718258479322815, 4.837184922590644e-05},
    {5.500901704467748, 1.4999271676371623e-07},
}});

constexpr auto legendre = mirrored<10>({{
    {0.07652652113349734, 0.15275338713072578},
    {0.2277858511416451, 0.14917298647260366},
    {0.37370608871541955, 0.14209610931838187},
    {0.5108670019508271, 0.13168863844917653},
    {0.636053680726515, 0.11819453196151825},
    {0.7463319064601508, 0.10193011981724026},
    {0.8391169718222188, 0.08327674157670467},
    {0.9122344282513258, 0.06267204833410944},
    {0.9639719272779138, 0.04060142980038622},
    {0.9931285991850949, 0.017614007139153273},
}});

}  // namespace

std::span<const QuadraturePoint> normal_rule() { return hermite; }

IntervalRule interval_rule(double from, double to) {
  IntervalRule rule = legendre;
  for (QuadraturePoint& point : rule) {
    point = {(from + to + point.at * (to - from)) / 2, point.weight * (to - from) / 2};
  }
  return rule;
}

}  // namespace sonde
