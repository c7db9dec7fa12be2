#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sonde/sim/mission/simulator.h"
#include "sonde/sim/registry.h"
#include "sonde/store/aim.h"

namespace sonde {

/// The kind of planner in a study that names none, unless a specialist applies.
inline constexpr std::string_view default_planner = "adaptive";

struct NamedPlanner {
  std::string name;
  PlannerFactory make;
  std::optional<double> seconds;  ///< Its option of that name, if it is set.
};

/// The missions whose beliefs are kept.
struct ReplayPlan {
  std::uint64_t trials = 0;  ///< The first so many.
  std::uint32_t stride = 1;

  /// For Simulator::Run.
  [[nodiscard]] std::uint32_t snapshot_stride(std::uint64_t trial) const {
    return trial < trials ? stride : 0;
  }
};

/// One combination of a study's swept values. Every case has the same planners, in one order.
struct Case {
  std::vector<std::pair<std::string, std::string>> settings;  ///< Swept keys and their values.
  Aim aim;
  Simulator simulator;
  std::vector<NamedPlanner> planners;
  ReplayPlan replays;
};

/// Lines to end a message with, which say in which case it arose. Empty if nothing is swept.
[[nodiscard]] std::string in_the_case(
    std::span<const std::pair<std::string, std::string>> settings);

struct InputFile {
  std::string name;    ///< As the study gives it.
  std::string sha256;  ///< Of its bytes, in hexadecimal.
};

/// A study that is checked and ready to run.
struct Study {
  std::uint64_t trials = 0;
  std::optional<double> precision;  ///< If there is one, `trials` is only a cap.
  std::uint64_t seed = 0;
  bool rare_events = false;  ///< Whether each mission has an unlucky twin.
  std::vector<Case> cases;
  /// A study in TOML that gives the same results, with overrides applied and defaults filled in.
  /// It leaves out `trials`, so two runs may share a results file if this and `inputs` agree.
  std::string resolved;
  std::vector<InputFile> inputs;
  std::vector<std::string> warnings;  ///< To be shown before it runs.
};

/// The keys at the top of a study.
[[nodiscard]] std::span<const Option> study_options();

/// A study is refused if its risk bound admits no first move, unless that move has been made.
enum class Start { to_come, past };

/// Each override is "key=value", with a key as in `[sweep]`. Throws InputError.
[[nodiscard]] Study load_study(const std::filesystem::path& file, const Registry& registry,
                               std::span<const std::string> overrides = {},
                               Start start = Start::to_come);

/// The same for a study held as text, which messages call `name`. Its paths start at `folder`.
[[nodiscard]] Study parse_study(std::string_view text, const std::string& name,
                                const std::filesystem::path& folder, const Registry& registry,
                                std::span<const std::string> overrides = {},
                                Start start = Start::to_come);

}  // namespace sonde
