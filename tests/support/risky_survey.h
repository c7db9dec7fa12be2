#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sonde/sim/mission/mission.h"
#include "support/files.h"
#include "support/studies.h"

namespace sonde::testing {

/// A survey from "ship" along links that may fail, on a table of worlds.
class RiskySurvey {
 public:
  /// `worlds` has a weight and then a column for each site. Both have their headers.
  RiskySurvey(std::string_view links, std::string_view worlds, int moves, double flip = 0)
      : moves_(moves), flip_(flip) {
    std::string sites(worlds.substr(0, worlds.find('\n')).substr(worlds.find(',')));
    std::ranges::replace(sites, ',', '\n');
    folder_.write("sites.csv", "id" + sites + "\n");
    folder_.write("links.csv", links);
    folder_.write("worlds.csv", worlds);
  }

  /// Section 4.5 of the thesis.
  [[nodiscard]] static RiskySurvey example() {
    return {"from,to,risk\nship,middle,0\nmiddle,up,0\nmiddle,down,0.1\n",
            "weight,middle,up,down\n9,0,0,0\n14,1,0,1\n4,1,0,6\n4,3,0,1\n14,3,0,3\n", 2};
  }

  /// `risk` is the inside of `[risk]`, or empty for none.
  [[nodiscard]] Study study(std::string_view risk, std::string_view planner = "kind = 'random'",
                            std::string_view query = "of = 'sum(x where visited)'",
                            const std::vector<std::string>& overrides = {}) const {
    return study_of(
        fmt::format(R"(
      model = {{kind = "table", worlds = "worlds.csv"}}
      query = {{{}}}
      planner = [{{{}}}]
      {}
      [scenario]
      kind = "survey"
      sites = "sites.csv"
      links = "links.csv"
      start = "ship"
      moves = {}
      sensor = [{{attribute = "x"{}}}])",
                    query, planner, risk.empty() ? "" : fmt::format("risk = {{{}}}", risk), moves_,
                    flip_ > 0 ? fmt::format(", flip = {}", flip_) : ""),
        overrides, folder_.path());
  }

 private:
  TemporaryFolder folder_;
  int moves_;
  double flip_;
};

struct RiskAndReward {
  double risk = 0;
  double reward = 0;
};

/// Every way that the missions of a study's first case can go. It needs a table and one sensor.
class EveryMission {
 public:
  explicit EveryMission(const Study& study) : case_(study.cases.front()) {}

  /// Exactly, for the study's first planner with one key.
  [[nodiscard]] RiskAndReward of_planner() const { return follow({}); }

  /// For the policy that the mission allows with the most risk less `price` times reward.
  [[nodiscard]] RiskAndReward of_adversary(double price) const { return worst({}, price); }

 private:
  using History = std::vector<Event>;

  struct Naming final : Planner {
    explicit Naming(std::vector<Place> named) : route(std::move(named)) {}
    Decision decide(const Situation& /*situation*/, Key /*key*/) override { return {route}; }
    std::vector<Place> route;
  };

  /// The chances of a loss, and of each reading, come from the link and the table alone.
  template <class Then>
  RiskAndReward after(const History& history, Mission& mission, const Move& move, Then then) const {
    const Enumeration& all = *mission.situation(0).belief.enumeration();
    const Probe probe = move.probes.front();
    std::map<double, double> chances;
    all.cell.for_each([&](std::size_t world, double weight) {
      const double value = all.bank->value(probe, world);
      chances[value] += (1 - probe.noise.flip) * weight / all.cell.mass();
      if (probe.noise.flip > 0) {
        chances[1 - value] += probe.noise.flip * weight / all.cell.mass();
      }
    });
    RiskAndReward sum{move.risk, move.risk * mission.verdict().score};
    for (const auto& [value, chance] : chances) {
      History longer = history;
      longer.insert(longer.end(),
                    {Heard{0, {probe, value}}, Arrived{0, mission.state(0).after(move)}});
      const RiskAndReward rest = then(longer);
      sum.risk += (1 - move.risk) * chance * rest.risk;
      sum.reward += (1 - move.risk) * chance * rest.reward;
    }
    return sum;
  }

  [[nodiscard]] RiskAndReward follow(const History& history) const {
    Mission mission(case_.simulator.operation(), case_.simulator.scorers(), {});
    const auto planner = case_.planners.front().make();
    const auto decide = [&] {
      return mission.settled() || !mission.can_move(0)
                 ? std::nullopt
                 : mission.decide(0, *planner, Key{}.child(mission.state(0).moves_left));
    };
    std::optional<Order> order = decide();
    for (const Event& event : history) {
      mission.apply(event);
      order = std::holds_alternative<Arrived>(event) ? decide() : order;
    }
    return order ? after(history, mission, order->move,
                         [&](const History& longer) { return follow(longer); })
                 : RiskAndReward{0, mission.verdict().score};
  }

  [[nodiscard]] RiskAndReward worst(const History& history, double price) const {
    Mission mission(case_.simulator.operation(), case_.simulator.scorers(), {});
    for (const Event& event : history) {
      mission.apply(event);
    }
    const RiskAndReward stopped{0, mission.verdict().score};
    if (mission.settled() || !mission.can_move(0)) {
      return stopped;
    }
    std::vector<RiskAndReward> choices;
    if (Naming quitter({}); !mission.decide(0, quitter, {})) {
      choices.push_back(stopped);
    }
    Arena arena;
    for (const Move& move : mission.situation(0).vehicle.moves(mission.state(0), arena)) {
      choices.push_back(after(history, mission, move,
                              [&](const History& longer) { return worst(longer, price); }));
    }
    return std::ranges::max(choices, {}, [&](auto one) { return one.risk - price * one.reward; });
  }

  const Case& case_;
};

}  // namespace sonde::testing
