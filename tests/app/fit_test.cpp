#include <fmt/format.h>
#include <gmock/gmock.h>

#include <atomic>
#include <cmath>
#include <functional>
#include <regex>
#include <sstream>

#include "sonde/app/built_in.h"
#include "sonde/app/command_line.h"
#include "sonde/app/fit/progress_notes.h"
#include "sonde/core/file.h"
#include "sonde/core/random.h"
#include "sonde/core/table.h"
#include "support/files.h"

namespace sonde {
namespace {

using ::testing::ContainsRegex;
using ::testing::DoubleNear;
using ::testing::Each;
using ::testing::HasSubstr;
using ::testing::Pointwise;

constexpr std::size_t soil_rows = 60;

struct SoilSite {
  double x = 0;
  double y = 0;
  double zinc = 0;
  double lead = 0;
};

/// Lead is twice zinc less 3, with a scatter of 0.1.
SoilSite soil(std::size_t row) {
  RandomStream random(Key{}.child(row));
  SoilSite site{10 * random.uniform(), 10 * random.uniform()};
  site.zinc = std::sin(site.x / 2) + std::cos(site.y / 3) + 0.3 * random.normal();
  site.lead = 2 * site.zinc - 3 + 0.1 * random.normal();
  return site;
}

std::string rows_of(std::size_t count, const std::function<std::string(std::size_t)>& line) {
  std::string text;
  for (std::size_t row = 0; row < count; ++row) {
    text += line(row) + '\n';
  }
  return text;
}

/// Every fourth lead is missing.
std::string soil_table(double unit = 1, double origin = 0) {
  return "x,y,zinc,lead\n" + rows_of(soil_rows, [&](std::size_t row) {
           const auto [x, y, zinc, lead] = soil(row);
           return fmt::format("{},{},{},{}", origin + unit * x, unit * y, zinc,
                              row % 4 == 0 ? "" : fmt::to_string(lead));
         });
}

class FitCommand : public ::testing::Test {
 protected:
  [[nodiscard]] std::string path(const char* name) const { return folder.path() / name; }

  int fit(const std::string& table, const std::vector<std::string>& flags,
          const char* output = "out.csv") {
    std::vector<std::string> words{"fit", folder.write("t.csv", table), "--out", path(output)};
    words.insert(words.end(), flags.begin(), flags.end());
    out.str("");
    err.str("");
    return run_command_line(words, {.registry = built_in_registry(), .out = out, .err = err});
  }

  [[nodiscard]] std::string written() const { return read_file(path("out.csv"), 1); }

  [[nodiscard]] std::vector<double> filled(const std::string& name) const {
    const Table table(written(), "out.csv", std::vector{name});
    return table.numbers(table.column(name));
  }

  /// The first number after the first match of `before` in what was printed.
  [[nodiscard]] double printed(const std::string& before) const {
    const std::string text = out.str();
    std::smatch match;
    std::regex_search(text, match, std::regex(before + R"([^-\d]*([-\d.e]+))"));
    return std::stod(match[1]);
  }

  testing::TemporaryFolder folder;
  std::ostringstream out;
  std::ostringstream err;
};

TEST_F(FitCommand, FindsTheEdgeAndFillsFromIt) {
  ASSERT_EQ(fit(soil_table(), {"--inputs", "x,y", "--structures", "3"}), 0) << err.str();
  EXPECT_THAT(out.str(), ContainsRegex("zinc -> lead|lead -> zinc"));
  EXPECT_THAT(out.str(), HasSubstr("drops"));
  const std::vector<double> leads = filled("lead");
  const std::vector<double> sds = filled("lead_sd");
  for (std::size_t row = 0; row < soil_rows; ++row) {
    EXPECT_NEAR(leads[row], soil(row).lead, row % 4 == 0 ? 0.4 : 0);
    EXPECT_NEAR(sds[row], row % 4 == 0 ? 0.1 : 0, 0.05);
  }
}

TEST_F(FitCommand, DoesNotDependOnUnitsOriginOrThreads) {
  ASSERT_EQ(fit(soil_table(), {"--inputs", "x,y", "--threads", "1"}), 0) << err.str();
  const std::vector<double> first = filled("lead");
  ASSERT_EQ(fit(soil_table(1000, 5e6), {"--inputs", "x,y"}), 0) << err.str();
  EXPECT_THAT(filled("lead"), Pointwise(DoubleNear(1e-3), first));
}

TEST_F(FitCommand, PredictsTheSameFromASavedModel) {
  ASSERT_EQ(fit(soil_table(), {"--inputs", "x,y", "--save", path("m.toml")}), 0) << err.str();
  const std::vector<double> leads = filled("lead");
  const std::vector<double> sds = filled("lead_sd");
  ASSERT_EQ(fit(soil_table(), {"--model", path("m.toml")}), 0) << err.str();
  EXPECT_THAT(out.str(), HasSubstr("nothing to learn"));
  EXPECT_THAT(filled("lead"), Pointwise(DoubleNear(1e-5), leads));
  EXPECT_THAT(filled("lead_sd"), Pointwise(::testing::Le(), sds));  // Its weights count as exact.
  EXPECT_THAT(filled("lead_sd"), Pointwise(DoubleNear(0.03), sds));
}

TEST_F(FitCommand, CrossValidatesAgainstTheMean) {
  ASSERT_EQ(fit(soil_table(), {"--inputs", "x,y", "--cv", "5", "--json"}), 0) << err.str();
  double sum = 0;
  double squares = 0;
  for (std::size_t row = 0; row < soil_rows; ++row) {
    sum += soil(row).zinc / soil_rows;
    squares += soil(row).zinc * soil(row).zinc / soil_rows;
  }
  const double sd = std::sqrt(squares - sum * sum);
  EXPECT_NEAR(printed("\"baseline\""), sd, 0.05 * sd);
  EXPECT_LT(printed("\"error\""), sd / 3);
  EXPECT_NEAR(printed("\"coverage\""), 0.9, 3 * std::sqrt(0.09 / soil_rows));
}

TEST_F(FitCommand, MatchesConditioningByHandWithADateAndAKnownParent) {
  folder.write("m.toml", R"(attribute = {name = "a", mean = 1, sd = 2, length = 10}
                            edge = {from = "depth", to = "a", weight = -0.5})");
  ASSERT_EQ(fit("when,depth,a\n2024-02-25,4,-3\n2024-03-06,6,\n",
                {"--inputs", "when", "--model", path("m.toml")}),
            0)
      << err.str();
  EXPECT_NEAR(filled("a")[1], -2 - 2 * std::exp(-0.5), 1e-3);
  EXPECT_NEAR(filled("a_sd")[1], 2 * std::sqrt(1 - std::exp(-1)), 1e-3);
}

TEST_F(FitCommand, MeasuresDegreesInMetres) {
  // At 60° north, a hundredth of a degree of longitude is 558 m.
  folder.write("m.toml", R"(model.attribute = {name = "a", mean = 0, sd = 1, length = 558})");
  ASSERT_EQ(fit("Longitude,Latitude,a\n10,60,-1\n10.01,60,\n",
                {"--inputs", "latitude,longitude", "--model", path("m.toml")}),
            0)
      << err.str();
  EXPECT_NEAR(filled("a")[1], -std::exp(-0.5), 1e-3);
}

TEST_F(FitCommand, SaysWhatItMakesOfEachColumn) {
  const std::string table =
      "n,t,name,day,none,same,age,seep,bed,fish,gold,cover\n" + rows_of(24, [](std::size_t i) {
        const std::string rest =
            fmt::format("{},{},{},{},{},{}", 40 + i * 7 % 9, i < 12 ? "No" : "Yes",
                        i % 3 == 0 ? "mud" : "Sand", i % 3 * i, 0.5 + std::pow(1.4, i), i % 4 * 9);
        return fmt::format("{0},{0},s{0},2024-01-{0:02},,5,{1}", i + 1, i == 20 ? ",,,,," : rest);
      });
  folder.write("m.toml", "other_edges = false");
  ASSERT_EQ(fit(table, {"--inputs", "t", "--model", path("m.toml")}), 0) << err.str();
  for (const char* line :
       {"n +left out +it numbers the rows", "name +left out +it holds ids", "day +left out.*dates",
        "none +left out +it is empty", "same +left out.*one value", "age +normal", "seep +binary",
        "bed +category", "fish +count", "gold +positive", "cover +fraction"}) {
    EXPECT_THAT(out.str(), ContainsRegex(line));
  }
  EXPECT_THAT(written(), ContainsRegex("\n21,21,s21,2024-01-21,,5,4[^,]*,[^,]*,Yes,[^,]*,0\\.[5-9]"
                                       "[0-9]*,(mud|Sand),[^,]*,[0-9]+,"));
}

TEST_F(FitCommand, NeverFillsInTheImpossible) {
  const std::string table =
      "t,wet_pct,dry\n" + rows_of(30, [](std::size_t i) {
        const double dry = 40.1 - 2.0 * static_cast<double>(i);
        return i < 20 ? fmt::format("{},{},{}", i, 100 - dry, dry) : fmt::format("{},,", i);
      });
  ASSERT_EQ(fit(table, {"--inputs", "t"}), 0) << err.str();
  EXPECT_THAT(filled("wet_pct"), Each(::testing::Le(100)));
  EXPECT_THAT(filled("dry"), Each(::testing::Ge(0)));
  EXPECT_EQ(filled("dry")[23], 0);
}

TEST_F(FitCommand, FillsNoCellWithCertainty) {
  const std::string table = "t,cover,bare\n" + rows_of(30, [](std::size_t i) {
                              const double cover =
                                  std::max(0.0, 8.0 * static_cast<double>(i) - 150);
                              return i == 5 ? "5,," : fmt::format("{},{},{}", i, cover, cover == 0);
                            });
  ASSERT_EQ(fit(table, {"--inputs", "t"}), 0) << err.str();
  EXPECT_LT(filled("cover")[5], 1);
  EXPECT_GT(filled("cover_sd")[5], 0.3);
  EXPECT_GT(filled("bare_sd")[5], 0.03);
  EXPECT_LT(filled("bare_chance")[5], 1);
}

TEST_F(FitCommand, SaysHowToDeclareCodes) {
  const std::string table =
      "t,rock\n" + rows_of(30, [](std::size_t i) { return fmt::format("{},{}", i, 1 + i / 10); });
  ASSERT_EQ(fit(table, {"--inputs", "t"}), 0) << err.str();
  EXPECT_THAT(out.str(), ContainsRegex("rock +normal.*category"));
  folder.write("m.toml", R"(attribute = {name = "rock", type = "category"})");
  ASSERT_EQ(fit(table, {"--inputs", "t", "--model", path("m.toml")}), 0) << err.str();
  EXPECT_THAT(out.str(), ContainsRegex("rock +category"));
}

TEST(ProgressNotes, NameTheStageOnceTheWorkIsSlow) {
  struct FirstNote : std::stringbuf {
    int sync() override {
      written.test_and_set();
      written.notify_one();
      return 0;
    }
    std::atomic_flag written;
  } note;
  std::ostream out(&note);
  ProgressNotes(out, std::chrono::hours(1)).begin("quick work");
  EXPECT_EQ(note.str(), "");
  {
    ProgressNotes notes(out, std::chrono::milliseconds(1));
    notes.begin("fold 2 of 5");
    note.written.clear();
    note.written.wait(false);
  }
  EXPECT_THAT(note.str(), HasSubstr("Fitting fold 2 of 5"));
}

TEST_F(FitCommand, KeepsTheTablesOwnSpellingAndItsTextAsText) {
  folder.write("m.toml", R"(attribute = {name = "a", mean = 0.5, sd = 1, length = 1})");
  ASSERT_EQ(fit("Survey\nT;A;A_sd;say\n0;-1,50;007;=1+1\n99;NA;;\"a;b\"\n",
                {"--inputs", "t", "--model", path("m.toml")}),
            0)
      << err.str();
  EXPECT_EQ(written(), "T;A;A_sd_2;A_sd;say\n0;-1,50;0;007;'=1+1\n99;0,5;1;;\"a;b\"\n");
}

TEST_F(FitCommand, LosesNothing) {
  EXPECT_EQ(fit(soil_table(), {"--inputs", "x,y", "--overwrite"}, "t.csv"), 2);
  EXPECT_EQ(read_file(path("t.csv"), 1), soil_table());
  EXPECT_EQ(fit(soil_table(), {"--inputs", "x,y"}, "t.csv/out.csv"), 1);
  EXPECT_THAT(err.str(), HasSubstr("cannot write"));
  EXPECT_EQ(fit(soil_table(), {"--inputs", "x,y", "--save", path("out.csv")}), 2);
  folder.write("out.csv", "precious");
  EXPECT_EQ(fit(soil_table(), {"--inputs", "x,y"}), 2);
  EXPECT_EQ(written(), "precious");
  EXPECT_EQ(out.str(), "");
}

TEST_F(FitCommand, NamesTheLineAndCauseOfBadInput) {
  const auto refusal = [&](const std::string& table, std::vector<std::string> flags = {}) {
    flags.insert(flags.end(), {"--inputs", "t"});
    EXPECT_EQ(fit(table, flags), 2);
    return err.str();
  };
  EXPECT_THAT(refusal("tt,a\n1,2\n"), HasSubstr("t.csv:1: unknown column 't'"));
  EXPECT_THAT(refusal("t,a\n1,2\n,3\n"), HasSubstr("t.csv:3: column 't' has an empty cell"));
  EXPECT_THAT(refusal("t,a\n1,2\n2,<0.5\n3,4\n"), HasSubstr("t.csv:3: column 'a' has '<0.5'"));
  EXPECT_THAT(refusal("t,a\n1,2\n2,<0.5\n3,<0.5\n4,<0.5\n"), HasSubstr("has '<0.5'"));
  EXPECT_THAT(refusal("t,a\n1,5%\n2,5%\n3,10 %\n4,10 %\n"), HasSubstr("has '5%'"));
  EXPECT_THAT(refusal("t,a\n1,$5\n2,$5\n3,$7\n4,$7\n"), HasSubstr("has '$5'"));
  EXPECT_THAT(refusal("t,a\n1/2/2024,2\n3/2/2024,4\n"), HasSubstr("the day or the month"));
  EXPECT_THAT(refusal("t,a\n1,\n"), HasSubstr("'a': it is empty"));
  EXPECT_THAT(refusal("t,a\n1,5\n2,3\n", {"--cv", "5"}), HasSubstr("too few for 5 folds"));
  EXPECT_THAT(refusal("t,a\n" + rows_of(200'001, [](std::size_t) { return "1,2"; })),
              HasSubstr("from 1 to 200000"));
  folder.write("m.toml", R"(attribute = {name = "a", type = "count"})");
  EXPECT_THAT(refusal("t,a\n1,2\n2,-1\n", {"--model", path("m.toml")}),
              HasSubstr("t.csv:3: column 'a' has '-1', which is not a whole number"));
}

}  // namespace
}  // namespace sonde
