#include "sonde/models/acygp/belief/learning/recent_updates.h"

#include <algorithm>

namespace sonde {
namespace {

/// Up to a few megabytes, in particles and in the matrices of their kernels.
bool small_enough_to_keep(const SamplingTarget& target) {
  constexpr std::size_t most_rows = 64;
  constexpr std::size_t most_cells = std::size_t{1} << 18;
  constexpr std::size_t laws_in_rows = 24;  // A family's laws take about the room of so many.
  const auto rows = static_cast<std::size_t>(target.evidence.rows());
  const auto terms = static_cast<std::size_t>(target.model->all_terms());
  return rows < most_rows &&
         (rows + laws_in_rows) * terms * target.model->options.particles <= most_cells;
}

}  // namespace

std::shared_ptr<const Population> RecentUpdates::after(
    const std::shared_ptr<const Population>& before, std::size_t visits,
    std::span<const Reading> visit) {
  Line& line = own_line();
  Update& update =
      visits < line.size() && small_enough_to_keep(before->target()) ? line[visits] : line.back();
  const auto same = [](const Reading& a, const Reading& b) {
    return a.probe == b.probe && a.value == b.value;
  };
  if (update.before.lock() != before || !std::ranges::equal(update.visit, visit, same)) {
    const std::shared_ptr<const Population> found = before->after(visit);
    update = {before, {visit.begin(), visit.end()}, found ? found : before};
  }
  return update.after;
}

RecentUpdates::Line& RecentUpdates::own_line() {
  const std::scoped_lock lock(lock_);
  return lines_[std::this_thread::get_id()];
}

}  // namespace sonde
