#include "sonde/campaign/mpi/serve.h"

#include <thread>

#include "sonde/campaign/campaign.h"
#include "sonde/campaign/crash_catcher.h"
#include "sonde/campaign/mpi/crew.h"

namespace sonde {
namespace {

using namespace std::chrono_literals;
using mpi::Directive;

/// Returns whether the directive was to go.
bool obey_dismissal(mpi::World& world, const Directive& directive) {
  if (directive.kind == Directive::Kind::leave) {
    world.leave();
  } else if (directive.kind == Directive::Kind::abandon) {
    // Our exit makes the launcher end rank 0, which still has to say what happened.
    std::this_thread::sleep_for(200ms);
  }
  return directive.kind == Directive::Kind::leave || directive.kind == Directive::Kind::abandon;
}

class Servant {
 public:
  Servant(mpi::World& world, const Study& study) : world_(world), study_(study) {}

  /// Returns false once dismissed.
  bool take_directives() {
    while (const std::optional<mpi::Message> message = world_.receive()) {
      auto directive = mpi::unpack<Directive>(message->bytes);
      if (obey_dismissal(world_, directive)) {
        return false;
      }
      if (directive.kind == Directive::Kind::play) {
        crew_->assign(directive.first, directive.end);
      } else {
        prepare(directive.threads, std::move(directive.crashes));
      }
    }
    return true;
  }

  void report(bool interrupted) {
    mpi::Report news = crew_ ? crew_->report() : mpi::Report{};
    news.interrupted = interrupted;
    if (!news.empty()) {
      world_.send(0, mpi::pack(news));
    }
  }

 private:
  void prepare(std::size_t threads, Crashes crashes) {
    crew_.emplace(
        [this, known = std::move(crashes)](std::uint64_t mission, const std::atomic<bool>& stop) {
          std::optional<Trial> crashed = crashed_trial(known, mission);
          return crashed ? std::move(*crashed) : play_mission(study_, mission, stop);
        },
        threads);
  }

  mpi::World& world_;
  const Study& study_;
  std::optional<mpi::Crew> crew_;
};

}  // namespace

void serve_first_rank(mpi::World& world, const Study& study, const std::filesystem::path& results,
                      std::size_t threads, const std::atomic<bool>& interrupt) {
  std::optional<CrashLog> log;
  try {
    log.emplace(results);
    world.send(0, mpi::pack(mpi::greeting_of(study, threads)));
  } catch (const std::exception& error) {
    return decline_to_serve(world, error.what());
  }
  const CrashCatcher catcher(*log);
  Servant servant(world, study);
  // An interrupted rank stays while rank 0 saves, but not for ever: rank 0 may be dead.
  for (auto waited = 0ms; waited < 10s && servant.take_directives();) {
    const bool interrupted = interrupt;
    servant.report(interrupted && waited == 0ms);
    std::this_thread::sleep_for(mpi::poll_pause);
    waited += interrupted ? mpi::poll_pause : 0ms;
  }
}

void decline_to_serve(mpi::World& world, const std::string& cause) {
  world.send(0, mpi::pack(mpi::Greeting{.build = mpi::own_build(), .refusal = cause}));
  for (std::optional<mpi::Message> message;
       !message || !obey_dismissal(world, mpi::unpack<Directive>(message->bytes));
       message = world.receive()) {
    std::this_thread::sleep_for(mpi::poll_pause);
  }
}

}  // namespace sonde
