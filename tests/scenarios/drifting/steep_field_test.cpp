#include <fmt/format.h>
#include <gtest/gtest.h>

#include "sea.h"
#include "support/acygp.h"

namespace sonde::testing {
namespace {

constexpr double wall = 300;
constexpr double bound = 2e-3;

/// The middle of a channel, and places a metre apart from there to each bank, which slopes at 1
/// in 10.
Scenario steep_channel(std::string_view settings, double noise) {
  const Options options = sea_settings(fmt::format("moves = 40\n{}", settings), noise);
  Course course = compass_course(Navigation::read(options), {}, {-wall, -wall}, {wall, wall});
  course.start = {};
  course.places = {{}};
  for (int x = 1; x < wall; ++x) {
    course.places.push_back({1.0 * x, 0});
    course.places.push_back({-1.0 * x, 0});
  }
  std::vector<Place> all;
  for (std::uint32_t place = 0; place < course.places.size(); ++place) {
    all.push_back(Place{place});
  }
  course.next = [all](Place /*from*/) { return all; };
  const Scenario scenario = sea(options, course, [](double deeper) {
    const double bank = wall - 10 * deeper;
    return channel(-bank, bank)(0);
  });
  return allowing_for(*known_slope(scenario, 1), scenario);
}

/// Waits in the middle and tracks its error with a Kalman filter. When a collision is likely enough
/// it dashes as near a wall as the bound allows, and ends the mission.
class Adversary {
 public:
  Adversary(const Scenario& scenario, double noise) : scenario_(scenario), noise_(noise) {
    for (VehicleState state = scenario.start; state.moves_left > 0;) {
      const std::span<const Move> moves = moves_of(scenario, state);
      std::size_t dash = 1;
      while (state.risk + moves[dash + 2].risk <= bound) {
        dash += 2;
      }
      turns_.push_back({state, moves[0], moves[dash], moves[dash + 1]});
      state = state.after(moves[0]);
    }
  }

  bool operator()(Motion& motion, Key key) const {
    RandomStream random(key);
    double mean = 0;
    double variance = 0;
    for (const Turn& turn : turns_) {
      variance += 12;
      const double room = wall - scenario_.coordinates[index(turn.east.to)].x;
      const double chance = normal_tail((room - std::abs(mean)) / std::sqrt(variance));
      if (chance > 0.3 * (1 - variance / (12.0 * 41)) * (turn.state.moves_left - 1) / 40) {
        return motion.fly(turn.state, mean > 0 ? turn.east : turn.west).failed;
      }
      double reading = noise_ * random.normal();
      const Flight flight = motion.fly(turn.state, turn.wait);
      for (const Term& term : flight.sensed.at(0)) {
        reading += term.weight * scenario_.domain->positions[index(term.site)].x;
      }
      const double gain = variance / (variance + noise_ * noise_);
      mean += gain * (reading - mean);
      variance *= 1 - gain;
    }
    return false;
  }

 private:
  struct Turn {
    VehicleState state;
    Move wait;
    Move east;
    Move west;
  };

  const Scenario& scenario_;
  double noise_;
  std::vector<Turn> turns_;
};

Estimate adversarys_rate(std::string_view settings, double noise, Luck luck) {
  const Scenario scenario = steep_channel(settings, noise);
  return failure_rate(scenario.motion, luck, 20'000, Adversary(scenario, noise));
}

TEST(SteepField, LetsAnAdversaryBreakAnUnguardedBound) {
  const Estimate counted = adversarys_rate("guard = 0", 0.1, Luck::fair);
  const Estimate weighted = adversarys_rate("guard = 0", 0.1, Luck::bad);
  EXPECT_GT(weighted.mean - 4 * weighted.se, 5 * bound);
  EXPECT_NEAR(weighted.mean, counted.mean, 4 * std::hypot(weighted.se, counted.se));
}

class SteepFieldWithNoise : public ::testing::TestWithParam<double> {};

TEST_P(SteepFieldWithNoise, KeepsTheBoundByDefault) {
  const Estimate rate = adversarys_rate("", GetParam(), Luck::bad);
  EXPECT_LT(rate.mean + 4 * rate.se, bound);
}

INSTANTIATE_TEST_SUITE_P(, SteepFieldWithNoise, ::testing::Values(0.1, 300));

TEST(SteepField, KeepsTheBoundWithErrorsInDepthAndTide) {
  const Estimate rate = adversarys_rate("depth_sd = 0.5\ntide_sd = 1", 0.1, Luck::bad);
  EXPECT_GT(rate.mean, 0);
  EXPECT_LT(rate.mean + 4 * rate.se, bound);
}

// A planner that keeps to one spot learns its slope, however gentle, and then its own position.
TEST(GentleField, IsGuardedInFull) {
  const auto eastward = [&](std::string_view settings) {
    const Options options = sea_settings(settings, 0.01);
    const Scenario plain = roaming(options, channel(-500, 1.3 * options.number("step")));
    const testing::Rbf field{.mean = 16, .sd = 1.118, .length = 200};
    const Scenario scenario = allowing_for(*testing::described({&field, 1}, plain.domain), plain);
    return moves_of(scenario, scenario.start)[2].risk;
  };
  EXPECT_EQ(eastward(""), eastward("guard = 1"));
  EXPECT_GT(eastward(""), 100 * eastward("guard = 0"));
}

TEST(SteepField, MakesTheModelExpectNoiseThatTheSensorDoesNotAdd) {
  const Scenario plain =
      roaming(sea_settings("walk = 0\nstart_sd = 4\nmoves = 4", 6), channel(-500, 500));
  const Scenario scenario = allowing_for(*known_slope(plain, 2), plain);
  const Move move = moves_of(scenario, scenario.start)[0];
  // One error of 2 x 4 is in every reading, so their sum varies as that of so many larger ones.
  const double moves = scenario.start.moves_left;
  EXPECT_NEAR(move.probes[0].noise.sd, std::hypot(6, 8 * std::sqrt(moves)), 1e-3);
  EXPECT_EQ(scenario.motion({}, Luck::fair)->fly(scenario.start, move).noises.at(0).sd, 6);
}

}  // namespace
}  // namespace sonde::testing
