// The expected errors are the thesis's. The graphs and scores come from independent programs.

#include <gmock/gmock.h>

#include <sstream>

#include "sonde/app/experiments/acygp/experiments.h"
#include "sonde/app/experiments/acygp/protocols.h"
#include "sonde/app/reproduction/reproduction.h"
#include "support/files.h"
#include "support/refusal.h"

namespace sonde {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Le;

std::filesystem::path data() { return *testing::outside_data() / "data"; }

auto as_good_as(double published) { return Le(1.02 * published); }

TEST(AcygpExperiments, SyntheticIgnoresTheSpuriousParent) {
  const GapAttempt result = attempt(synthetic_task());
  EXPECT_LT(result.errors[0], 0.012);
  EXPECT_EQ(result.structure.graph[2], set_of(0));
}

TEST(AcygpExperiments, Jura) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  const GapTask task = jura_task(data());
  const GapAttempt result = attempt(task);
  EXPECT_LE(result.errors[0], 0.3946);
  EXPECT_EQ(parents_text(task.spec, result.structure.graph), "Zn <- Ni, Cd; Cd <- Ni");
  EXPECT_NEAR(result.structure.score, -67.875, 0.05);
}

TEST(AcygpExperiments, Exchange) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  const GapTask task = exchange_task(data());
  const GapAttempt result = attempt(task);
  EXPECT_THAT(result.errors,
              ElementsAre(as_good_as(0.6010), as_good_as(0.6353), as_good_as(0.0292)));
  EXPECT_EQ(parents_text(task.spec, result.structure.graph),
            "CAD <- XAU, NZD; AUD <- EUR, CHF, NZD");
}

TEST(AcygpExperiments, Andromeda) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  const GapTask task = andromeda_task(data());
  const GapAttempt result = attempt(task);
  EXPECT_THAT(result.errors, ElementsAre(as_good_as(0.05324), as_good_as(0.0321)));
  EXPECT_EQ(parents_text(task.spec, result.structure.graph),
            "temperature <- salinity, oxygen, turbidity; pH <- temperature, conductivity, oxygen; "
            "conductivity <- salinity; oxygen <- turbidity");
  EXPECT_NEAR(result.structure.score, 369.49, 0.05);
}

TEST(AcygpExperiments, BoundsSaveFitsAndChangeNoGraph) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  for (const GapTask& task : {andromeda_task(data()), exchange_task(data())}) {
    const GapAttempt plain = attempt(task, {.search = SearchMethod::a_star});
    const GapAttempt bounded = attempt(task, {.search = SearchMethod::bounding_conflicts});
    EXPECT_EQ(bounded.structure.graph, plain.structure.graph);
    EXPECT_LT(bounded.families_fitted, plain.families_fitted * 3 / 4);
  }
}

TEST(AcygpExperiments, ReportTheGraphBaselinesAndQuotedFigures) {
  const Registry registry;
  std::ostringstream messages;
  const Context context{.registry = registry, .out = messages, .err = messages};
  const std::vector all{reproduce(synthetic_experiment(), {{}, {}, "synthetic", {}, context})};
  EXPECT_THAT(reproduction_text(all[0]),
              AllOf(HasSubstr("y3 <- y1"), HasSubstr("0.0086 ± 0.0003"), HasSubstr("GPAR"),
                    HasSubstr("independent GPs"), HasSubstr("fully connected")));
  EXPECT_THAT(page_html(reproduction_page(all)), HasSubstr("synthetic-y3"));
}

TEST(AcygpExperiments, RefuseATableOfAnotherSize) {
  const testing::TemporaryFolder folder;
  std::filesystem::create_directory(folder.path() / "jura");
  folder.write(jura_file, "x_km,y_km,Ni,Zn,Cd\n1,2,3,4,5\n1,3,3,4,5\n");
  EXPECT_REFUSED(jura_task(folder.path()),
                 "jura.csv: it has 2 rows, and the published table has 359");
}

}  // namespace
}  // namespace sonde
