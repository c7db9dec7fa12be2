#include "sonde/campaign/plugins.h"
#include "sonde/planners/qdas.h"

using namespace sonde;

/// The distance from a site to the nearest at which the first attribute is 1, or else 1e9.
class Nearest final : public QueryFunction {
 public:
  Nearest(const FunctionCall& call, const Domain& domain) {
    if (domain.positions.empty() || domain.type(Attribute{0}) != ValueType::binary) {
      throw InputError(call.where, "nearest() needs positions and a binary attribute");
    }
    const Point from = domain.positions[domain.sites.index(call.arguments[0], call.where)];
    for (const Point to : domain.positions) {
      distances_.push_back(static_cast<float>(distance(from, to)));
    }
  }

  const AnswerType& type() const override { return type_; }
  bool uses_visited() const override { return false; }

  // One call answers for every world of the bank.
  Answers evaluate(const Bank& bank, std::span<const Site>, Arena& arena) const override {
    const std::span<float> nearest = arena.filled(bank.size(), 1e9F);
    for (std::uint32_t site = 0; site < distances_.size(); ++site) {
      const Bits present = bank.bits(Attribute{0}, Site{site});
      for (std::size_t world = 0; world < bank.size(); ++world) {
        nearest[world] = std::min(nearest[world], bit(present, world) ? distances_[site] : 1e9F);
      }
    }
    return only(Reals(nearest), arena);
  }

 private:
  AnswerType type_{.kind = AnswerType::Kind::number};
  std::vector<float> distances_;
};

/// Of two moves at random, the one that reads something new, and then the shorter.
std::size_t short_hop(std::span<const Move> moves, const RouteDraft& route, RandomStream& random) {
  const auto cost = [&](std::size_t move) {
    return std::pair(!route.reads_new(moves[move]), moves[move].distance_m);
  };
  return std::ranges::min({random.below(moves.size()), random.below(moves.size())}, {}, cost);
}

SONDE_PLUGIN(registry) {
  registry.planners.add(qdas_variant("qdas-near", "qdas by short hops", {.rollout = short_hop}));
  registry.functions.add({.name = "nearest",
                          .help = "the distance to the nearest site whose first attribute is 1",
                          .parameters = {"site"},
                          .make = [](const FunctionCall& call, const Domain& domain) {
                            return std::make_shared<Nearest>(call, domain);
                          }});
}
