#include "sonde/scenarios/common/neighbours.h"

#include <algorithm>

#include "sonde/core/random.h"
#include "support/refusal.h"

namespace sonde {
namespace {

// On a grid of tenths, whole numbers say exactly which pairs are in range, and many are just so.
TEST(MovesInRange, AgreeWithExactArithmeticNearAndFarFromTheOrigin) {
  RandomStream random(Key{4});
  for (const int offset : {0, 50'000'000}) {
    std::vector<std::pair<int, int>> tenths;
    std::vector<Point> points;
    for (int i = 0; i < 300; ++i) {
      const auto [x, y] = tenths.emplace_back(random.below(30), random.below(30));
      points.push_back({(x + offset) / 10.0, y / 10.0});
    }
    std::vector<std::pair<Place, Place>> expected;
    for (std::uint32_t a = 0; a < tenths.size(); ++a) {
      for (std::uint32_t b = 0; b < tenths.size(); ++b) {
        const int dx = tenths[a].first - tenths[b].first;
        const int dy = tenths[a].second - tenths[b].second;
        if (a != b && dx * dx + dy * dy <= 25) {
          expected.emplace_back(Place{a}, Place{b});
        }
      }
    }
    auto found = moves_in_range(points, 0.5, {});
    std::ranges::sort(found);
    EXPECT_EQ(found, expected);
  }
}

TEST(MovesInRange, AreRefusedPastTheLimit) {
  EXPECT_REFUSED(moves_in_range(std::vector<Point>(2'300), 1, {"s.toml", 5}),
                 "s.toml:5: a range of 1 allows more moves than the limit of 5000000");
}

}  // namespace
}  // namespace sonde
