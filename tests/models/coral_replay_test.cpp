#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <string>

#include "sonde/core/file.h"
#include "sonde/core/table.h"
#include "support/files.h"
#include "support/studies.h"

namespace sonde {
namespace {

/// The rows of Maui Nui's survey that are less than 10 m deep.
std::string shallow_sites() {
  const auto file = *testing::outside_data() / "data/maui_nui_coral/sites.csv";
  const std::vector<std::string> names{"visit", "lon", "lat", "max_depth_m", "coral_pct"};
  const Table table(read_file(file, most_table_megabytes), file.string(), names);
  const auto depths = table.optional_numbers(table.column("max_depth_m"));
  std::string text = "id,lon,lat,coral\n";
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const auto cell = [&](const char* name) { return table.text(row, table.column(name)); };
    if (depths[row] && *depths[row] < 10) {
      text +=
          fmt::format("{},{},{},{}\n", cell("visit"), cell("lon"), cell("lat"), cell("coral_pct"));
    }
  }
  return text;
}

class CoralReplay : public ::testing::TestWithParam<const char*> {};

TEST_P(CoralReplay, IntervalsAfterTwelveRandomDivesHoldTheMeanCover) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  const testing::TemporaryFolder folder;
  folder.write("sites.csv", shallow_sites());
  const std::vector<Trial> trials = testing::play(testing::study_of(fmt::format(R"(
      trials = 100
      scenario = {{kind = "survey", sites = "sites.csv", moves = 12, sensor = {{attribute = "coral"}}}}
      model = {{kind = "acygp", attribute = {{name = "coral", {}}}}}
      truth = {{file = "sites.csv"}}
      query = {{of = 'mean(coral)'}}
      planner = {{kind = "random"}})",
                                                                                GetParam()),
                                                                    {}, folder.path()));
  EXPECT_GE(std::ranges::count_if(trials,
                                  [](const Trial& trial) {
                                    const double truth =
                                        std::get<double>(trial.true_answer.value());
                                    return trial.answer_low <= truth && truth <= trial.answer_high;
                                  }),
            85);
}

INSTANTIATE_TEST_SUITE_P(Types, CoralReplay,
                         ::testing::Values("type = 'normal'", "type = 'fraction', whole = 100"));

}  // namespace
}  // namespace sonde
