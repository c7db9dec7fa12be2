#include "sonde/app/command_line.h"

#include <gmock/gmock.h>

#include <sstream>

#include "sonde/app/built_in.h"
#include "support/files.h"

namespace sonde {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class CommandLine : public ::testing::Test {
 protected:
  int sonde(const std::vector<std::string>& words) {
    out.str("");
    err.str("");
    return run_command_line(words, {.registry = registry, .out = out, .err = err});
  }

  Registry registry = built_in_registry();
  std::ostringstream out;
  std::ostringstream err;
  testing::TemporaryFolder folder;
};

TEST_F(CommandLine, ExplainsItselfAndEachCommand) {
  EXPECT_EQ(sonde({"--version"}), 0);
  EXPECT_THAT(out.str(), ::testing::MatchesRegex("sonde [0-9]+\\.[0-9]+\\.[0-9]+\n"));
  for (const std::string command : {"run", "summary", "export", "list", "init"}) {
    EXPECT_EQ(sonde({"--help"}), 0);
    EXPECT_THAT(out.str(), HasSubstr(command));
    EXPECT_EQ(sonde({command, "--help"}), 0);
    EXPECT_THAT(out.str(), ::testing::StartsWith("Usage: sonde " + command));
  }
}

TEST_F(CommandLine, NamesEachMistakeAndExitsWithTwo) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> mistakes{
      {{}, "no command"},
      {{"sumary"}, "did you mean 'summary'"},
      {{"--verison"}, "did you mean '--version'"},
      {{"run"}, "STUDY.toml is missing"},
      {{"run", "a.toml", "b.toml"}, "did not expect 'b.toml'"},
      {{"run", "a.toml", "--trails=3"}, "did you mean '--trials'"},
      {{"run", "a.toml", "--trials", "-3"}, "whole number from 1"},
      {{"run", "a.toml", "--threads", "2x"}, "not '2x'"},
      {{"run", "a.toml", "--seed", "1", "--seed", "2"}, "more than once"},
      {{"run", "a.toml", "--out"}, "--out"},
      {{"run", "a.toml", "--out", "--resume"}, "--out"},
      {{"run", "a.toml", "--resume", "--overwrite"}, "only one"},
      {{"run", folder.path() / "absent.toml"}, "absent.toml"},
      {{"summary", folder.path() / "absent.h5"}, "absent.h5"},
      {{"reproduce", "--set", "scenario.moves=2"}, "unknown option '--set'"},
      {{"list", "randon"}, "did you mean 'random'"},
      {{"init", "fire-road"}, "did you mean 'fire-roads'"}};
  for (const auto& [words, message] : mistakes) {
    EXPECT_EQ(sonde(words), 2) << message;
    EXPECT_THAT(err.str(), HasSubstr(message));
    EXPECT_EQ(out.str(), "");
  }
}

TEST_F(CommandLine, ReproducesOneTrialWithDashesForWhatItCannotTell) {
  EXPECT_EQ(sonde({"reproduce", "fire-escape", "--trials", "1", "--out", folder.path()}), 0);
  EXPECT_THAT(out.str(), HasSubstr("95% interval -"));
  EXPECT_THAT(out.str(), Not(HasSubstr("nan")));
}

TEST_F(CommandLine, FailsIfItsOutputIsLost) {
  out.setstate(std::ios::badbit);
  EXPECT_EQ(sonde({"list"}), 1);
}

TEST_F(CommandLine, ListsWhateverIsRegistered) {
  registry.planners.add({.name = "mine",
                         .help = "my own planner",
                         .options = {{.name = "boldness", .help = "how far to stray"}}});
  EXPECT_EQ(sonde({"list"}), 0);
  for (const char* text : {"seed", "fire-roads", "objective", "escape_confirmed(", "boldness"}) {
    EXPECT_THAT(out.str(), HasSubstr(text));
  }
  for (const char* name : {"mine", "planners"}) {
    EXPECT_EQ(sonde({"list", name}), 0);
    EXPECT_THAT(out.str(), HasSubstr("how far to stray"));
    EXPECT_THAT(out.str(), Not(HasSubstr("fire-roads")));
  }
}

TEST_F(CommandLine, InitWritesTheStarterButNeverOverAFile) {
  EXPECT_EQ(sonde({"init", "fire-roads", folder.path() / "new"}), 0);
  EXPECT_EQ(std::filesystem::file_size(folder.path() / "new/study.toml"),
            registry.scenarios.find("fire-roads").starter.size());

  const std::filesystem::path mine = folder.write("study.toml", "mine");
  EXPECT_EQ(sonde({"init", "fire-roads", folder.path()}), 2);
  EXPECT_EQ(std::filesystem::file_size(mine), 4U);
}

}  // namespace
}  // namespace sonde
