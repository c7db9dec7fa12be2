#include <fstream>

#include "readers.h"
#include "setting.h"
#include "sonde/live/mission_log.h"

namespace sonde {

void fuzz_log(std::string_view text) {
  const std::filesystem::path file = folder_of_small_tables() / "log.csv";
  std::ofstream(file, std::ios::binary) << text;
  const Study& study = fuzzed_survey(text.find("vehicle") != std::string_view::npos);
  (void)resume_mission(study, {}, {&file, 1}).mission.advise(std::nullopt, 0);
}

}  // namespace sonde
