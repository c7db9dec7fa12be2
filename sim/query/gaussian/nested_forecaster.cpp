#include "sonde/sim/query/gaussian/nested_forecaster.h"

#include <utility>
#include <vector>

#include "sonde/sim/query/answers.h"
#include "sonde/sim/query/gaussian/posterior_worlds.h"
#include "sonde/sim/query/sample_grader.h"

namespace sonde {
namespace {

using enum Objective::Kind;

class NestedForecaster final : public Forecaster {
 public:
  explicit NestedForecaster(Footing footing)
      : footing_(std::move(footing)),
        query_(footing_.query),
        moments_(footing_.belief),
        worlds_(footing_, moments_) {}

  std::span<Outcome> outcomes(std::span<const Reading> seen, std::span<const Probe> planned,
                              Arena& arena) override {
    const std::span<const Site> visited = footing_.visited_after(seen, planned, arena);
    prepare(visited, arena);
    std::vector<Outcome> found;
    const double mean = average(seen, planned, visited, arena, [&](const AnswerSample& after) {
      found.push_back({.chance = 1.0 / static_cast<double>(worlds_.outcomes()),
                       .score = grader_->grade(after, arena)});
      return found.back().score;
    });
    if (planned.empty()) {
      const bool nothing_learned = seen.empty() && query_.objective.kind == information;
      return arena.filled(1, Outcome{.chance = 1, .score = nothing_learned ? 0 : mean});
    }
    return arena.copy<Outcome>(found);
  }

  double mean(std::span<const Reading> seen, std::span<const Probe> planned,
              Arena& arena) override {
    const std::span<const Site> visited = footing_.visited_after(seen, planned, arena);
    if (query_.objective.kind == value && !query_.objective.top) {
      return expected_answer(seen, visited, arena);
    }
    prepare(visited, arena);
    if (query_.objective.kind == information) {
      return information_after(seen, planned, visited, arena);
    }
    return average(seen, planned, visited, arena,
                   [&](const AnswerSample& after) { return grader_->gain(after, arena); });
  }

  std::span<const Showing> showings(std::span<const Reading> seen, const Probe& probe,
                                    Arena& arena) override {
    return moments_.showings(seen, probe, arena);
  }

 private:
  /// The mean over outcomes of `measure(answers after that outcome)`.
  template <class Measure>
  double average(std::span<const Reading> seen, std::span<const Probe> planned,
                 std::span<const Site> visited, Arena& arena, Measure measure) {
    worlds_.expect(seen, planned);
    double sum = 0;
    for (std::size_t outcome = 0; outcome < worlds_.outcomes(); ++outcome) {
      const Arena::Scope scope(arena);
      worlds_.turn_to(outcome);
      sum += measure(AnswerSample{query_.of->evaluate(worlds_, visited, arena), worlds_.size()});
    }
    return sum / static_cast<double>(worlds_.outcomes());
  }

  /// Planned readings do not change it, on average.
  double expected_answer(std::span<const Reading> seen, std::span<const Site> visited,
                         Arena& arena) {
    const auto mean_answer = [](const AnswerSample& sample) {
      return mean_of(sample.answers.front(), Cell(sample.worlds));
    };
    const Bank& bank = worlds_.unshifted();
    return seen.empty() ? mean_answer({query_.of->evaluate(bank, visited, arena), bank.size()})
                        : average(seen, {}, visited, arena, mean_answer);
  }

  // The fall in entropy is measured against the same window with no readings. That cancels most of
  // the estimator's bias and noise, and all of it for readings that tell nothing.
  double information_after(std::span<const Reading> seen, std::span<const Probe> planned,
                           std::span<const Site> visited, Arena& arena) {
    if (idle_gains_.empty()) {
      average({}, {}, visited, arena, [&](const AnswerSample& before) {
        return idle_gains_.emplace_back(grader_->gain(before, arena));
      });
    }
    const double fall = average(seen, planned, visited, arena, [&](const AnswerSample& after) {
      return grader_->gain(after, arena) - idle_gains_[worlds_.window()];
    });
    // Given some readings, the mean divergence differs from that by as much as it does already.
    return seen.empty() ? fall
                        : fall + average(seen, {}, visited, arena, [&](const AnswerSample& after) {
                            return grader_->grade(after, arena) - grader_->gain(after, arena);
                          });
  }

  /// Makes the grader, unless the last one still serves.
  void prepare(std::span<const Site> visited, Arena& arena) {
    const bool needs_before = grader_needs_before(query_);
    if (grader_ && !(needs_before && query_.of->uses_visited())) {
      return;
    }
    const Arena::Scope scope(arena);
    AnswerSample before;
    if (needs_before) {
      if (!reference_) {
        reference_ = footing_.belief->draw(footing_.sampling.worlds, footing_.key.child(~0ULL));
      }
      before = {query_.of->evaluate(*reference_, visited, arena), reference_->size()};
    }
    grader_ = make_sample_grader(query_, before, arena);
    idle_gains_.clear();
  }

  Footing footing_;
  const Query& query_;
  Moments moments_;
  PosteriorWorlds worlds_;
  std::unique_ptr<Bank> reference_;  ///< Other worlds, from which divergences are measured.
  std::unique_ptr<SampleGrader> grader_;
  std::vector<double> idle_gains_;  ///< By window.
};

}  // namespace

std::unique_ptr<Forecaster> make_nested_forecaster(Footing footing) {
  return std::make_unique<NestedForecaster>(std::move(footing));
}

}  // namespace sonde
