// A mission that is stepped by hand. The package makes one call at a time on it and its copies.

#include "attend.h"
#include "sonde/live/mission_log.h"

namespace sonde {
namespace {

struct SteppedMission {
  std::shared_ptr<const Study> study;
  std::shared_ptr<std::atomic<bool>> interrupt;
  std::shared_ptr<LoggedMission> logged;

  /// Does something to the mission, as attend() does.
  void step(const std::function<void(LiveMission&)>& action) const {
    attend([&](const auto& /*interrupt*/) { action(logged->mission); }, *interrupt);
  }

  [[nodiscard]] std::size_t vehicle(const std::string& name) const {
    return logged->mission.vehicle_named(name);
  }
};

SteppedMission start_stepping(const std::shared_ptr<Study>& study,
                              std::optional<std::size_t> case_index, const std::string& planner,
                              std::optional<std::uint64_t> trial,
                              const std::vector<std::filesystem::path>& logs) {
  SteppedMission stepped{.study = study, .interrupt = std::make_shared<std::atomic<bool>>()};
  attend(
      [&](const std::atomic<bool>& interrupt) {
        const LiveOptions options{
            .case_index = case_index, .planner = planner, .trial = trial, .interrupt = &interrupt};
        stepped.logged =
            share_unlocked(std::make_unique<LoggedMission>(resume_mission(*study, options, logs)));
      },
      *stepped.interrupt);
  return stepped;
}

/// As JSON, and as text.
std::pair<std::string, std::string> advice_for_python(const SteppedMission& stepped,
                                                      std::optional<std::size_t> vehicle,
                                                      std::optional<std::size_t> branches) {
  Advice advice;
  stepped.step([&](const LiveMission& mission) {
    advice = mission.advise(vehicle, branches);
    stepped.logged->layout.suggest_rows(advice, mission.setup());
  });
  return {advice_json(advice), advice_text(advice)};
}

}  // namespace

void bind_mission(py::module_& module) {
  using Self = const SteppedMission&;
  using Text = const std::string&;
  py::class_<SteppedMission>(module, "Mission")
      .def(py::init(&start_stepping))
      .def("copy",
           [](Self self) {
             return SteppedMission{self.study, self.interrupt,
                                   share_unlocked(std::make_unique<LoggedMission>(*self.logged))};
           })
      .def("planner", [](Self self) { return self.logged->mission.setup().planner.name; })
      .def("moves_left",
           [](Self self) {
             const LiveMission& mission = self.logged->mission;
             std::uint64_t left = 0;
             for (std::size_t one = 0; one < mission.setup().vehicles.size(); ++one) {
               left += mission.state(one).moves_left;
             }
             return left;
           })
      .def("vehicle", &SteppedMission::vehicle)
      .def("advise", advice_for_python)
      .def("move",
           [](Self self, Text place, std::size_t vehicle, bool underway,
              std::optional<double> risk) {
             self.step([&](LiveMission& mission) {
               mission.move(place, vehicle, {underway, risk});
             });
           })
      .def("read",
           [](Self self, Text site, Text attribute, const std::optional<Answer>& value,
              std::size_t vehicle) {
             self.step([&](LiveMission& live) {
               const Domain& domain = live.setup().domain();
               const Probe meant = live.probe_meant(probe_name(domain, site, attribute), vehicle);
               const NamedReading named = named_reading({meant, std::nullopt}, domain);
               live.read(named.site, named.attribute, value, vehicle);
             });
           })
      .def("arrive",
           [](Self self, std::size_t vehicle) {
             self.step([&](LiveMission& mission) { mission.arrive(vehicle); });
           })
      .def("lose",
           [](Self self, std::size_t vehicle) {
             self.step([&](LiveMission& mission) { mission.lose(vehicle); });
           })
      .def("pass_time",
           [](Self self, double now_s) {
             self.step([&](LiveMission& mission) { mission.pass_time(now_s); });
           })
      .def("change_query", [](Self self) { self.step(&LiveMission::change_query); });
}

}  // namespace sonde
