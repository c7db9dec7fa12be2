#include "sonde/app/campaign_flags.h"

#include <fmt/core.h>

#include <limits>

#include "sonde/app/threads_flag.h"

namespace sonde {
namespace {

constexpr std::uint64_t most_threads = 1024;

IfExists if_exists(const Arguments& arguments) {
  if (arguments.has("resume") && arguments.has("overwrite")) {
    throw InputError("--resume keeps the results and --overwrite discards them; give only one");
  }
  if (arguments.has("resume")) {
    return IfExists::resume;
  }
  return arguments.has("overwrite") ? IfExists::overwrite : IfExists::refuse;
}

}  // namespace

std::vector<Flag> campaign_flags() {
  return {{"trials", "N", "How many trials to run, in place of the study's number"},
          {"seed", "S", "The seed, in place of the study's"},
          threads_flag(),
          {"resume", "", "Run only the trials that the results lack"},
          {"overwrite", "", "Replace the results if they exist"}};
}

std::vector<std::string> study_overrides(const Arguments& arguments) {
  constexpr std::uint64_t most = std::numeric_limits<std::int64_t>::max();
  std::vector<std::string> all;
  if (const auto trials = arguments.whole_number("trials", 1, most)) {
    all.push_back(fmt::format("trials={}", *trials));
  }
  if (const auto seed = arguments.whole_number("seed", 0, most)) {
    all.push_back(fmt::format("seed={}", *seed));
  }
  return all;
}

CampaignOptions campaign_options(const Arguments& arguments) {
  return {.threads = arguments.whole_number("threads", 1, most_threads).value_or(0),
          .if_exists = if_exists(arguments)};
}

}  // namespace sonde
