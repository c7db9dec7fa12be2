#include "sonde/planners/random.h"

namespace sonde {
namespace {

class Random final : public Planner {
 public:
  Decision decide(const Situation& situation, Key key) override {
    const Arena::Scope scope(arena_);
    const std::span<const Move> moves = situation.vehicle.moves(situation.state, arena_);
    return {.route = {moves[RandomStream(key).below(moves.size())].to}};
  }

 private:
  Arena arena_;
};

}  // namespace

PlannerKind random_planner() {
  return {.name = "random",
          .help = "any possible move, with equal chances",
          .make = [](const Options& /*options*/, const Problem& /*problem*/) -> PlannerFactory {
            return [] { return std::make_unique<Random>(); };
          }};
}

}  // namespace sonde
