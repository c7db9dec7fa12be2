#include "sonde/sim/query/query_reach.h"

#include <algorithm>
#include <memory>

#include "sonde/sim/world/all_sites.h"

namespace sonde {
namespace {

/// Notes which columns are asked for.
class WatchedBank final : public Bank {
 public:
  WatchedBank(const Bank& bank, QueryReach& reach) : bank_(bank), reach_(reach) {}

  [[nodiscard]] std::size_t size() const override { return bank_.size(); }
  [[nodiscard]] ValueType type(Attribute attribute) const override { return bank_.type(attribute); }
  [[nodiscard]] Bits bits(Attribute attribute, Site site) const override {
    reach_.sites[index(site)] = true;
    return bank_.bits(attribute, site);
  }
  [[nodiscard]] Reals reals(Attribute attribute, Site site) const override {
    reach_.sites[index(site)] = true;
    reach_.reals = true;
    return bank_.reals(attribute, site);
  }
  [[nodiscard]] Reals parameter(Parameter parameter) const override {
    return bank_.parameter(parameter);
  }

 private:
  const Bank& bank_;
  QueryReach& reach_;
};

}  // namespace

QueryReach reach_of(const QueryFunction& function, const Belief& belief, std::size_t worlds,
                    Key key) {
  QueryReach reach{.sites = std::vector<bool>(belief.domain()->sites.size())};
  const std::unique_ptr<Bank> drawn = belief.draw(worlds, key);
  const WatchedBank bank(*drawn, reach);
  Arena arena;
  (void)function.evaluate(bank, {}, arena);
  if (function.uses_visited()) {
    (void)function.evaluate(bank, all_sites(reach.sites.size()), arena);
  }
  return reach;
}

std::size_t large_map_reach(const QueryFunction& function, const Belief& belief) {
  return belief.domain()->sites.size() > large_map_sites
             ? std::ranges::count(reach_of(function, belief).sites, true)
             : 0;
}

std::size_t affordable_worlds(std::size_t sites) {
  constexpr std::size_t most_values = std::size_t{1} << 28;
  constexpr std::size_t fewest = 512;
  return fewest * std::max<std::size_t>(most_values / fewest / std::max<std::size_t>(sites, 1), 1);
}

}  // namespace sonde
