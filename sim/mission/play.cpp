#include "sonde/sim/mission/play.h"

#include <algorithm>
#include <array>
#include <utility>

#include "sonde/core/cpu_clock.h"

namespace sonde {

Play::Play(const Simulator& simulator, const Simulator::Run& run, Luck luck, Trial& trial)
    : simulator_(simulator),
      operation_(simulator.operation()),
      run_(run),
      luck_(luck),
      metrics_(luck == Luck::fair ? simulator.metrics() : std::span<const Metric>()),
      trial_(trial),
      mission_(operation_, simulator.scorers(), key_for(Purpose::scoring, run)),
      fleet_(operation_.vehicles()) {
  for (const Metric& metric : metrics_) {
    trial_.metrics[metric.name] = 0;
  }
}

void Play::fly(const PlannerFactory& make_planner, std::span<const MoveRecord> flown) {
  const Truth& truth = simulator_.truth();
  world_.emplace(*operation_.scored().prior->domain(), truth, key_for(Purpose::truth, run_),
                 key_for(Purpose::noise, run_));
  const Key key = key_for(luck_ == Luck::fair ? Purpose::motion : Purpose::twin_motion, run_);
  for (std::size_t vehicle = 0; vehicle < fleet_.size(); ++vehicle) {
    const MotionFactory& make_motion =
        truth.motions.empty() ? operation_.scenario(vehicle).motion : truth.motions[vehicle];
    fleet_[vehicle].motion = make_motion(vehicle == 0 ? key : key.child(~vehicle), luck_);
    std::vector<Place> route;
    for (const MoveRecord& move : flown) {
      if (move.vehicle == vehicle) {
        route.push_back(move.to);
      }
    }
    fleet_[vehicle].motion->expect(route);
  }
  for (const Gauges& kind : luck_ == Luck::fair ? simulator_.gauges() : std::span<const Gauges>()) {
    gauges_.push_back(
        kind.make(world_->bank(), key_for(Purpose::gauges, run_).child(gauges_.size())));
  }

  const std::unique_ptr<Planner> planner = make_planner();
  while (true) {
    review();
    for (std::size_t vehicle = 0; vehicle < fleet_.size(); ++vehicle) {
      if (std::exchange(fleet_[vehicle].idle, false)) {
        depart(vehicle, *planner);
      }
    }
    read_gauges();
    if (events_.empty()) {
      return;
    }
    // No vehicle decides until all that happens at one moment is known.
    for (now_s_ = events_.next_time(); !events_.empty() && events_.next_time() == now_s_;) {
      std::visit([this](const auto& event) { handle(event); }, events_.take_next());
    }
  }
}

void Play::review() {
  if (operation_.plain() && !trial_.moves.empty()) {
    trial_.moves.back().score = mission_.told_score();
  }
  mission_.review_query(trial_.moves.size(), now_s_);
  if (!settled_ && mission_.settled()) {
    settled_ = spent();
    end_with(Ending::threshold);
  }
}

void Play::depart(std::size_t vehicle, Planner& planner) {
  const VehicleState& state = mission_.state(vehicle);
  if (!mission_.can_move(vehicle)) {
    end_with(state.moves_left == 0 ? Ending::moves : Ending::no_move);
    return;
  }
  stop_if_interrupted();
  Craft& craft = fleet_[vehicle];
  craft.record = {.vehicle = static_cast<std::uint32_t>(vehicle), .from = state.place};
  const std::optional<Order> order =
      settled_ ? mission_.send_home(vehicle, planner) : ask(vehicle, planner, craft.record);
  if (!order) {
    end_with(Ending::abandoned);
    return;
  }
  craft.move = order->move;
  craft.flight = craft.motion->fly(state, craft.move);
  mission_.apply(Departed{vehicle, craft.move.probes});
  events_.add(state.after(craft.move).time_s, Landing{vehicle});
}

std::optional<Order> Play::ask(std::size_t vehicle, Planner& planner, MoveRecord& record) {
  const Key key = decision_key(run_, mission_);
  const double started = thread_cpu_seconds();
  std::optional<Order> order = mission_.decide(vehicle, planner, key, run_.interrupt);
  record.cpu_seconds = thread_cpu_seconds() - started + (order ? order->other_cpu_seconds : 0);
  record.expected = order ? order->expected : std::nullopt;
  trial_.cpu_seconds += record.cpu_seconds;
  for (const Metric& metric : metrics_) {
    const double value = metric.measure(
        mission_.situation(vehicle, run_.interrupt),
        order ? Decision{.route = {order->move.to}, .expected = order->expected} : Decision{});
    record.metrics[metric.name] = value;
    trial_.metrics[metric.name] += value;
  }
  return order;
}

// Moves are numbered as they end, so readings are heard in the order of their steps.
void Play::handle(const Landing& landing) {
  const std::size_t vehicle = landing.vehicle;
  Craft& craft = fleet_[vehicle];
  const VehicleState arrival = mission_.state(vehicle).after(craft.move);
  MoveRecord& record = trial_.moves.emplace_back(std::move(craft.record));
  record.to = arrival.place;
  record.time_s = arrival.time_s;
  record.energy_j = arrival.energy_j;
  record.distance_m = arrival.distance_m;
  record.risk = craft.move.risk;
  record.failed = craft.flight.failed;
  if (record.failed) {
    for (const Probe& probe : craft.move.probes) {
      mission_.apply(Missed{vehicle, probe});
    }
    end_with(Ending::failure);
    return;
  }

  std::vector<Site> sites;
  for (std::size_t probe = 0; probe < craft.move.probes.size(); ++probe) {
    const Site site = craft.move.probes[probe].site;
    const Delivery delivery{{.step = static_cast<std::uint32_t>(trial_.moves.size()),
                             .vehicle = record.vehicle,
                             .time_s = now_s_ + operation_.delay_s,
                             .reading = world_->read(craft.move, probe, craft.flight)},
                            drops(site)};
    if (operation_.loss > 0) {
      add_site(sites, site);
    }
    if (operation_.delay_s == 0) {
      handle(delivery);
    } else {
      events_.add(delivery.record.time_s, delivery);
    }
  }
  sent_.insert(sent_.end(), sites.begin(), sites.end());
  mission_.apply(Arrived{vehicle, arrival});
  craft.idle = true;
}

// Once the query is settled, the answer stands.
void Play::handle(const Delivery& delivery) {
  ReadingRecord record = delivery.record;
  if (delivery.dropped || settled_) {
    mission_.apply(Missed{record.vehicle, record.reading.probe});
    record.reading.value.reset();
  } else {
    mission_.apply(Heard{record.vehicle, record.reading});
    steps_.push_back(record.step);
  }
  record.reading.probe.sum = nullptr;  // The trial outlives it.
  if (!settled_) {
    trial_.readings.push_back(record);
  }
}

// Keyed like noise, so that every planner meets the same losses.
bool Play::drops(Site site) const {
  return operation_.loss > 0 &&
         RandomStream(
             key_for(Purpose::loss, run_).child(index(site)).child(std::ranges::count(sent_, site)))
                 .uniform() < operation_.loss;
}

// This follows the decisions, so that planners pay for what the belief works out for them.
void Play::read_gauges() {
  if (gauges_.empty() || (gauged_ == trial_.moves.size() && !events_.empty())) {
    return;
  }
  for (std::size_t at = 0; at < gauges_.size(); ++at) {
    const std::vector<std::string>& names = simulator_.gauges()[at].names;
    std::vector<double> values(names.size());
    gauges_[at]->measure(mission_.belief(), mission_.readings(), values);
    for (std::size_t name = 0; name < names.size(); ++name) {
      trial_.metrics[names[name]] = values[name];
      for (MoveRecord& move : std::span(trial_.moves).subspan(gauged_)) {
        move.metrics[names[name]] = values[name];
      }
    }
  }
  gauged_ = trial_.moves.size();
}

// A fleet's ending is the most telling of its vehicles'.
void Play::end_with(Ending ending) {
  using enum Ending;
  constexpr std::array rising{moves, no_move, abandoned, threshold, failure};
  trial_.ending = std::ranges::max(trial_.ending, ending, {},
                                   [&](Ending one) { return std::ranges::find(rising, one); });
}

std::span<const Reading> Play::readings_by(std::uint32_t step) const {
  return mission_.readings().first(
      static_cast<std::size_t>(std::ranges::upper_bound(steps_, step) - steps_.begin()));
}

VehicleState Play::spent() const {
  VehicleState all{.time_s = now_s_};
  for (std::size_t vehicle = 0; vehicle < fleet_.size(); ++vehicle) {
    all.moves_left += mission_.state(vehicle).moves_left;
    all.energy_j += mission_.state(vehicle).energy_j;
  }
  return settled_.value_or(all);
}

double Play::weight() const {
  double product = 1;
  for (const Craft& craft : fleet_) {
    product *= craft.motion->weight();
  }
  return product;
}

void Play::stop_if_interrupted() const {
  if (run_.interrupt != nullptr && *run_.interrupt) {
    throw Interrupted();
  }
}

}  // namespace sonde
