#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "sonde/app/built_in.h"
#include "sonde/campaign/study.h"
#include "sonde/core/file.h"
#include "support/files.h"

namespace sonde {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> shipped_studies() {
  std::vector<std::string> names;
  for (const fs::path& file : fs::recursive_directory_iterator(SONDE_STUDIES)) {
    if (file.extension() == ".toml") {
      names.push_back(file.lexically_relative(SONDE_STUDIES));
    }
  }
  std::ranges::sort(names);
  return names;
}

/// As docs/data.md makes it from InterRidge's table.
std::string lau_basin_vents(const fs::path& data) {
  std::istringstream lines(read_file(data / "interridge_vents/vents.csv", 1));
  std::string kept;
  for (std::string line; std::getline(lines, line);) {
    for (const std::string_view word : {",confirmed,", ",inferred,", ",inactive,"}) {
      if (const std::size_t at = line.find(word); at != std::string::npos) {
        line.replace(at, word.size(), word == ",confirmed," ? ",1," : ",0,");
      }
    }
    if (kept.empty() || line.find(",Lau Basin,") != std::string::npos) {
      kept += line + '\n';
    }
  }
  return kept;
}

class ShippedStudy : public ::testing::TestWithParam<std::string> {};

// A study that needs outside data says so by pointing to their page.
TEST_P(ShippedStudy, LoadsAndRunsATrial) {
  fs::path file = fs::path(SONDE_STUDIES) / GetParam();
  const testing::TemporaryFolder folder;
  if (const std::string text = read_file(file, 1); text.find("docs/data.md") != std::string::npos) {
    SKIP_WITHOUT_OUTSIDE_DATA();
    const fs::path data = folder.path() / "data";
    fs::create_directory(data);
    for (const fs::path& set : fs::directory_iterator(*testing::outside_data() / "data")) {
      fs::create_symlink(fs::absolute(set), data / set.filename());
    }
    if (text.find("lau.csv") != std::string::npos) {
      folder.write("data/lau.csv", lau_basin_vents(data));
    }
    file = folder.write("data/study.toml", text);
  }
  const Study study = load_study(file, built_in_registry());
  // The last planner is usually the cheapest.
  const Case& first = study.cases.front();
  const Trial trial = first.simulator.run(first.planners.back().make, {.seed = study.seed});
  EXPECT_EQ(trial.error, "");
  EXPECT_FALSE(trial.moves.empty());
  EXPECT_TRUE(trial.score && std::isfinite(*trial.score));
}

INSTANTIATE_TEST_SUITE_P(Studies, ShippedStudy, ::testing::ValuesIn(shipped_studies()),
                         [](const auto& one) {
                           std::string name = fs::path(one.param).replace_extension();
                           std::ranges::replace_if(
                               name, [](char letter) { return letter == '-' || letter == '/'; },
                               '_');
                           return name;
                         });

}  // namespace
}  // namespace sonde
