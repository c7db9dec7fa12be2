#include "sonde/models/sources/source_evidence.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <optional>
#include <utility>

namespace sonde {
namespace {

constexpr double ruled_out = -std::numeric_limits<double>::infinity();

Eigen::Map<Eigen::ArrayXd> cell_array(std::span<double> cells) {
  return {cells.data(), static_cast<Eigen::Index>(cells.size())};
}

/// Turns log weights into chances, and returns the log of their total. A cell that is not ruled out
/// keeps some chance. The sum is in a fixed order, whatever the alignment.
double into_chances(std::span<double> cells) {
  constexpr double faintest = -200;
  const Eigen::ArrayXd logs = cell_array(cells);
  const double most = logs.maxCoeff();
  const Eigen::ArrayXd possible = (logs > ruled_out).cast<double>();
  const Eigen::ArrayXd weights = (logs - most).max(faintest).exp() * possible;
  const double total = weights.sum();
  cell_array(cells) = weights * (1 / total);
  return most + std::log(total);
}

Site heaviest_cell(std::span<double> cells) {
  const auto found = std::ranges::find(cells, cell_array(cells).maxCoeff());
  return Site{static_cast<std::uint32_t>(found - cells.begin())};
}

class CellPicker {
 public:
  explicit CellPicker(std::vector<double> chances) : sums_(std::move(chances)) {
    std::partial_sum(sums_.begin(), sums_.end(), sums_.begin());
  }

  Site pick(RandomStream& random) const {
    const auto found = std::ranges::upper_bound(sums_, random.uniform() * sums_.back());
    return Site{static_cast<std::uint32_t>(found - sums_.begin())};
  }

 private:
  std::vector<double> sums_;
};

}  // namespace

/// Some sources in their cells, and what that leaves of each cell's support for one more.
class SourceEvidence::Placement {
 public:
  explicit Placement(const SourceEvidence& evidence)
      : evidence_(evidence), left_(evidence.support_) {}

  [[nodiscard]] const std::vector<Site>& cells() const { return cells_; }

  void put(Site cell) {
    cells_.push_back(cell);
    evidence_.add_overlaps(cell, -1, left_);
  }

  Site take(std::size_t source) {
    const Site cell = cells_[source];
    cells_.erase(cells_.begin() + static_cast<std::ptrdiff_t>(source));
    evidence_.add_overlaps(cell, 1, left_);
    return cell;
  }

  [[nodiscard]] std::vector<double> logs() const {
    std::vector<double> logs = left_;
    for (const Site cell : cells_) {
      logs[index(cell)] = ruled_out;
    }
    return logs;
  }

  /// With one source missing, offers another a random cell, by Metropolis's rule with the missing
  /// one summed out. So two can move at once, where the readings let neither move alone.
  /// Returns the chances for the missing one.
  std::vector<double> shake(RandomStream& random) {
    std::vector<double> chances = logs();
    const double before = into_chances(chances);
    const std::vector<Site>& open = evidence_.law().grid.open_cells;
    const Site offered = open[random.below(open.size())];
    if (std::ranges::count(cells_, offered) > 0) {
      return chances;
    }
    const Site held = take(random.below(cells_.size()));
    const double gain = left_[index(offered)] - left_[index(held)];
    put(offered);
    std::vector<double> moved = logs();
    if (std::log(random.uniform()) < gain + into_chances(moved) - before) {
      return moved;
    }
    take(cells_.size() - 1);
    put(held);
    return chances;
  }

 private:
  const SourceEvidence& evidence_;
  std::vector<double> left_;
  std::vector<Site> cells_;
};

SourceEvidence::SourceEvidence(std::shared_ptr<const SourceLaw> law)
    : law_(std::move(law)), support_(law_->grid.cells(), ruled_out) {
  for (const Site cell : law_->grid.open_cells) {
    support_[index(cell)] = 0;
  }
}

void SourceEvidence::add(const Probe& probe, double value) {
  const double shown = value / probe.noise.sd;
  const double unit = law_->strength / probe.noise.sd;
  Response response{.site = probe.site};
  if (probe.sum == nullptr) {
    response.level = unit * law_->grid.boxes[index(probe.site)].gain();
    add_to_box(probe.site, response.level * (shown - response.level / 2), support_);
  } else {
    std::vector<double> levels(support_.size());
    for (const Term& term : *probe.sum) {
      levels.at(index(term.site)) += unit * term.weight;
    }
    cell_array(support_) += cell_array(levels) * (shown - cell_array(levels) / 2);
    response.by_cell = std::make_shared<const std::vector<double>>(std::move(levels));
  }
  if (law_->count > 1) {
    responses_.push_back(std::move(response));
  }
}

void SourceEvidence::add_to_box(Site site, double amount, std::span<double> cells) const {
  const SensedBox& box = law_->grid.boxes[index(site)];
  for (std::size_t row = box.row; row < box.row + box.height; ++row) {
    for (double& cell : cells.subspan(row * law_->grid.columns + box.column, box.width)) {
      cell += amount;
    }
  }
}

void SourceEvidence::add_overlaps(Site cell, double times, std::span<double> cells) const {
  for (const auto& [site, level, by_cell] : responses_) {
    if (by_cell) {
      const auto levels = Eigen::ArrayXd::Map(by_cell->data(), cell_array(cells).size());
      cell_array(cells) += times * (*by_cell)[index(cell)] * levels;
    } else if (law_->grid.covers(site, cell)) {
      add_to_box(site, times * level * level, cells);
    }
  }
}

// Places the sources one by one, and then moves each in turn until a whole round moves none.
std::vector<Suspect> SourceEvidence::suspects() const {
  constexpr double rounding = 1e-6;
  const std::size_t count = law_->count;
  Placement placement(*this);
  while (placement.cells().size() + 1 < count) {
    std::vector<double> logs = placement.logs();
    placement.put(heaviest_cell(logs));
  }
  std::vector<Suspect> settled;
  for (std::optional<Site> held;; held = placement.take(0)) {
    std::vector<double> logs = placement.logs();
    const Site best = heaviest_cell(logs);
    const double most = logs[index(best)];
    if (!held || most - logs[index(*held)] > rounding * (1 + std::abs(most))) {
      held = best;
      settled.clear();
    }
    into_chances(logs);
    settled.push_back({*held, std::move(logs)});
    if (settled.size() == count) {
      return settled;
    }
    placement.put(*held);
  }
}

std::vector<Site> SourceEvidence::draw(std::size_t worlds, std::span<const Suspect> suspects,
                                       Key key) const {
  const std::size_t count = law_->count;
  RandomStream random(key);
  std::vector<Site> drawn;
  if (responses_.empty()) {
    std::vector<double> chances = support_;
    into_chances(chances);
    const CellPicker picker(std::move(chances));
    while (drawn.size() < worlds * count) {
      const Site cell = picker.pick(random);
      if (std::ranges::count(std::span(drawn).last(drawn.size() % count), cell) == 0) {
        drawn.push_back(cell);
      }
    }
    return drawn;
  }

  // Each step redraws one source, and gives several worlds that differ only in that one.
  constexpr std::size_t worlds_a_step = 8;
  const std::size_t steps = std::max(worlds / worlds_a_step, 2 * count);
  std::vector<std::size_t> order(worlds);
  std::iota(order.begin(), order.end(), 0);
  for (std::size_t left = worlds; left > 1; --left) {
    std::swap(order[left - 1], order[random.below(left)]);
  }
  Placement placement(*this);
  for (const Suspect& suspect : suspects) {
    placement.put(suspect.cell);
  }
  drawn.resize(worlds * count);
  const std::size_t warm_up = 2 * count;
  for (std::size_t step = 0, made = 0; made < worlds; ++step) {
    placement.take(random.below(count));
    const CellPicker picker(placement.shake(random));
    for (; step >= warm_up && made < (step + 1 - warm_up) * worlds / steps; ++made) {
      const std::span<Site> world = std::span(drawn).subspan(order[made] * count, count);
      std::ranges::copy(placement.cells(), world.begin());
      world.back() = picker.pick(random);
    }
    placement.put(picker.pick(random));
  }
  return drawn;
}

}  // namespace sonde
