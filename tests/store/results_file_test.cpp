#include <gmock/gmock.h>

#include <algorithm>
#include <sstream>

#include "sonde/core/error.h"
#include "sonde/core/file.h"
#include "sonde/core/random.h"
#include "sonde/store/csv.h"
#include "sonde/store/export.h"
#include "sonde/store/provenance.h"
#include "sonde/store/writer.h"
#include "support/files.h"
#include "support/refusal.h"
#include "support/results.h"

namespace sonde {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;
using testing::whole_column;

class ResultsFile : public ::testing::Test {
 protected:
  static void append(ResultsWriter& writer, double score) {
    const auto trial = static_cast<std::int64_t>(writer.missions());
    writer.append({.trial = {.mission = {"p", 0, trial}, .score = score, .ending = "moves"}});
  }

  void write_scores(const Doubles& scores, IfExists if_exists = IfExists::refuse) const {
    ResultsWriter writer(file, header, {.planner_width = 1}, if_exists);
    for (const double score : scores) {
      append(writer, score);
    }
    writer.checkpoint();
  }

  [[nodiscard]] Doubles scores() const { return whole_column<Doubles>(file, "trials", "score"); }

  [[nodiscard]] std::ptrdiff_t files_in_folder() const {
    return std::distance(fs::directory_iterator(folder.path()), fs::directory_iterator());
  }

  testing::TemporaryFolder folder;
  fs::path file = folder.path() / "r.h5";
  Header header{.version = "1.2.3",
                .study = "[scenario]\nmoves = 8\n",
                .seed = 5,
                .planned_trials = 3,
                .planners = {"p"},
                .input_names = {"worlds.csv"},
                .input_sha256 = {"abc"}};
};

TEST_F(ResultsFile, ShowsOnlyWhatWasCheckpointed) {
  ResultsWriter writer(file, header, {});
  EXPECT_THAT(scores(), ElementsAre());
  append(writer, 0.25);
  EXPECT_THAT(scores(), ElementsAre());
  writer.checkpoint();
  append(writer, 0.5);
  EXPECT_THAT(scores(), ElementsAre(0.25));
}

TEST_F(ResultsFile, KeepsEveryRowWhereverRunsAndChunksEnd) {
  RandomStream random(Key{1});
  Doubles all;
  for (const std::size_t count : {std::size_t{0}, block_rows - 1, std::size_t{1}, std::size_t{1},
                                  2 * block_rows, random.below(block_rows)}) {
    Doubles part(count);
    std::ranges::generate(part, [&] { return random.normal(); });
    write_scores(part, IfExists::resume);
    all.insert(all.end(), part.begin(), part.end());
    ASSERT_EQ(scores(), all);
  }
  EXPECT_EQ(whole_column<Integers>(file, "trials", "trial").back(), std::ssize(all) - 1);
}

TEST_F(ResultsFile, KeepsTextsOfAnyWidthAndNumbersAmongThem) {
  for (const std::string& text : {std::string("Ærø 東"), std::string(5000, 'x')}) {
    ResultsWriter writer(file, header, {.answer_width = text.size(), .text_answers = true},
                         IfExists::overwrite);
    for (const Datum answer : {Datum(text), Datum("a"), Datum(missing), Datum(1.0)}) {
      writer.append({.trial = {.answer = answer}});
    }
    writer.checkpoint();
    EXPECT_THAT(whole_column<Texts>(file, "trials", "answer"), ElementsAre(text, "a", "", "1"));
  }
}

TEST_F(ResultsFile, NeverCutsATextShort) {
  ResultsWriter writer(file, header, {.planner_width = 2});
  EXPECT_THROW(writer.append({.trial = {.mission = {"abc"}}}), std::logic_error);
}

TEST_F(ResultsFile, KeepsItsHeader) {
  header.cases = 5000;
  header.sweep_keys = {"a", "b"};
  for (int value = 0; value < 10000; ++value) {
    header.sweep_values.push_back(std::to_string(value));
  }
  write_scores({});
  const Header read = ResultsReader(file).header();
  EXPECT_EQ(what_changed(read, header), std::nullopt);
  EXPECT_THAT(read.settings(7), ElementsAre(std::pair{"a", "14"}, std::pair{"b", "15"}));
}

TEST_F(ResultsFile, IsReplacedOnlyWhenAsked) {
  write_scores({1});
  EXPECT_THAT([&] { write_scores({2}); }, ThrowsMessage<InputError>(HasSubstr("--overwrite")));
  EXPECT_THAT(scores(), ElementsAre(1));
  write_scores({3}, IfExists::overwrite);
  EXPECT_THAT(scores(), ElementsAre(3));
  EXPECT_EQ(files_in_folder(), 1);
}

TEST_F(ResultsFile, ReplacesAnEmptyFileButNoOtherSort) {
  folder.write("r.h5", "mine");
  EXPECT_REFUSED(write_scores({1}, IfExists::overwrite), "never replaced");
  EXPECT_EQ(fs::file_size(file), 4U);
  folder.write("r.h5", "");
  write_scores({1}, IfExists::overwrite);
  EXPECT_THAT(scores(), ElementsAre(1));
}

TEST_F(ResultsFile, HasOneWriterAtATime) {
  ResultsWriter first(file, header, {});
  fs::create_symlink(file, folder.path() / "link.h5");
  for (const fs::path& path : {file, folder.path() / "link.h5"}) {
    EXPECT_THAT([&] { ResultsWriter(path, header, {}, IfExists::overwrite).checkpoint(); },
                ThrowsMessage<InputError>(HasSubstr("another run")));
  }
  append(first, 1);
  first.checkpoint();
  EXPECT_THAT(scores(), ElementsAre(1));
}

TEST_F(ResultsFile, NeverReplacesAFolder) {
  EXPECT_THROW(ResultsWriter(folder.path(), header, {}, IfExists::overwrite), InputError);
}

TEST_F(ResultsFile, SaysWhatChangedWhenItCannotResume) {
  write_scores({1});
  const auto expect_refusal = [&](auto member, auto value, const char* message) {
    const Header original = header;
    header.*member = value;
    EXPECT_THAT([&] { write_scores({2}, IfExists::resume); },
                ThrowsMessage<InputError>(HasSubstr(message)));
    header = original;
  };
  expect_refusal(&Header::seed, 6U, "the seed was 5 and is now 6");
  expect_refusal(&Header::version, "2.0.0", "was 1.2.3 and is now 2.0.0");
  expect_refusal(&Header::study, "[scenario]\nmoves = 6\n",
                 "`moves` under [scenario] was 8 and is now 6");
  expect_refusal(&Header::input_sha256, Texts{"abd"}, "the input 'worlds.csv' has changed");
  EXPECT_THAT(scores(), ElementsAre(1));
}

TEST(WhatChanged, ComparesStudiesByKey) {
  const auto change = [](const std::string& before, const std::string& after) {
    const std::string start = "seed = 1\n\n[[planner]]\nworlds = 5\n\n[[planner]]\n";
    return what_changed({.study = start + before}, {.study = start + after}).value_or("");
  };
  EXPECT_THAT(change("worlds = 9\n", "rollouts = 2\nworlds = 9\n"),
              HasSubstr("`rollouts` under [[planner]] number 2 was left out and is now 2"));
  EXPECT_THAT(change("rollouts = 2\nworlds = 9\n", "worlds = 9\n"),
              HasSubstr("was 2 and is now left out"));
  EXPECT_THAT(change("worlds = 9\n", "rollouts = 2\nworlds = 5\n"),
              HasSubstr("`worlds` under [[planner]] number 2 was 9 and is now 5"));
  EXPECT_THAT(change("a = 1\nb = 2\n", "b = 2\na = 1\n"), HasSubstr("another order"));
}

TEST_F(ResultsFile, OfAnotherSortOrANewerFormatIsRefused) {
  const auto expect_refusal = [](const fs::path& path, const char* message) {
    EXPECT_THAT([&] { return ResultsReader(path); }, ThrowsMessage<InputError>(HasSubstr(message)));
  };
  expect_refusal(file, "No such file");
  expect_refusal(folder.path(), "not a file");
  expect_refusal(folder.write("study.toml", "trials = 3"), "not an HDF5 file");
  header.format = results_format + 1;
  write_scores({});
  expect_refusal(file, "use a newer Sonde");
  fs::resize_file(file, fs::file_size(file) / 2);
  expect_refusal(file, "truncated");
}

TEST_F(ResultsFile, ExportsNumbersInTheirShortestExactForm) {
  write_scores({0.1, -1.0 / 3, missing});
  std::ostringstream csv;
  write_csv(ResultsReader(file).table("trials"), csv);
  EXPECT_THAT(csv.str(), ::testing::StartsWith("planner,case,trial,score,"));
  EXPECT_THAT(csv.str(), HasSubstr("\np,0,0,0.1,"));
  EXPECT_THAT(csv.str(), HasSubstr("\np,0,1,-0.3333333333333333,"));
  EXPECT_THAT(csv.str(), HasSubstr("\np,0,2,,"));
}

TEST_F(ResultsFile, ExportsNothingIfOneFileIsInTheWay) {
  write_scores({1});
  const fs::path mine = folder.write("routes.geojson", "mine");
  EXPECT_THROW(export_results(ResultsReader(file), folder.path()), InputError);
  EXPECT_REFUSED(export_results(ResultsReader(file), folder.path(), {.overwrite = true}),
                 "Sonde did not export this");
  EXPECT_EQ(files_in_folder(), 2);
  EXPECT_EQ(fs::file_size(mine), 4U);
}

TEST_F(ResultsFile, ExportsOverAnEarlierExportUnlessThatIsAnInput) {
  const auto export_here = [&](bool overwrite) {
    return export_results(ResultsReader(file), folder.path(), {.overwrite = overwrite});
  };
  write_scores({1});
  export_here(false);
  EXPECT_REFUSED(export_here(false), "--overwrite");
  write_scores({0.125}, IfExists::overwrite);
  export_here(true);
  const std::string trials = read_file(folder.path() / "trials.csv", 1);
  EXPECT_THAT(trials, HasSubstr("0.125"));

  header.input_sha256 = {sha256(trials)};
  write_scores({2}, IfExists::overwrite);
  EXPECT_REFUSED(export_here(true), "trials.csv: this is an input");
}

TEST(CsvText, StaysTextInASpreadsheet) {
  const std::vector<std::pair<std::string, std::string>> examples{
      {"", ""},
      {"a-b", "a-b"},
      {"=1+1", "'=1+1"},
      {"@sum", "'@sum"},
      {"-1+1", "'-1+1"},
      {"+x", "'+x"},
      {"-inf", "'-inf"},
      {"--1", "'--1"},
      {"-3", "-3"},
      {"-2.5e-3", "-2.5e-3"},
      {"a,b", "\"a,b\""},
      {"a;=1", "\"a;=1\""},
      {"\t=1", "\"'\t=1\""},
      {"=\"a\"\n", "\"'=\"\"a\"\"\n\""}};
  for (const auto& [text, field] : examples) {
    std::string line;
    append_csv_text(line, text);
    EXPECT_EQ(line, field);
  }
}

}  // namespace
}  // namespace sonde
