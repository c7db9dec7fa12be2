#include "sonde/sim/mission/motion.h"

#include <algorithm>

namespace sonde {
namespace {

class MotionByChance final : public Motion {
 public:
  MotionByChance(Key key, Luck luck) : key_(key), luck_(luck) {}

  [[nodiscard]] Flight fly(const VehicleState& from, const Move& move) override {
    if (move.risk == 0) {
      return {};
    }
    // Bad luck spreads one failure evenly over the moves that are left.
    const double chance =
        luck_ == Luck::bad ? std::max(move.risk, 1.0 / (from.moves_left + 1)) : move.risk;
    const bool failed = RandomStream(key_.child(from.moves_left)).uniform() < chance;
    weight_ *= failed ? move.risk / chance : (1 - move.risk) / (1 - chance);
    return {.failed = failed};
  }

  [[nodiscard]] double weight() const override { return weight_; }

 private:
  Key key_;
  Luck luck_;
  double weight_ = 1;
};

}  // namespace

std::unique_ptr<Motion> motion_by_chance(Key key, Luck luck) {
  return std::make_unique<MotionByChance>(key, luck);
}

}  // namespace sonde
