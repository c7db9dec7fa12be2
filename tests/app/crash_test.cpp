#include <gmock/gmock.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <csignal>
#include <iostream>
#include <set>

#include "sonde/app/built_in.h"
#include "sonde/app/command_line.h"
#include "support/files.h"
#include "support/results.h"
#include "support/studies.h"

namespace sonde {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using testing::whole_column;

void touch_forbidden_memory() {
  *static_cast<volatile char*>(mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) = 1;
}

int overflow_the_stack(int depth) {
  const volatile int deeper = depth + 1;
  return deeper < 0 ? 0 : overflow_the_stack(deeper) + deeper;
}

/// Gives up at once, unless it meets a mishap.
class Brittle final : public Planner {
 public:
  explicit Brittle(std::function<void(Key)> mishap) : mishap_(std::move(mishap)) {}

  Decision decide(const Situation& /*situation*/, Key key) override {
    mishap_(key);
    return {};
  }

 private:
  std::function<void(Key)> mishap_;
};

/// Every campaign runs in a child process.
class CrashDeathTest : public ::testing::Test {
 protected:
  CrashDeathTest() {
    registry.planners.add(
        {.name = "brittle", .make = [this](const Options&, const Problem&) -> PlannerFactory {
           return [this] { return std::make_unique<Brittle>([this](Key key) { mishap(key); }); };
         }});
    const Study study = load_study(study_file, registry);
    mishap = [&](Key key) { trial_of.emplace(key.low, std::ssize(trial_of)); };
    std::ignore = testing::play(study, 1);
  }

  void crash_in(const std::set<std::int64_t>& trials, const std::function<void()>& crash) {
    mishap = [=, this](Key key) {
      if (trials.contains(trial_of.at(key.low))) {
        crash();
      }
    };
  }

  void run(const std::string& flag, const std::string& threads = "2") const {
    const rlimit no_core_file{};
    setrlimit(RLIMIT_CORE, &no_core_file);
    const std::vector<std::string> words{"run",       study_file, "--out", results,
                                         "--threads", threads,    flag};
    std::_Exit(run_command_line(words, {.registry = registry, .out = std::cerr, .err = std::cerr}));
  }

  [[nodiscard]] Integers failed_trials() const {
    return whole_column<Integers>(results, "errors", "trial");
  }

  testing::TemporaryFolder folder;
  std::filesystem::path study_file = folder.write("study.toml", R"toml(
      trials = 50
      seed = 9
      scenario.kind = "fire-roads"
      planner = [{kind = "random"}, {kind = "brittle"}])toml");
  std::filesystem::path results = folder.path() / "r.h5";
  Registry registry = built_in_registry();
  std::map<std::uint64_t, std::int64_t> trial_of;  ///< By the planner's key.
  std::function<void(Key)> mishap;
};

TEST_F(CrashDeathTest, ResumingRecordsTheMissionAndGetsPastIt) {
  const std::vector<std::pair<std::function<void()>, std::string>> crashes{
      {touch_forbidden_memory, "Segmentation fault"},
      {[] { overflow_the_stack(0); }, "Segmentation fault"},
      {[] { std::abort(); }, "Aborted"},
      {[] { std::raise(SIGFPE); }, "Floating point"}};
  for (const auto& [crash, cause] : crashes) {
    crash_in({37}, crash);
    EXPECT_DEATH(run("--overwrite"), "a mission crashed.*--resume");
    EXPECT_THAT(failed_trials(), ElementsAre(37));  // So all before it were saved too.
    EXPECT_EXIT(run("--resume"), ::testing::ExitedWithCode(0),
                "brittle: 1 of 50 trials ended in an error");
    EXPECT_THAT(failed_trials(), ElementsAre(37));
    EXPECT_THAT(whole_column<Integers>(results, "errors", "seed"), Each(9));
    EXPECT_THAT(whole_column<Texts>(results, "errors", "cause"), Each(HasSubstr(cause)));
    EXPECT_FALSE(exists(folder.path() / ".r.h5.sonde-crashes"));
  }
}

TEST_F(CrashDeathTest, EachCrashIsRememberedUntilTheResultsHoldIt) {
  crash_in({3, 4}, touch_forbidden_memory);
  EXPECT_DEATH(run("--resume", "1"), "a mission crashed");
  EXPECT_DEATH(run("--resume", "1"), "a mission crashed");
  EXPECT_EXIT(run("--resume"), ::testing::ExitedWithCode(0), "");
  EXPECT_THAT(failed_trials(), ElementsAre(3, 4));
}

TEST_F(CrashDeathTest, ANewCampaignInheritsNoCrash) {
  crash_in({3}, touch_forbidden_memory);
  EXPECT_DEATH(run("--resume"), "a mission crashed");
  std::filesystem::remove(results);
  crash_in({}, {});
  EXPECT_EXIT(run("--resume"), ::testing::ExitedWithCode(0), "");
  EXPECT_THAT(failed_trials(), ElementsAre());
}

TEST_F(CrashDeathTest, BeingStoppedIsNoCrash) {
  for (const int number : {SIGKILL, SIGINT, SIGTERM}) {
    crash_in({3}, [=] { std::raise(number); });
    EXPECT_DEATH(run("--overwrite", "1"), "");
    crash_in({}, {});
    EXPECT_EXIT(run("--resume"), ::testing::ExitedWithCode(0), "");
    EXPECT_THAT(failed_trials(), ElementsAre());
  }
}

}  // namespace
}  // namespace sonde
