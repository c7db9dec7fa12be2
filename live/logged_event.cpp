#include "sonde/live/logged_event.h"

namespace sonde {
namespace {

bool play_timeless_event(const LogRow& row, std::size_t vehicle, LiveMission& mission) {
  const Domain& domain = mission.setup().domain();
  const Names& places = mission.setup().operation().scenario(vehicle).places;
  if (row.event == "arrived" && mission.underway(vehicle) &&
      (row.to.empty() || Place{places.index(row.to)} == mission.state(vehicle).place)) {
    if (row.details.risk) {
      mission.give_risk(*row.details.risk, vehicle);
    }
    mission.arrive(vehicle);
  } else if (row.event == "arrived" || row.event == "departed") {
    if (row.to.empty()) {
      throw InputError("the move has no place");
    }
    mission.move(row.to, vehicle, {row.event == "departed", row.details.risk});
    return true;
  } else if (row.event == "lost") {
    mission.lose(vehicle);
  } else if (row.event == "query") {
    mission.change_query();
  } else if ((row.event == "reading" || row.event == "missed") && row.readings.size() == 1) {
    const auto& [name, value, meant] = row.readings.front();
    mission.read(name.site ? domain.sites[index(*name.site)] : "",
                 name.attribute ? domain.attributes[index(*name.attribute)] : "", value, vehicle);
  } else {
    throw InputError(in_quotes(row.event) + " is not an event, or lacks its site or attribute");
  }
  return false;
}

}  // namespace

bool play_event(const LogRow& row, std::size_t vehicle, LiveMission& mission) {
  if (row.time_s && mission.setup().heeds_time()) {
    LiveMission rehearsal = mission;  // Time must not pass for an event that is refused.
    rehearsal.pass_time(*row.time_s);
    play_timeless_event(row, vehicle, rehearsal);
    mission.pass_time(*row.time_s);
  }
  return play_timeless_event(row, vehicle, mission);
}

}  // namespace sonde
