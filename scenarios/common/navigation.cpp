#include "sonde/scenarios/common/navigation.h"

#include <algorithm>

#include "sonde/scenarios/common/vehicle_options.h"

namespace sonde {

std::vector<Option> Navigation::options() const {
  const auto length = [](const char* name, const char* help, double fallback, double least) {
    return Option{.name = name,
                  .type = OptionType::number,
                  .help = help,
                  .fallback = fallback,
                  .least = least,
                  .most = 1e6};
  };
  std::vector<Option> options{
      moves_option(),
      speed_option(),
      length("step", "the length of a move, in m", step, 0.01),
      length("clearance", "coming this near an obstacle is a failure, in m", clearance, 0),
      length("keel_clearance", "coming this near the seabed below is a failure, in m",
             keel_clearance, 0),
      {.name = "collide",
       .help = "where a collision counts; 'waypoints' is unsafe, and reproduces the thesis",
       .fallback = whole_legs ? "legs" : "waypoints",
       .choices = {"legs", "waypoints"}},
      {.name = "guard",
       .type = OptionType::number,
       .help = "how far risks allow for readings that reveal position. Below 1, a planner "
               "that reacts to readings can break the bound",
       .fallback = guard,
       .least = 0,
       .most = 1}};
  options[0].fallback = std::int64_t{moves};
  options[1].fallback = speed;
  std::ranges::move(VehicleErrors::options(), std::back_inserter(options));
  std::ranges::find(options, "walk", &Option::name)->fallback = errors.walk;
  return options;
}

Navigation Navigation::read(const Options& options) {
  return {.moves = static_cast<std::uint32_t>(options.integer("moves")),
          .step = options.number("step"),
          .speed = options.number("speed"),
          .clearance = options.number("clearance"),
          .keel_clearance = options.number("keel_clearance"),
          .whole_legs = options.text("collide") == "legs",
          .guard = options.number("guard"),
          .errors = VehicleErrors().amended(options),
          .where = options.where("step")};
}

}  // namespace sonde
