#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <future>
#include <optional>
#include <utility>

namespace sonde {

using Moment = std::chrono::steady_clock::time_point;

/// Lowers the calling thread's priority, so that a reply does not queue for a core behind it.
void yield_to_main_thread();

/// Work on another thread, which nobody has to wait for. It has one job at a time, so jobs that
/// overrun cannot pile up. Its destruction waits for that job.
template <class Result>
class Errand {
 public:
  /// It owns all that it uses, and should end soon once the flag is set.
  using Job = std::function<Result(const std::atomic<bool>& abandoned)>;

  Errand() = default;
  Errand(const Errand&) = delete;
  Errand& operator=(const Errand&) = delete;
  ~Errand() { abandon(); }

  /// Does nothing, and gives false, if the last job is still running at `latest`.
  bool start(Job job, Moment latest) {
    abandon();
    if (running_.valid() && running_.wait_until(latest) != std::future_status::ready) {
      return false;
    }
    abandoned_ = false;
    // The result comes before the job is destroyed, which can be slow.
    std::packaged_task<Result(const std::atomic<bool>&)> task(std::ref(job_ = std::move(job)));
    result_ = task.get_future();
    running_ = std::async(std::launch::async, [this, task = std::move(task)]() mutable {
      yield_to_main_thread();
      task(abandoned_);
      job_ = nullptr;
    });
    return true;
  }

  /// The job's result, once, if it is there by `latest`. Throws what the job threw.
  [[nodiscard]] std::optional<Result> result(Moment latest) {
    if (!result_.valid() || result_.wait_until(latest) != std::future_status::ready) {
      return std::nullopt;
    }
    return result_.get();
  }

  /// Whether a result is still to be taken, and whether it is there.
  [[nodiscard]] bool pending() const { return result_.valid(); }
  [[nodiscard]] bool ready() const {
    return pending() && result_.wait_until(Moment()) == std::future_status::ready;
  }

  /// Until the job has ended, however long that takes.
  void wait() const {
    if (running_.valid()) {
      running_.wait();
    }
  }

  void abandon() {
    abandoned_ = true;
    result_ = {};
  }

 private:
  std::atomic<bool> abandoned_ = false;
  Job job_;
  std::future<Result> result_;
  std::future<void> running_;  ///< Last, since its destruction waits for the job.
};

}  // namespace sonde
