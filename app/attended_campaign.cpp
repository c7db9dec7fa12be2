#include "sonde/app/attended_campaign.h"

#include <atomic>
#include <chrono>
#include <csignal>

#include "sonde/app/precise_campaign.h"

namespace sonde {
namespace {

using Clock = std::chrono::steady_clock;

std::atomic<bool> interrupted;
std::atomic<Clock::time_point> interrupted_at;

void on_signal(int number) {
  // Tools such as `timeout` send one request twice, so an immediate repeat is not insistence.
  if (!interrupted) {
    interrupted_at = Clock::now();
    interrupted = true;
  } else if (Clock::now() - interrupted_at.load() > std::chrono::seconds(1)) {
    std::signal(number, SIG_DFL);
    std::raise(number);
  }
}

/// While it lives, the signal sets `interrupted`.
class SignalCatcher {
 public:
  explicit SignalCatcher(int number) : number_(number), previous_(std::signal(number, on_signal)) {}
  SignalCatcher(const SignalCatcher&) = delete;
  SignalCatcher& operator=(const SignalCatcher&) = delete;
  ~SignalCatcher() { std::signal(number_, previous_); }

 private:
  int number_;
  void (*previous_)(int);
};

}  // namespace

Progress run_attended_campaign(const Study& study, const std::filesystem::path& results,
                               CampaignOptions options, const Context& context) {
  interrupted = false;
  const SignalCatcher control_c(SIGINT);
  const SignalCatcher termination(SIGTERM);
  using Style = ProgressDisplay::Style;
  ProgressDisplay display(context.err, context.err_is_terminal ? Style::bar : Style::lines);
  options.catch_crashes = true;
  options.interrupt = &interrupted;
  options.on_progress = [&](const Progress& progress) { display.show(progress); };
  return run_to_precision(study, results, options);
}

}  // namespace sonde
