#include <algorithm>
#include <cmath>
#include <ranges>
#include <tuple>
#include <utility>

#include "sonde/core/normal.h"
#include "sonde/planners/region_sensing/region_sensing.h"

namespace sonde {
namespace {

/// One round of Malloy and Nowak's compressive adaptive sense and search.
struct CassStage {
  SensedBox size;
  std::size_t rivals = 2;
  std::size_t repeats = 1;  ///< Readings of each rival.
};

struct CassSchedule {
  std::vector<SensedBox> sizes;  ///< From the largest.
  std::vector<CassStage> stages;
  std::size_t sources = 1;
  bool once = false;
};

/// Sets the repeats in proportion to each stage's number and size. Returns the chance of keeping
/// the source throughout.
double spread_effort(std::span<CassStage> stages, double effort, double signal) {
  double success = 1;
  for (double number = 1; CassStage & stage : stages) {
    stage.repeats = static_cast<std::size_t>(std::ceil(effort * number++ * stage.size.cells()));
    const double lead = signal * stage.size.gain() * std::sqrt(static_cast<double>(stage.repeats));
    success *= mean_over_noise(
        [&](double z) { return std::pow(chance_below(z + lead), stage.rivals - 1); });
  }
  return success;
}

CassSchedule cass_schedule(const SensedGrid& grid, double signal, double success) {
  CassSchedule schedule;
  for (const SensedBox& box : std::views::reverse(grid.boxes)) {
    if (schedule.sizes.empty() || box.cells() != schedule.sizes.back().cells()) {
      schedule.sizes.push_back(box);
      schedule.stages.push_back({.size = box});
    }
  }
  if (schedule.stages.size() > 1) {  // It starts with quarters.
    schedule.stages.erase(schedule.stages.begin());
    schedule.stages.front().rivals = 4;
  }
  double low = 1e-9;
  double high = 1e9;
  for (int halving = 0; halving < 48; ++halving) {
    const double middle = std::sqrt(low * high);
    (spread_effort(schedule.stages, middle, signal) >= success ? high : low) = middle;
  }
  spread_effort(schedule.stages, high, signal);
  return schedule;
}

/// Replaces each box by the two of this size at its ends.
std::vector<SensedBox> halves_of(std::span<const SensedBox> boxes, const SensedBox& size) {
  std::vector<SensedBox> halves;
  for (const SensedBox& box : boxes) {
    halves.push_back({box.column, box.row, size.width, size.height});
    halves.push_back({box.column + box.width - size.width, box.row + box.height - size.height,
                      size.width, size.height});
  }
  return halves;
}

Site site_of_box(const SensedBox& box, const SensedGrid& grid) {
  const auto order = [](const SensedBox& one) {
    return std::tuple(one.cells(), one.row, one.column);
  };
  const auto found = std::ranges::lower_bound(grid.boxes, order(box), {}, order);
  return Site{static_cast<std::uint32_t>(found - grid.boxes.begin())};
}

/// Its state follows from the readings, so a new one can take over at any time.
class Cass final : public Planner {
 public:
  explicit Cass(std::shared_ptr<const CassSchedule> schedule) : schedule_(std::move(schedule)) {}

  Decision decide(const Situation& situation, Key /*key*/) override {
    const auto& search = dynamic_cast<const SourceSearch&>(situation.belief);
    if (rivals_.empty()) {
      start_pass(search.grid());
    }
    for (const Reading& reading : situation.readings.subspan(heard_)) {
      if (reading.value && reading.probe.site == next(search.grid())) {
        hear(*reading.value, search);
      }
    }
    heard_ = situation.readings.size();
    return schedule_->once && passes_ >= schedule_->sources ? Decision{}
                                                            : sense_region(next(search.grid()));
  }

 private:
  [[nodiscard]] Site next(const SensedGrid& grid) const {
    return site_of_box(rivals_[taken_ % rivals_.size()], grid);
  }

  void start_pass(const SensedGrid& grid) {
    rivals_ = {{.width = grid.columns, .height = grid.rows}};
    if (schedule_->sizes.size() > 1) {
      rivals_ = halves_of(rivals_, schedule_->sizes.front());
    }
    start_stage(0);
  }

  void start_stage(std::size_t stage) {
    stage_ = stage;
    rivals_ = halves_of(rivals_, schedule_->stages[stage].size);
    totals_.assign(rivals_.size(), 0);
    taken_ = 0;
  }

  void hear(double value, const SourceSearch& search) {
    const std::size_t rival = taken_++ % rivals_.size();
    for (const SensedBox& cell : found_) {
      const SensedBox& box = rivals_[rival];
      value -= box.covers(cell.column, cell.row) ? search.strength() * box.gain() : 0;
    }
    totals_[rival] += value;
    if (taken_ < rivals_.size() * schedule_->stages[stage_].repeats) {
      return;
    }
    const SensedBox kept = rivals_[std::ranges::max_element(totals_) - totals_.begin()];
    if (stage_ + 1 < schedule_->stages.size()) {
      rivals_ = {kept};
      start_stage(stage_ + 1);
      return;
    }
    ++passes_;
    found_.push_back(kept);
    if (found_.size() == schedule_->sources) {
      found_.erase(found_.begin());  // The next pass looks for that one again.
    }
    start_pass(search.grid());
  }

  std::shared_ptr<const CassSchedule> schedule_;
  std::size_t heard_ = 0;
  std::size_t passes_ = 0;
  std::vector<SensedBox> found_;
  std::size_t stage_ = 0;
  std::vector<SensedBox> rivals_;
  std::vector<double> totals_;
  std::size_t taken_ = 0;  ///< In this stage.
};

PlannerSetup set_up_cass(const Options& options, const Problem& problem) {
  const SourceSearch& search = source_search_of(problem, options);
  CassSchedule schedule =
      cass_schedule(search.grid(), signal_to_noise(search, problem), options.number("success"));
  schedule.sources = search.suspects().size();
  schedule.once = options.flag("once");
  return PlannerFactory([shared = std::make_shared<const CassSchedule>(std::move(schedule))] {
    return std::make_unique<Cass>(shared);
  });
}

}  // namespace

PlannerKind cass_planner() {
  return {.name = "cass",
          .help = "for sources: keeps the brightest quarter, and then the brighter half of each",
          .options = {{.name = "success",
                       .type = OptionType::number,
                       .help = "readings are repeated until a pass has this chance of finding a "
                               "lone source",
                       .fallback = 0.95,
                       .above = 0,
                       .most = 0.999999},
                      {.name = "once",
                       .type = OptionType::flag,
                       .help = "end the mission after one pass for each source",
                       .fallback = false}},
          .make = set_up_cass};
}

}  // namespace sonde
