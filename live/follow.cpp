#include "sonde/live/follow.h"

#include <fmt/core.h>

#include <algorithm>
#include <istream>
#include <limits>
#include <map>
#include <nlohmann/json.hpp>
#include <ostream>
#include <set>

#include "sonde/live/logged_event.h"

namespace sonde {
namespace {

using LineJson = nlohmann::ordered_json;

/// Of a line that is too long it keeps only enough to show that.
bool next_line(std::istream& in, std::string& line) {
  line.clear();
  for (char letter = 0; in.get(letter) && letter != '\n';) {
    line += letter;
    if (line.size() > longest_follow_line) {
      in.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
      return true;
    }
  }
  return in.good() || !line.empty();
}

/// One object with nothing nested in it.
LineJson parsed_line(const std::string& line) try {
  if (line.size() > longest_follow_line) {
    throw InputError(fmt::format("the line is over {} bytes long", longest_follow_line));
  }
  std::set<std::string> keys;
  const auto flat = [&](int depth, LineJson::parse_event_t met, const LineJson& part) {
    using enum LineJson::parse_event_t;
    if (met == array_start || (met == object_start && depth > 0) || (met == value && depth == 0)) {
      throw InputError("a line must be one object, with no list or object inside it");
    }
    if (met == key && !keys.insert(part.get<std::string>()).second) {
      throw InputError(in_quotes(part.get<std::string>()) + " is given twice");
    }
    return true;
  };
  return LineJson::parse(line, flat);
} catch (const LineJson::exception& error) {
  const std::string_view cause = error.what();
  throw InputError(fmt::format("the line is not JSON: {}", cause.substr(cause.find(' ') + 1, 200)));
}

/// A line's members. One that is null counts as left out.
class Request {
 public:
  explicit Request(const LineJson& json) : json_(json), event_(text("event")) {
    const std::map<std::string, std::vector<std::string>> own_keys{
        {"arrived", {"place", "risk", "time"}},
        {"ask", {"branches"}},
        {"departed", {"place", "risk", "time"}},
        {"lost", {"time"}},
        {"missed", {"site", "attribute", "time"}},
        {"query", {"time"}},
        {"reading", {"site", "attribute", "value", "time"}}};
    std::vector<std::string> known;
    if (!own_keys.contains(event_)) {
      for (const auto& [name, keys] : own_keys) {
        known.push_back(name);
      }
      throw InputError(event_.empty() ? "a line needs an 'event': " + listed(known)
                                      : unknown_name("event", event_, known));
    }
    known = own_keys.at(event_);
    known.insert(known.end(), {"event", "vehicle", "id"});
    for (const auto& member : json.items()) {
      if (std::ranges::count(known, member.key()) == 0) {
        throw InputError(unknown_name("key", member.key(), known));
      }
    }
  }

  [[nodiscard]] const std::string& event() const { return event_; }

  /// A whole number stands for its digits, since ids often are such.
  [[nodiscard]] std::string text(const char* key) const {
    const LineJson given = member(key);
    if (!given.is_null() && !given.is_string() && !given.is_number_integer()) {
      throw InputError(fmt::format("'{}' must be a text", key));
    }
    return given.is_null() ? "" : given.is_string() ? given.get<std::string>() : given.dump();
  }

  [[nodiscard]] std::optional<double> number(const char* key, double most) const {
    const LineJson given = member(key);
    if (!given.is_null() &&
        (!given.is_number() || given.get<double>() < 0 || given.get<double>() > most)) {
      throw InputError(fmt::format("'{}' must be a number from 0 to {:g}", key, most));
    }
    return given.is_null() ? std::nullopt : std::optional(given.get<double>());
  }

  [[nodiscard]] Answer value() const {
    const LineJson given = member("value");
    if (given.is_null()) {
      throw InputError("a reading needs a 'value'; if there is none, send the event 'missed'");
    }
    return given.is_number() ? Answer(given.get<double>())
                             : Answer(given.is_string() ? given.get<std::string>() : given.dump());
  }

 private:
  [[nodiscard]] LineJson member(const char* key) const { return json_.value(key, LineJson()); }

  const LineJson& json_;
  std::string event_;
};

/// With its attribute named and its value in the spelling that a log reads back.
LoggedReading reading_in(const Request& request, const LiveMission& mission, std::size_t vehicle) {
  const Domain& domain = mission.setup().domain();
  const Probe probe = mission.probe_meant(
      probe_name(domain, request.text("site"), request.text("attribute")), vehicle);
  LoggedReading reading{.name = {probe.site, probe.attribute}};
  if (request.event() == "reading") {
    reading.value =
        named_reading({probe, value_read(request.value(), probe, domain)}, domain).value;
  }
  return reading;
}

class Follower {
 public:
  Follower(Adviser& adviser, EventLog* log) : adviser_(adviser), log_(log) {}

  /// Why the conversation cannot go on; empty if it can.
  [[nodiscard]] const std::string& failure() const { return failure_; }

  [[nodiscard]] LineJson answer(const std::string& line, Moment asked) {
    LineJson reply{{"ok", true}};
    try {
      const LineJson json = parsed_line(line);
      if (json.contains("id")) {
        reply["id"] = json.at("id");
      }
      const Request request(json);
      reply.update(request.event() == "ask" ? advise(request, asked) : record(request));
    } catch (const std::exception& error) {
      reply["ok"] = false;
      reply["error"] = error.what();
    }
    return reply;
  }

 private:
  [[nodiscard]] std::optional<std::size_t> vehicle_in(const Request& request) const {
    const std::string name = request.text("vehicle");
    return name.empty() ? std::nullopt : std::optional(adviser_.vehicle_named(name));
  }

  LineJson advise(const Request& request, Moment asked) {
    const auto branches = static_cast<std::size_t>(
        request.number("branches", LiveMission::most_branches).value_or(0));
    LineJson reply =
        LineJson::parse(advice_json(adviser_.advise(asked, vehicle_in(request), branches)));
    reply["seconds"] = std::chrono::duration<double>(Moment::clock::now() - asked).count();
    return reply;
  }

  LineJson record(const Request& request) {
    LiveMission& mission = adviser_.mission();
    const LiveSetup& setup = mission.setup();
    const bool fleet = setup.vehicles.size() > 1;
    if (fleet && !vehicle_in(request) && request.event() != "query") {
      throw InputError("the study has a fleet, so this needs a 'vehicle': " +
                       listed(setup.vehicles));
    }
    const std::size_t vehicle = vehicle_in(request).value_or(0);
    LogRow row{.vehicle = fleet ? setup.vehicles[vehicle] : "",
               .to = request.text("place"),
               .details = {.risk = request.number("risk", 1)},
               .event = request.event()};
    if (const std::optional<double> time = request.number("time", 1e12); setup.heeds_time()) {
      row.time_s = time;
    }
    if (row.event == "reading" || row.event == "missed") {
      row.readings = {reading_in(request, mission, vehicle)};
    }
    play_event(row, vehicle, mission);
    try {
      if (log_ != nullptr) {
        log_->append(row);
      }
    } catch (const std::exception& error) {
      failure_ = error.what();  // The mission now knows what a restart would not.
      throw;
    }
    const VehicleState& state = mission.state(vehicle);
    return {{"event", row.event},
            {"place", setup.operation().scenario(vehicle).places[index(state.place)]},
            {"moves_left", state.moves_left},
            {"risk", {{"spent", state.risk}}}};
  }

  Adviser& adviser_;
  EventLog* log_;
  std::string failure_;
};

}  // namespace

void follow_mission(Adviser& adviser, EventLog* log, std::istream& in, std::ostream& out) {
  Follower follower(adviser, log);
  for (std::string line; next_line(in, line);) {
    const LineJson reply = follower.answer(line, Moment::clock::now());
    if (!(out << reply.dump(-1, ' ', false, LineJson::error_handler_t::replace) + '\n'
              << std::flush)) {
      throw std::runtime_error("cannot write to standard output");
    }
    if (!follower.failure().empty()) {
      throw std::runtime_error(follower.failure());
    }
  }
}

}  // namespace sonde
