#include "sonde/campaign/crash_log.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <cstring>
#include <fstream>
#include <tuple>

#include "sonde/store/staged_file.h"

namespace sonde {

std::optional<Trial> crashed_trial(const Crashes& crashes, std::uint64_t mission) {
  const auto crash = crashes.find(mission);
  if (crash == crashes.end()) {
    return std::nullopt;
  }
  if (crash->second == CrashLog::called_exit) {
    return Trial{.ending = Ending::error, .error = "the mission called exit()"};
  }
  return Trial{.ending = Ending::error,
               .error = fmt::format("the process crashed with signal {} ({})", crash->second,
                                    strsignal(crash->second))};
}

// The file has a line for each crash: the mission's number, then the signal's.
CrashLog::CrashLog(const std::filesystem::path& results) : path_(crash_log_beside(results)) {
  std::ifstream lines(path_);
  std::uint64_t mission = 0;
  for (int signal = 0; lines >> mission >> signal;) {
    signals_[mission] = signal;
  }
}

void CrashLog::clear_if_within(std::uint64_t missions) {
  if (signals_.lower_bound(missions) == signals_.end()) {
    std::filesystem::remove(path_);
    signals_.clear();
  }
}

void CrashLog::append(const char* path, std::uint64_t mission, int signal) {
  constexpr std::size_t most_digits = 20;
  std::array<char, 2 * (most_digits + 1)> line{};
  char* end = std::to_chars(line.data(), line.data() + most_digits, mission).ptr;
  *end++ = ' ';
  end = std::to_chars(end, end + most_digits, signal).ptr;
  *end++ = '\n';
  const int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0666);
  if (file < 0) {
    return;
  }
  std::ignore = write(file, line.data(), end - line.data());
  close(file);
}

}  // namespace sonde
