#include "sonde/live/adviser.h"

#include <algorithm>
#include <utility>

namespace sonde {
namespace {

/// Lends a planner to a mission, which makes one for each decision.
class LentPlanner final : public Planner {
 public:
  explicit LentPlanner(Planner& planner) : planner_(planner) {}

  Decision decide(const Situation& situation, Key key) override {
    return planner_.decide(situation, key);
  }
  [[nodiscard]] bool flown_as_given() const override { return planner_.flown_as_given(); }

 private:
  Planner& planner_;
};

Moment after_seconds(Moment start, double seconds) {
  constexpr double longest = 1e7;  // The clock cannot count for ever.
  return start + std::chrono::duration_cast<Moment::duration>(
                     std::chrono::duration<double>(std::min(seconds, longest)));
}

}  // namespace

Adviser::Adviser(LiveMission mission, const Registry& registry, std::optional<double> seconds)
    : mission_(std::move(mission)), seconds_(seconds ? seconds : mission_.setup().planner.seconds) {
  if (seconds_) {
    const LiveSetup& setup = mission_.setup();
    planner_ = std::make_unique<TimedPlanner>(setup.planner, setup.operation(), registry);
    mission_.decide_with(
        [planner = planner_.get()] { return std::make_unique<LentPlanner>(*planner); });
  }
}

LiveMission& Adviser::mission() {
  judging_.abandon();
  verdict_.reset();
  choosing_.abandon();
  choosing_.wait();
  return mission_;
}

Advice Adviser::advise(Moment asked, std::optional<std::size_t> vehicle,
                       std::optional<std::size_t> branches) {
  if (!seconds_) {
    return mission_.advise(vehicle, branches);
  }
  // Once for the search's thread to wake and hand over, and once for this one to wake and write.
  const double margin = std::min(*seconds_ / 5, 0.025 + *seconds_ / 50);
  const Moment end = after_seconds(asked, *seconds_ - margin);
  planner_->decide_by(after_seconds(asked, *seconds_ - 2 * margin));
  const auto choose = [this, vehicle](const std::atomic<bool>& /*abandoned*/) {
    Advice advice = mission_.advise_move(vehicle);
    advice.decided_by = planner_->take_source();
    return advice;
  };
  const auto judge = [&](Moment latest) {
    if (!verdict_ && !judging_.pending()) {
      judging_.start([job = mission_.verdict_job()](const std::atomic<bool>&) { return job(); },
                     latest);
    }
  };
  // First, while no thread of this ask competes for a core.
  const std::optional<Advice> blind = mission_.blind_advice(vehicle);
  judge(asked);
  if (!choosing_.pending() || choosing_.ready() || chosen_for_ != vehicle) {
    chosen_for_ = vehicle;
    choosing_.start(choose, end);
  }
  judge(after_seconds(asked, *seconds_ / 2));

  std::optional<Advice> advice = choosing_.result(end);
  if (!advice && !blind) {
    if (!choosing_.pending()) {
      choosing_.wait();
      choosing_.start(choose, end);
    }
    choosing_.wait();
    advice = choosing_.result(end);
  }
  advice = advice ? advice : blind;
  verdict_ = verdict_ ? verdict_ : judging_.result(end);
  advice->judged = verdict_.has_value();
  advice->verdict = verdict_.value_or(Verdict{});
  return *std::move(advice);
}

}  // namespace sonde
