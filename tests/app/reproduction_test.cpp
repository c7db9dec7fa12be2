#include "sonde/app/reproduction/reproduction.h"

#include <gmock/gmock.h>

#include <fstream>
#include <sstream>

#include "sonde/analysis/report/chart.h"
#include "support/files.h"

namespace sonde {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

Findings fit_a_model(const ExperimentSetting& /*setting*/) {
  const Chart chart{.panels = {{.series = {{"fit", Chart::Mark::line, {{0, 1}, {1, 2}}}}}}};
  return {.rows = {{"kriging", "error of zinc", {.mean = 0.5}, {.mean = 0.52, .se = 0.02}, 1.5},
                   {"kriging", "error of lead", {.mean = 0.9}, {.mean = 0.7, .se = 0.02}, 2.5}},
          .note = "Our kernel differs.",
          .figures = {chart_figure("fit", chart, "The fit.")}};
}

class ModelExperiment : public ::testing::Test {
 protected:
  std::vector<Reproduction> run() {
    const Experiment soil{
        .name = "soil", .source = "Table 1", .needs = {"soil.csv"}, .run = fit_a_model};
    const Context context{.registry = registry, .out = messages, .err = messages};
    return {reproduce(soil, {folder.path(), folder.path(), soil.name, {}, context})};
  }

  Registry registry;
  std::ostringstream messages;
  testing::TemporaryFolder folder;
};

TEST(ReproductionPage, AllowsTwoPercentToAFigureWithNoErrorOfItsOwn) {
  const std::vector<Reproduction> all{
      {.findings = {.rows = {{"a", "error", reported(0.6), {.mean = 0.61}},
                             {"b", "error", reported(0.6), {.mean = 0.62}},
                             {"quoted", "error", reported(0.6), {}}}}}};
  EXPECT_THAT(reproduction_page(all).lead,
              AllOf(HasSubstr("Of 2 "), HasSubstr("within 2% in 1 more, higher in 1 and")));
}

TEST_F(ModelExperiment, NamesTheFileThatItLacks) {
  const std::vector<Reproduction> all = run();
  EXPECT_THAT(reproduction_text(all[0]), AllOf(HasSubstr("Data: missing"), HasSubstr("soil.csv")));
  EXPECT_THAT(reproduction_json(all), AllOf(HasSubstr(R"("data": "missing")"),
                                            HasSubstr(R"("ours": null)"), HasSubstr("soil.csv")));
  EXPECT_THAT(page_html(reproduction_page(all)), HasSubstr("It needs soil.csv"));
}

TEST_F(ModelExperiment, FindsItsFileInAFolderCalledData) {
  std::filesystem::create_directory(folder.path() / "data");
  std::ofstream(folder.path() / "data" / "soil.csv") << "zinc\n";
  EXPECT_EQ(run()[0].data, DataStanding::published);
}

TEST_F(ModelExperiment, ShowsItsQuantitiesAndFigures) {
  std::ofstream(folder.path() / "soil.csv") << "zinc\n";
  const std::vector<Reproduction> all = run();
  EXPECT_THAT(reproduction_text(all[0]), AllOf(HasSubstr("error of lead"),
                                               HasSubstr("0.700 ± 0.020"), Not(HasSubstr("move"))));
  EXPECT_THAT(reproduction_json(all),
              AllOf(HasSubstr(R"("quantity": "kriging: error of zinc")"),
                    HasSubstr(R"("data": "published")"), HasSubstr(R"("cpu_seconds": 2.5)")));
  const Page page = reproduction_page(all);
  EXPECT_THAT(page.lead, HasSubstr("within sampling error in 1, higher in 0 and lower in 1"));
  EXPECT_THAT(page_html(page), AllOf(HasSubstr("soil-published-2"), HasSubstr("soil-fit")));
}

TEST(ReproductionPage, CountsNoComparisonsWhereNothingWasPublished) {
  const Finding row{.ours = estimate_rate(1, 10)};
  EXPECT_THAT(reproduction_page(std::vector<Reproduction>{{.findings = {.rows = {row}}}}).lead,
              HasSubstr("no published figures"));
}

TEST(ReproductionPage, DoesNotTakeAPublishedRateOfZeroAsExact) {
  const auto lead_for = [](std::uint64_t successes) {
    const Finding row{.published = estimate_rate(0, 30), .ours = estimate_rate(successes, 1000)};
    return reproduction_page(std::vector<Reproduction>{{.findings = {.rows = {row}}}}).lead;
  };
  EXPECT_THAT(lead_for(60), HasSubstr("within sampling error in 1"));
  EXPECT_THAT(lead_for(200), HasSubstr("higher in 1"));
}

}  // namespace
}  // namespace sonde
