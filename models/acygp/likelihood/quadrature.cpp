#include "sonde/models/acygp/likelihood/quadrature.h"

#include <cstddef>

namespace sonde {
namespace {

using HalfRule = std::array<QuadraturePoint, QuadratureRule{}.size() / 2>;

constexpr QuadratureRule mirrored(const HalfRule& half) {
  QuadratureRule rule;
  for (std::size_t i = 0; i < half.size(); ++i) {
    rule[2 * i] = half[i];
    rule[2 * i + 1] = {-half[i].at, half[i].weight};
  }
  return rule;
}

constexpr QuadratureRule hermite = mirrored({{
    {0.3469641570813559, 0.2607930634495548},
    {1.042945348802751, 0.16173933398400003},
    {1.7452473208141268, 0.06150637206397696},
    {2.458663611172368, 0.013997837447100996},
    {3.1890148165533896, 0.0018301031310804924},
    {3.9439673506573163, 0.00012882627996192942},
    {4.734581334046055, 4.4021210902308646e-06},
    {5.5787388058932015, 6.127490259982928e-08},
    {6.510590157013654, 2.4820623623151797e-10},
    {7.619048541679758, 1.2578006724379264e-13},
}});

constexpr QuadratureRule legendre = mirrored({{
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

const QuadratureRule& normal_rule() { return hermite; }

QuadratureRule interval_rule(double from, double to) {
  QuadratureRule rule = legendre;
  for (QuadraturePoint& point : rule) {
    point = {(from + to + point.at * (to - from)) / 2, point.weight * (to - from) / 2};
  }
  return rule;
}

}  // namespace sonde
