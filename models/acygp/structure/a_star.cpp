#include "sonde/models/acygp/structure/a_star.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <queue>
#include <utility>

#include "sonde/models/acygp/structure/subsets.h"

namespace sonde {
namespace {

/// Orders one group. The heuristic gives each attribute still to place its best parents of all
/// (thesis equation 6.7), so g + h is a constant less what those placed have lost against theirs.
/// States are therefore expanded in order of that loss.
class GroupSearch {
 public:
  GroupSearch(AttributeSet group, AttributeSet earlier, const ParentChooser& choose)
      : group_(group), earlier_(earlier), choose_(choose), states_(set_of(size_of(group))) {
    for (const std::size_t child : Members{group}) {
      ideal_[child] = choose(child, earlier | group);
    }
  }

  /// Appends the best order, if there is one.
  bool run(std::vector<Placement>& order) {
    for (const std::size_t child : Members{group_}) {
      if (ideal_[child].score == ParentChoice::impossible) {
        return false;
      }
    }
    states_[0].loss = 0;
    open_.emplace(0, 0);
    while (!open_.empty()) {
      const auto [gain, placed] = open_.top();
      open_.pop();
      if (placed == group_) {
        trace(order);
        return true;
      }
      if (-gain == state(placed).loss) {
        expand(placed, -gain);
      }
    }
    return false;
  }

 private:
  struct State {
    double loss = std::numeric_limits<double>::infinity();
    std::size_t last = 0;  ///< The attribute that was placed last.
  };

  State& state(AttributeSet placed) { return states_[subset_index(placed, group_)]; }

  void expand(AttributeSet placed, double loss) {
    const AttributeSet available = earlier_ | placed;
    // One that can have its ideal parents gains nothing by waiting, and the others lose nothing.
    for (const std::size_t child : Members{group_ & ~placed}) {
      if (is_subset(ideal_[child].parents, available)) {
        reach(placed, child, loss);
        return;
      }
    }
    for (const std::size_t child : Members{group_ & ~placed}) {
      reach(placed, child, loss + (ideal_[child].score - choose_(child, available).score));
    }
  }

  void reach(AttributeSet placed, std::size_t child, double loss) {
    State& next = state(placed | set_of(child));
    if (loss < next.loss) {
      next = {.loss = loss, .last = child};
      open_.emplace(-loss, placed | set_of(child));
    }
  }

  void trace(std::vector<Placement>& order) {
    order.resize(order.size() + size_of(group_));
    auto step = order.rbegin();
    for (AttributeSet placed = group_; placed != 0; ++step) {
      const std::size_t child = state(placed).last;
      placed &= ~set_of(child);
      *step = {
          .child = child, .before = earlier_ | placed, .choice = choose_(child, earlier_ | placed)};
    }
  }

  AttributeSet group_;
  AttributeSet earlier_;
  const ParentChooser& choose_;
  std::array<ParentChoice, most_attributes> ideal_{};
  std::vector<State> states_;
  std::priority_queue<std::pair<double, AttributeSet>> open_;  ///< By the negative of the loss.
};

}  // namespace

std::optional<std::vector<Placement>> best_order(const Constraints& constraints,
                                                 const ParentChooser& choose) {
  std::vector<Placement> order;
  AttributeSet earlier = ~constraints.modelled();
  for (const AttributeSet group : constraints.groups()) {
    if (!GroupSearch(group, earlier, choose).run(order)) {
      return std::nullopt;
    }
    earlier |= group;
  }
  return order;
}

}  // namespace sonde
