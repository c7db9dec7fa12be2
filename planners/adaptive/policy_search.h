#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sonde/planners/adaptive/policy_path.h"
#include "sonde/sim/mission/budget.h"

namespace sonde {

struct MoveValue {
  Place to{};
  double value = 0;  ///< The payoff of the best policy found that starts with this move.
};

/// Whether the search plans for each value of a probe. `listed` says that the belief lists its
/// worlds.
[[nodiscard]] inline bool branches_on(const Probe& probe, const Evaluator& evaluator, bool listed) {
  return evaluator.splits(probe) || (listed && probe.noise.sd == 0);
}

/// An anytime search over policies: which move to make after every run of readings.
///
/// Every node holds the value of the best complete policy found from there, so the search can stop
/// at any time. It goes over the tree again and again with more effort, which a node shares among
/// its moves by promise and value, and a move among its outcomes by chance. With little effort a
/// node tries only its most promising move, and with less still it finishes on a fixed route.
class PolicySearch {
 public:
  using Setting = PolicyPath::Setting;
  using Replay = PolicyPath::Replay;

  struct Result {
    std::vector<MoveValue> moves;  ///< Those tried. The best comes first.
    double gain = 0;               ///< Of the best, over ending the mission now.
    bool solved = false;           ///< Whether more effort would change nothing.
  };

  explicit PolicySearch(const Setting& setting) : setting_(setting), path_(setting) {}

  /// Searches from the draft's end, where `outlook` holds, and builds on earlier runs.
  [[nodiscard]] Result run(const Outlook& outlook, Budget& budget);

  /// What the best policy found leads to.
  [[nodiscard]] Replay replay(const Outlook& outlook);

  [[nodiscard]] double route_value(const Outlook& outlook, const MovePicker& pick) {
    return path_.route_value(outlook, pick);
  }

  /// Whether the tree has taken all the memory that it may.
  [[nodiscard]] bool full() const { return bytes_ > std::size_t{128} << 20; }

 private:
  struct Value {
    double mean = 0;
    bool solved = false;
  };

  struct Edge {
    std::uint32_t move = 0;
    float promise = 0;  ///< As a share of the best move's.
    std::optional<Value> value;
  };

  struct Node {
    Value value;
    double effort = 0;
    std::span<Edge> edges;  ///< The best that was tried comes first.
    float unlisted = 0;     ///< The most promise of a move that has no edge yet.
  };

  Value solve(const Outlook& outlook, double effort);
  Value revisit(Node& node, const Outlook& outlook, std::span<const Move> moves, double effort);
  void list_edges(Node& node, const Outlook& outlook, std::span<const Move> moves);
  void improve(Node& node, const Outlook& outlook, std::span<const Move> moves, double effort);
  [[nodiscard]] bool enters(double effort, float promise) const;
  [[nodiscard]] bool at_ceiling(double value) const;
  [[nodiscard]] double weight(const Node& node, const Edge& edge, double effort) const;
  [[nodiscard]] static bool better(const Edge& a, const Edge& b);
  Value try_move(const Move& move, const Outlook& outlook, double effort);
  Value branch(const Outlook& outlook, std::size_t probe, std::size_t end, double effort);
  Value weigh_branches(std::span<const Branch> branches, std::size_t probe, std::size_t end,
                       double effort);
  [[nodiscard]] Node*& node_at(const Outlook& outlook);

  Setting setting_;
  PolicyPath path_;
  Budget* budget_ = nullptr;
  bool stopped_ = false;
  double tolerance_ = 0;     ///< The gap in value at which a move gets clearly less effort.
  int real_branchings_ = 0;  ///< On the way here.

  HashMap<Node*> nodes_;
  std::size_t bytes_ = 0;
  Arena tree_;
  Arena scratch_;
};

}  // namespace sonde
