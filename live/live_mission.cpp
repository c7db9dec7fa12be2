#include "sonde/live/live_mission.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sonde/core/spelling.h"
#include "sonde/core/unicode.h"
#include "sonde/live/detours.h"
#include "sonde/sim/mission/play.h"
#include "sonde/sim/risk/ledger.h"

namespace sonde {
namespace {

/// Whether trying again is of no use. Only a study with a `loss` has readings that go astray.
bool shows_nothing(const LiveSetup& setup, const Probe& probe) {
  return setup.operation().loss == 0 ||
         (setup.as_trial && std::ranges::any_of(setup.in.simulator.truth().gaps, [&](Probe gap) {
            return gap.site == probe.site && gap.attribute == probe.attribute;
          }));
}

void check_crews_risk(std::optional<double> risk) {
  if (risk && (std::isnan(*risk) || *risk < 0 || *risk > 1)) {
    throw InputError(fmt::format("a risk is a chance from 0 to 1, not {}", *risk));
  }
}

std::string stray_words(const Scenario& scenario, std::uint32_t step, Place from, Place to,
                        const std::string& fault) {
  return fmt::format("Move {}, from {} to {}, {}.", step, in_quotes(scenario.places[index(from)]),
                     in_quotes(scenario.places[index(to)]), fault);
}

}  // namespace

LiveMission::LiveMission(const Study& study, const LiveOptions& options)
    : setup_(std::make_shared<const LiveSetup>(study, options)),
      mission_(setup_->operation(), setup_->in.simulator.scorers(),
               key_for(Purpose::scoring, setup_->run)),
      checked_(setup_->operation().scored().prior),
      warnings_(setup_->warnings) {
  for (std::size_t vehicle = 0; vehicle < setup_->vehicles.size(); ++vehicle) {
    fleet_.push_back({.state = mission_.state(vehicle)});
  }
}

void LiveMission::check_vehicle(std::size_t vehicle) const {
  if (vehicle >= fleet_.size()) {
    throw InputError(fmt::format("there is no vehicle {}; the study has {}, numbered from 0",
                                 vehicle, fleet_.size()));
  }
}

std::size_t LiveMission::vehicle_named(std::string_view name) const {
  const std::vector<std::string>& names = setup_->vehicles;
  if (const auto found = std::ranges::find(names, composed(name)); found != names.end()) {
    return found - names.begin();
  }
  for (std::size_t vehicle = 0; vehicle < names.size(); ++vehicle) {
    if (const std::string_view whole = without_zero_decimals(name);
        whole == names[vehicle] ||
        (whole == std::to_string(vehicle) && std::ranges::count(names, whole) == 0)) {
      return vehicle;
    }
  }
  throw InputError(unknown_name("vehicle", name, names));
}

void LiveMission::move(std::string_view place, std::size_t vehicle, const MoveDetails& details) {
  check_vehicle(vehicle);
  const Place to{setup_->operation().scenario(vehicle).places.index(place)};
  check_crews_risk(details.risk);
  if (fleet_[vehicle].lost) {
    throw InputError("the vehicle was lost, so it cannot move");
  }
  const std::size_t events = events_;
  Unit& unit = fleet_[vehicle];
  if (unit.underway) {
    arrive(vehicle);
  }
  if (setup_->operation().delay_s == 0) {
    unit.overdue.insert(unit.overdue.end(), due(vehicle).begin(), due(vehicle).end());
  }
  land(vehicle, mission_);
  catch_up(mission_);
  if (setup_->as_trial) {
    static_cast<void>(mission_.situation(vehicle));  // See hear().
  }
  if (replays()) {
    forks_.push_back(std::make_shared<const Fork>(Fork{mission_, events, to}));
  }

  Arena arena;
  const Move made = booked_move(vehicle, to, details, arena);
  mission_.apply(Departed{vehicle, made.probes});
  unit.state.moves_left = std::max(unit.state.moves_left, 1U);
  unit.state = unit.state.after(made);
  unit.landing = Arrived{vehicle, unit.state};
  unit.probes.assign(made.probes.begin(), made.probes.end());
  unit.underway = true;
  ++events_;
  if (!details.underway) {
    arrive(vehicle);
  }
}

Move LiveMission::booked_move(std::size_t vehicle, Place to, const MoveDetails& details,
                              Arena& arena) {
  Unit& unit = fleet_[vehicle];
  const Scenario& scenario = setup_->operation().scenario(vehicle);
  const MadeMove made = move_made(scenario, unit.state, to, details.risk, arena);
  const Ledger* ledger = mission_.ledger(vehicle);
  std::string fault = made.fault;
  if (fault.empty() && ledger != nullptr &&
      std::ranges::count(ledger->admissible(), to, &Move::to) == 0) {
    fault = fmt::format("was not admitted by the risk bound. Its risk of {:.3g} is booked",
                        made.move.risk);
  }
  const Guess before{unit.state, unit.risk_known, mission_.departures() + 1, warnings_.size()};
  if (!fault.empty()) {
    unit.strayed = true;
    warnings_.push_back(stray_words(scenario, before.step, unit.state.place, to, fault));
  }
  unit.off_study = made.off_study ? std::optional(before) : std::nullopt;
  unit.risk_known = unit.risk_known && made.risk_known;
  return made.move;
}

void LiveMission::give_risk(double risk, std::size_t vehicle) {
  check_vehicle(vehicle);
  check_crews_risk(risk);
  Unit& unit = fleet_[vehicle];
  if (!unit.off_study) {
    return;
  }
  const auto& [from, risk_known, step, warning] = *unit.off_study;
  const Scenario& scenario = setup_->operation().scenario(vehicle);
  Arena arena;
  const MadeMove made = move_made(scenario, from, unit.state.place, risk, arena);
  warnings_[warning] = stray_words(scenario, step, from.place, made.move.to, made.fault);
  unit.state.risk = from.risk + risk;
  unit.landing = Arrived{vehicle, unit.state};
  unit.risk_known = risk_known;
  ++events_;
}

void LiveMission::arrive(std::size_t vehicle) {
  check_vehicle(vehicle);
  Unit& unit = fleet_[vehicle];
  if (!unit.underway) {
    throw InputError("the vehicle is not underway, so it cannot arrive");
  }
  unit.underway = false;
  now_s_ = std::max(now_s_, unit.state.time_s);
  ++arrivals_;
  ++events_;
}

void LiveMission::lose(std::size_t vehicle) {
  check_vehicle(vehicle);
  if (fleet_[vehicle].underway) {
    arrive(vehicle);
  }
  // Late readings of its earlier moves may still come.
  for (const Probe& probe : std::exchange(fleet_[vehicle].probes, {})) {
    mission_.apply(Missed{vehicle, probe});
  }
  fleet_[vehicle].lost = true;
  ++events_;
}

void LiveMission::land(std::size_t vehicle, Mission& mission) const {
  const Unit& unit = fleet_[vehicle];
  if (unit.underway || !unit.landing) {
    return;
  }
  while (setup_->operation().delay_s == 0 && !mission.due(vehicle).empty()) {
    mission.apply(Missed{vehicle, mission.due(vehicle).front()});
  }
  mission.apply(*unit.landing);
}

Probe LiveMission::probe_meant(const ProbeName& name, std::size_t vehicle) const {
  check_vehicle(vehicle);
  std::vector<Probe> open = fleet_[vehicle].overdue;
  open.insert(open.begin(), due(vehicle).begin(), due(vehicle).end());
  const std::optional<Probe> probe = name.among(open, setup_->domain());
  return probe ? *probe : probe_named(name, vehicle);
}

Probe LiveMission::probe_named(const ProbeName& name, std::size_t vehicle) const {
  const Domain& domain = setup_->domain();
  const Unit& unit = fleet_[vehicle];
  for (const std::span<const Probe> probes : {due(vehicle), std::span(unit.overdue)}) {
    if (const std::optional<Probe> probe = name.among(probes, domain)) {
      return *probe;
    }
  }
  if (unit.off_study && name.site && name.attribute) {
    return {*name.attribute, *name.site, domain.traits[index(*name.attribute)].noise};
  }
  throw InputError(unread_text(name, due(vehicle), domain));
}

void LiveMission::read(std::string_view site, std::string_view attribute,
                       const std::optional<Answer>& value, std::size_t vehicle) {
  check_vehicle(vehicle);
  const Probe probe = probe_named(probe_name(setup_->domain(), site, attribute), vehicle);
  const Reading reading{
      probe, value ? std::optional(value_read(*value, probe, setup_->domain())) : std::nullopt};
  const bool was_due = std::ranges::count(due(vehicle), probe) > 0;
  if (value || shows_nothing(*setup_, probe)) {
    hear({vehicle, reading});
  } else {
    mission_.apply(Missed{vehicle, probe});
  }
  odd_.note(reading, *setup_->operation().scored().prior);
  std::vector<Probe>& overdue = fleet_[vehicle].overdue;
  if (const auto late = std::ranges::find(overdue, probe); !was_due && late != overdue.end()) {
    overdue.erase(late);
  }
  ++events_;
}

// Only an exact reading can be impossible. A belief that samples may depend on when it takes its
// readings in, so a trial's does that only when the simulator's does.
void LiveMission::hear(const Heard& event) try {
  const bool exact = event.reading.value && event.reading.probe.noise.exact();
  if (exact && !setup_->as_trial) {
    mission_.apply_if_possible(event);
    return;
  }
  if (exact) {
    checked_ = checked_->given({&event.reading, 1});
  }
  mission_.apply(event);
} catch (const ImpossibleReading& error) {
  throw InputError(error.what());
}

void LiveMission::catch_up(Mission& mission) const {
  if (!setup_->as_trial) {
    mission.score_as_planned();
  }
  mission.review_query(arrivals_, now_s_);
}

void LiveMission::change_query() {
  if (present().phase() + 1 == setup_->operation().phases.size()) {
    throw InputError("the study has no further [[next_query]]");
  }
  mission_.review_query(arrivals_, now_s_);
  mission_.apply(QueryChanged{});
  ++events_;
}

void LiveMission::pass_time(double now_s) {
  if (!std::isfinite(now_s) || now_s < 0) {
    throw InputError(fmt::format("a time is the seconds since the start, not {}", now_s));
  }
  if (now_s > now_s_) {
    mission_.review_query(arrivals_, now_s_);
    now_s_ = now_s;
  }
}

// In any other operation each decision has a planner of its own, and a clock repeats nothing.
// Only a planner that made the earlier decisions knows how much of a `best_share` is used up.
bool LiveMission::replays() const {
  const Operation& operation = setup_->operation();
  return (setup_->as_trial || operation.scored().query.objective.best_share < 1) &&
         operation.plain() && !setup_->timed && !stand_in_;
}

Mission LiveMission::present() const {
  Mission now = mission_;
  for (std::size_t vehicle = 0; vehicle < fleet_.size(); ++vehicle) {
    land(vehicle, now);
  }
  catch_up(now);
  return now;
}

Situation LiveMission::situation(std::size_t vehicle) {
  check_vehicle(vehicle);
  shown_ = std::make_shared<Mission>(present());
  return shown_->situation(vehicle, setup_->run.interrupt);
}

const Problem& LiveMission::problem(std::size_t vehicle) const {
  check_vehicle(vehicle);
  return setup_->operation().phases[present().phase()].vehicles[vehicle];
}

}  // namespace sonde
