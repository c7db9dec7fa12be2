#include "sonde/campaign/crash_catcher.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <limits>
#include <string_view>
#include <tuple>
#include <vector>

namespace sonde {
namespace {

constexpr std::array crash_signals{SIGSEGV, SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
constexpr std::uint64_t no_mission = std::numeric_limits<std::uint64_t>::max();
constexpr std::string_view advice =
    "\nsonde: a mission crashed. It counts as an error. To go on, repeat the command with "
    "--resume, in place of any --overwrite\n";

std::array<struct sigaction, NSIG> previous_actions;
std::atomic<const char*> log_path;
thread_local std::atomic<std::uint64_t> blamed = no_mission;

std::atomic<pid_t> catching_process;  // A child that a mission forks may end as it likes.

struct CaughtCrash {
  std::atomic<int> signal;
  std::atomic<std::uint64_t> mission = no_mission;  ///< It is set last.
};
std::array<CaughtCrash, 1024> caught_crashes;
std::atomic<std::size_t> crash_count;
std::atomic<bool> may_die;

/// The wait is bounded, since this thread may hold a lock that the rescue needs.
void await_rescue(std::uint64_t mission, int signal) {
  if (const std::size_t place = crash_count++; place < caught_crashes.size()) {
    caught_crashes[place].signal = signal;
    caught_crashes[place].mission = mission;
  }
  for (int waited_ms = 0; !may_die && waited_ms < 20'000; waited_ms += 10) {
    poll(nullptr, 0, 10);
  }
}

[[noreturn]] void await_death() {
  while (true) {
    pause();
  }
}

/// Whether this thread is in a mission, which then takes the blame. Safe in a signal handler.
bool note_crash(int signal) {
  if (blamed == no_mission || getpid() != catching_process) {
    return false;
  }
  const std::uint64_t mission = blamed.exchange(no_mission);
  CrashLog::append(log_path, mission, signal);
  if (crash_count == 0) {
    std::ignore = write(STDERR_FILENO, advice.data(), advice.size());
  }
  await_rescue(mission, signal);
  return true;
}

/// The first thing that exit() does is destroy its thread's variables, with the stack not unwound.
struct ExitWatch {
  ~ExitWatch() {
    if (note_crash(CrashLog::called_exit)) {
      _exit(1);
    }
  }
};

void on_crash(int number, siginfo_t* origin, void* /*context*/) {
  const bool from_within = origin->si_code > 0 || origin->si_pid == getpid();
  if (from_within) {
    note_crash(number);
  }
  sigaction(number, &previous_actions[number], nullptr);
  std::raise(number);
}

/// Gives the handler somewhere to run when a thread has overflowed its own stack.
class SpareStack {
 public:
  SpareStack() : bytes_(std::size_t{1} << 16) {
    const stack_t stack{.ss_sp = bytes_.data(), .ss_size = bytes_.size()};
    sigaltstack(&stack, &previous_);
  }
  SpareStack(const SpareStack&) = delete;
  SpareStack& operator=(const SpareStack&) = delete;
  ~SpareStack() { sigaltstack(&previous_, nullptr); }

 private:
  std::vector<char> bytes_;
  stack_t previous_{};
};

}  // namespace

CrashCatcher::Blame::Blame(std::uint64_t mission) {
  if (log_path != nullptr) {
    if (const Crashes crashes = caught(); !crashes.empty() && mission > crashes.rbegin()->first) {
      await_death();
    }
    thread_local const SpareStack spare;
    thread_local const ExitWatch watch;
    blamed.store(mission, std::memory_order_relaxed);
  }
}

CrashCatcher::Blame::~Blame() { blamed.store(no_mission, std::memory_order_relaxed); }

CrashCatcher::CrashCatcher(const CrashLog& log) {
  log_path = log.path().c_str();
  catching_process = getpid();
  struct sigaction action {};
  action.sa_sigaction = on_crash;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int number : crash_signals) {
    sigaction(number, &action, &previous_actions[number]);
  }
}

CrashCatcher::~CrashCatcher() {
  for (const int number : crash_signals) {
    sigaction(number, &previous_actions[number], nullptr);
  }
  log_path = nullptr;
}

Crashes CrashCatcher::caught() {
  Crashes crashes;
  for (std::size_t place = 0; place < std::min(crash_count.load(), caught_crashes.size());
       ++place) {
    if (const std::uint64_t mission = caught_crashes[place].mission; mission != no_mission) {
      crashes[mission] = caught_crashes[place].signal;
    }
  }
  return crashes;
}

void CrashCatcher::die() {
  may_die = true;
  await_death();
}

}  // namespace sonde
