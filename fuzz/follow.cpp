#include "sonde/live/follow.h"

#include <sstream>

#include "readers.h"
#include "setting.h"

namespace sonde {

void fuzz_follow(std::string_view text) {
  const Study& study = fuzzed_survey(text.find("vehicle") != std::string_view::npos);
  Adviser adviser(LiveMission(study, {}), fuzzed_registry(), std::nullopt);
  std::istringstream in{std::string(text)};
  std::ostringstream out;
  follow_mission(adviser, nullptr, in, out);
}

}  // namespace sonde
