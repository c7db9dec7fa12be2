#include "sonde/live/mission_log.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "sonde/live/logged_event.h"
#include "sonde/live/move_inference.h"

namespace sonde {
namespace {

constexpr const char* how_to_give_moves =
    "Give each move's place in a column 'to', or give a file of moves with --moves";

/// Rows that cannot be sorted must already be in order.
void check_order(std::span<const LogRow> rows, std::optional<double> LogRow::*when) {
  std::optional<double> latest;
  for (const LogRow& row : rows) {
    if (row.*when && row.*when < latest) {
      throw InputError(row.where,
                       "the row is dated before one above it. Put the oldest first, or give every "
                       "row a 'step', or a 'time' with its date");
    }
    latest = std::max(latest, row.*when);
  }
}

/// From the first event on, rows stay as they are.
void put_rows_in_order(std::span<LogRow> rows, bool several_files) {
  rows = {rows.begin(),
          std::ranges::find_if(rows, [](const LogRow& row) { return !row.event.empty(); })};
  const auto stepless = std::ranges::find(rows, std::optional<double>(), &LogRow::step);
  const auto has = [](const std::optional<double>& number) { return number.has_value(); };
  if (stepless == rows.end()) {
    std::ranges::stable_sort(rows, {}, [](const LogRow& row) {
      return std::tuple(row.step, std::string_view(row.vehicle), row.to.empty());
    });
  } else if (several_files || std::ranges::any_of(rows, has, &LogRow::step)) {
    throw InputError(stepless->where, several_files
                                          ? "the row has no 'step' to match moves with readings"
                                          : "the row has no 'step', though others have");
  } else if (std::ranges::all_of(rows, has, &LogRow::time_s)) {
    std::ranges::stable_sort(rows, {}, &LogRow::time_s);
  } else {
    check_order(rows, &LogRow::time_s);
    check_order(rows, &LogRow::day);
  }
}

/// Tells a mission of rows, and works out which of them begin a move.
class LogPlayer {
 public:
  explicit LogPlayer(LiveMission& mission)
      : mission_(mission), setup_(mission.setup()), last_(setup_.vehicles.size()) {}

  /// Plays the first of the rows.
  void play(std::span<const LogRow> rows) {
    const LogRow& row = rows.front();
    if (row.vehicle.empty() && last_.size() > 1) {
      throw InputError("the study has a fleet, so each row needs a 'vehicle': " +
                       listed(setup_.vehicles));
    }
    const std::size_t vehicle = vehicle_of(row);
    if (!row.event.empty()) {
      const bool moved = play_event(row, vehicle, mission_);
      last_step_ += moved ? 1 : 0;
      last_[vehicle] = {moved || last_[vehicle].made, std::nullopt, mission_.underway(vehicle)};
      return;
    }
    if (row.time_s && setup_.heeds_time()) {
      mission_.pass_time(*row.time_s);
    }
    LastMove& last = last_[vehicle];
    if (begins_move(row, vehicle)) {
      check_step(row);
      mission_.move(row.to.empty() ? inferred_place(rows, vehicle) : row.to, vehicle, row.details);
      last = {true, row.step, row.details.underway};
    } else if (!row.to.empty() && !is_at(row.to, vehicle)) {
      throw InputError(
          fmt::format("an earlier row of this step goes elsewhere than {}", in_quotes(row.to)));
    } else if (last.underway && !row.details.underway &&
               (!row.to.empty() || setup_.operation().delay_s == 0)) {
      mission_.arrive(vehicle);
      last.underway = false;
    }
    if (row.details.risk) {
      mission_.give_risk(*row.details.risk, vehicle);
    }
    for (const LoggedReading& reading : row.readings) {
      read(reading, vehicle);
    }
    if (row.failed) {
      mission_.lose(vehicle);
    }
  }

 private:
  struct LastMove {
    bool made = false;
    std::optional<double> step;
    bool underway = false;
  };

  /// A lone vehicle may go by any one name.
  [[nodiscard]] std::size_t vehicle_of(const LogRow& row) {
    if (last_.size() > 1) {
      return mission_.vehicle_named(row.vehicle);
    }
    if (!row.vehicle.empty() && !lone_name_.empty() && row.vehicle != lone_name_) {
      throw InputError(fmt::format("the study has one vehicle, and the log has {} and {}",
                                   in_quotes(lone_name_), in_quotes(row.vehicle)));
    }
    lone_name_ = row.vehicle.empty() ? lone_name_ : row.vehicle;
    return 0;
  }

  [[nodiscard]] bool is_at(const std::string& place, std::size_t vehicle) const {
    return Place{setup_.operation().scenario(vehicle).places.index(place)} ==
           mission_.state(vehicle).place;
  }

  [[nodiscard]] bool begins_move(const LogRow& row, std::size_t vehicle) const {
    const LastMove& last = last_[vehicle];
    if (!last.made || row.step) {
      return !last.made || row.step != last.step;
    }
    if (!row.to.empty() && (last.underway || !is_at(row.to, vehicle))) {
      return !is_at(row.to, vehicle);
    }
    std::vector<Probe> due(mission_.due(vehicle).begin(), mission_.due(vehicle).end());
    return !take_readings(row, due);
  }

  // A move that is left out would leave its risk out too. A fleet's moves may end in any order.
  void check_step(const LogRow& row) {
    while (row.step && *row.step > last_step_ + 1 && make_silent_move()) {
      ++last_step_;
    }
    if (row.step && *row.step > last_step_ + 1 && (last_.size() == 1 || row.to.empty())) {
      throw InputError(fmt::format("step {} is missing, perhaps since its move read nothing. {}",
                                   last_step_ + 1, how_to_give_moves));
    }
    last_step_ = row.step.value_or(0);
  }

  [[nodiscard]] std::string inferred_place(std::span<const LogRow> rows, std::size_t vehicle) {
    const LogRow& row = rows.front();
    if (row.readings.empty() || !row.readings.front().name.site) {
      throw InputError("the row has neither a 'site' nor a place to go 'to'");
    }
    const Names& names = setup_.operation().scenario(vehicle).places;
    const std::string& site = setup_.domain().sites[index(*row.readings.front().name.site)];
    std::vector<std::string> places = places_that_fit(mission_, vehicle, rows, site);
    while (places.empty() && !row.step && make_silent_move()) {
      places = places_that_fit(mission_, vehicle, rows, site);
    }
    if (places.size() == 1 || (places.empty() && names.find(site))) {
      return places.empty() ? site : places.front();
    }
    if (const std::optional<Advice> advice = trials_advice();
        advice && std::ranges::count(places, *advice->next) > 0) {
      return *advice->next;
    }
    throw InputError(fmt::format(
        "the log does not show where the vehicle went: from {}, {} {}. {}",
        in_quotes(names[index(mission_.state(vehicle).place)]),
        places.empty() ? "no move reads" : "the moves to " + listed(places) + " all read",
        in_quotes(site), how_to_give_moves));
  }

  /// A simulated vehicle does as it is told, so its planner knows what its readings do not show.
  [[nodiscard]] std::optional<Advice> trials_advice() const {
    if (!setup_.as_trial || !setup_.operation().plain() || setup_.timed) {
      return std::nullopt;
    }
    Advice advice = mission_.advise(0, 0);
    return advice.next ? std::optional(std::move(advice)) : std::nullopt;
  }

  /// Makes the trial's next move if that reads nothing.
  bool make_silent_move() {
    const std::optional<Advice> advice = trials_advice();
    if (advice && advice->reads.empty()) {
      mission_.move(*advice->next);
    }
    return advice && advice->reads.empty();
  }

  void read(const LoggedReading& reading, std::size_t vehicle) {
    const ProbeName& name = reading.name;
    const Domain& domain = setup_.domain();
    if (reading.meant) {
      mission_.read(name.site ? domain.sites[index(*name.site)] : "",
                    name.attribute ? domain.attributes[index(*name.attribute)] : "", reading.value,
                    vehicle);
      return;
    }
    const std::vector<Probe> due(mission_.due(vehicle).begin(), mission_.due(vehicle).end());
    const auto fits = [&](const Probe& probe) { return name.fits(probe); };
    if (std::ranges::count_if(due, fits) == 1) {
      const Probe& probe = *std::ranges::find_if(due, fits);
      mission_.read(domain.sites[index(probe.site)], domain.attributes[index(probe.attribute)],
                    std::nullopt, vehicle);
    }
  }

  LiveMission& mission_;
  const LiveSetup& setup_;
  std::vector<LastMove> last_;  ///< By vehicle.
  double last_step_ = 0;
  std::string lone_name_;
};

}  // namespace

LoggedMission resume_mission(const Study& study, LiveOptions options,
                             std::span<const std::filesystem::path> files) {
  LogLayout layout;
  std::vector<LogRow> rows;
  for (const std::filesystem::path& file : files) {
    LogFile log = read_log_file(file, study, options);
    layout = std::move(log.layout);
    rows.insert(rows.end(), log.rows.begin(), log.rows.end());
  }
  put_rows_in_order(rows, files.size() > 1);
  LiveMission mission(study, options);
  LogPlayer player(mission);
  for (std::size_t at = 0; at < rows.size(); ++at) {
    try {
      player.play(std::span(rows).subspan(at));
    } catch (const InputError& error) {
      throw InputError(rows[at].where, error.what());
    }
  }
  return {std::move(mission), std::move(layout)};
}

}  // namespace sonde
