#include "sonde/live/batch_curve.h"

#include <gtest/gtest.h>

#include <vector>

namespace sonde {
namespace {

TEST(BatchCurve, AFallWithinTheErrorsBecomesTheWeightedMean) {
  std::vector<RouteScore> curve{{0, 0}, {-0.1, 0.1}, {2, 0.1}, {1.5, 0.2}, {3, 0.1}};
  level_chance_falls(curve);
  const std::vector<double> wanted{0, 0, 1.9, 1.9, 3};
  for (std::size_t at = 0; at < curve.size(); ++at) {
    EXPECT_NEAR(curve[at].objective, wanted[at], 1e-12);
  }
}

TEST(BatchCurve, AFallThatTheErrorsCannotExplainIsLeftToBeSeen) {
  std::vector<RouteScore> curve{{2, 0.1}, {1, 0.1}};
  level_chance_falls(curve);
  EXPECT_EQ(curve.front().objective, 2);
  EXPECT_EQ(curve.back().objective, 1);
}

}  // namespace
}  // namespace sonde
