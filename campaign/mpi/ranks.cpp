#include "sonde/campaign/mpi/ranks.h"

#include <fmt/core.h>

#include <map>
#include <numeric>
#include <thread>

#include "sonde/campaign/mpi/dispatch.h"
#include "sonde/campaign/mpi/messages.h"
#include "sonde/store/header.h"

namespace sonde {
namespace {

using mpi::Greeting;

Header header_in(const Greeting& greeting) {
  return {.study = greeting.study,
          .seed = greeting.seed,
          .input_names = greeting.input_names,
          .input_sha256 = greeting.input_sha256};
}

Greeting checked_greeting(const Greeting& own, std::size_t rank, std::string_view bytes) {
  if (!mpi::is_from_own_build(bytes)) {
    throw InputError(fmt::format(
        "rank {} has another build of Sonde than rank 0, or one for other vector instructions",
        rank));
  }
  auto other = mpi::unpack<Greeting>(bytes);
  if (!other.refusal.empty()) {
    throw InputError(fmt::format("on rank {}: {}", rank, other.refusal));
  }
  std::optional<std::string> change = what_changed(header_in(own), header_in(other));
  if (!change && own.trials != other.trials) {
    change = fmt::format("the number of trials was {} and is now {}", own.trials, other.trials);
  }
  if (change) {
    throw InputError(fmt::format("the ranks differ. From rank 0 to rank {}, on {}, {}", rank,
                                 other.host, *change));
  }
  return other;
}

std::vector<std::size_t> divide_cores(const std::vector<Greeting>& ranks) {
  std::map<std::string, std::size_t> sharers;
  for (const Greeting& rank : ranks) {
    ++sharers[rank.host + rank.cpus];
  }
  std::map<std::string, std::size_t> served;
  std::vector<std::size_t> threads;
  for (const Greeting& rank : ranks) {
    const std::string place = rank.host + rank.cpus;
    // The odd cores go to the last ranks, since the first also writes.
    const std::size_t share = (rank.cores + served[place]++) / sharers[place];
    threads.push_back(rank.threads > 0 ? rank.threads : std::max<std::size_t>(share, 1));
  }
  return threads;
}

}  // namespace

Ranks::~Ranks() {
  using Kind = mpi::Directive::Kind;
  await_greetings();
  for (std::size_t rank = 1; rank < size(); ++rank) {
    world_.send(rank, mpi::pack(mpi::Directive{.kind = idle_ ? Kind::leave : Kind::abandon}));
  }
  // A run that was cut short may have lost a rank, which must not be waited for.
  for (int polls = 0; !world_.all_sent() && (idle_ || polls < 50); ++polls) {
    std::this_thread::sleep_for(mpi::poll_pause);
  }
  if (idle_) {
    world_.leave();
  }
}

void Ranks::await_greetings() {
  if (!greetings_.empty()) {
    return;
  }
  greetings_.resize(size());
  for (std::size_t heard = 1; heard < size();) {
    if (std::optional<mpi::Message> message = world_.receive(); !message) {
      std::this_thread::sleep_for(mpi::poll_pause);
    } else if (greetings_[message->sender].empty()) {
      greetings_[message->sender] = std::move(message->bytes);
      ++heard;
    }
  }
}

std::size_t Ranks::enlist(const Study& study, std::size_t threads) {
  std::vector<Greeting> all{mpi::greeting_of(study, threads)};
  await_greetings();
  for (std::size_t rank = 1; rank < size(); ++rank) {
    all.push_back(checked_greeting(all.front(), rank, greetings_[rank]));
  }
  threads_ = divide_cores(all);
  missions_per_trial_ = study.cases.size() * study.cases.front().planners.size();
  return std::reduce(threads_.begin(), threads_.end());
}

void Ranks::run_in_order(const Work& work, const Crashes& known,
                         const std::atomic<bool>* interrupt) {
  idle_ = false;
  for (std::size_t rank = 1; rank < size(); ++rank) {
    world_.send(rank, mpi::pack(mpi::Directive{.kind = mpi::Directive::Kind::prepare,
                                               .threads = threads_.at(rank),
                                               .crashes = known}));
  }
  idle_ =
      mpi::dispatch_missions(work, {world_, threads_, missions_per_trial_, interrupt, crashes_});
}

}  // namespace sonde
