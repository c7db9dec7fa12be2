#include "sonde/sim/query/neighbour_forecaster.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "sonde/sim/estimators/sorted.h"
#include "sonde/sim/query/sampled_readings.h"
#include "sonde/sim/query/world_grader.h"

namespace sonde {
namespace {

using enum Objective::Kind;

double share(std::size_t part, std::size_t whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
}

/// Some worlds, sorted by what planned readings show in them.
struct Grouping {
  std::span<const std::uint32_t> codes;  ///< Of the binary readings, for each world of the bank.
  std::vector<Indices> groups;           ///< By code.
  std::vector<SampledReading> reals;
};

class NeighbourForecaster final : public Forecaster {
 public:
  explicit NeighbourForecaster(Footing footing)
      : footing_(std::move(footing)),
        objective_(footing_.query.objective),
        bank_(footing_.belief->draw(footing_.sampling.worlds, footing_.key.child(0))),
        readings_(*bank_, *footing_.belief->domain(), footing_.key.child(1)) {}

  std::span<Outcome> outcomes(std::span<const Reading> seen, std::span<const Probe> planned,
                              Arena& arena) override {
    return outcomes_among(agreeing(seen), seen, planned, arena);
  }

  double mean(std::span<const Reading> seen, std::span<const Probe> planned,
              Arena& arena) override {
    return has_direct_mean() ? direct_mean(agreeing(seen), seen, planned, arena)
                             : Forecaster::mean(seen, planned, arena);
  }

  std::span<Outcome> outcomes_on(Window window, std::span<const Probe> planned,
                                 Arena& arena) override {
    Indices worlds = first_indices(std::min(window.count, bank_->size()));
    for (std::uint32_t& world : worlds) {
      world = static_cast<std::uint32_t>((window.first + world) % bank_->size());
    }
    if (objective_.best_share == 1 && has_direct_mean()) {
      return arena.filled(1, Outcome{1, direct_mean(worlds, {}, planned, arena)});
    }
    return outcomes_among(worlds, {}, planned, arena);
  }

  /// A real reading is stood for by the middles of its quarters.
  std::span<const Showing> showings(std::span<const Reading> seen, const Probe& probe,
                                    Arena& arena) override {
    const Indices worlds = agreeing(seen);
    const Column column = readings_.of({&probe, 1}, seen).front().shown;
    const std::span<double> sorted = arena.copy(points_of({&column, 1}, worlds, arena).coordinates);
    sort_numbers(sorted);
    const std::size_t count =
        std::holds_alternative<Bits>(column) ? sorted.size() : std::min(sorted.size(), quarters);
    std::vector<Showing> showings;
    for (std::size_t i = 0; i < count; ++i) {
      const double shown = sorted[(2 * i + 1) * sorted.size() / (2 * count)];
      if (showings.empty() || showings.back().shown != shown) {
        showings.push_back({.shown = shown});
      }
      showings.back().chance += share(1, count);
    }
    return arena.copy<Showing>(showings);
  }

 private:
  static constexpr std::size_t quarters = 4;

  /// The worlds that show the binary readings, and are nearest to the real ones. They are more than
  /// a posterior's, since further readings must still tell them apart.
  Indices agreeing(std::span<const Reading> seen) {
    Indices worlds = first_indices(bank_->size());
    std::vector<SampledReading> reals;
    std::vector<float> values;
    for (std::size_t i = 0; i < seen.size(); ++i) {
      const SampledReading reading = readings_.of({&seen[i].probe, 1}, seen.first(i)).front();
      if (const Bits* flags = std::get_if<Bits>(&reading.shown)) {
        std::erase_if(worlds,
                      [&](auto world) { return bit(*flags, world) != (*seen[i].value != 0); });
      } else {
        reals.push_back(reading);
        values.push_back(static_cast<float>(*seen[i].value));
      }
    }
    if (reals.empty() || worlds.empty()) {
      return worlds;
    }
    const auto count = static_cast<std::size_t>(std::pow(worlds.size(), 0.75));
    return nearest_worlds(reals, values, worlds, count);
  }

  Grouping sort_by(const Indices& worlds, std::span<const Reading> seen,
                   std::span<const Probe> planned, Arena& arena) {
    Grouping grouping;
    std::vector<Column> flags;
    for (const SampledReading& reading : readings_.of(planned, seen)) {
      if (std::holds_alternative<Bits>(reading.shown)) {
        flags.push_back(reading.shown);
      } else {
        grouping.reals.push_back(reading);
      }
    }
    grouping.codes = CodedAnswers(flags, bank_->size(), arena).codes();
    grouping.groups = group_by(grouping.codes, worlds);
    return grouping;
  }

  /// It lasts until the next call, or until `arena` gives back what it took.
  const WorldGrader& grader(std::span<const Reading> seen, std::span<const Probe> planned,
                            Arena& arena) {
    const QueryFunction& of = *footing_.query.of;
    if (!grader_ || of.uses_visited()) {
      Arena& home = of.uses_visited() ? arena : lasting_;
      const Answers answers =
          of.evaluate(*bank_, footing_.visited_after(seen, planned, arena), home);
      grader_.emplace(footing_.query, AnswerSample{answers, bank_->size()}, home);
    }
    return *grader_;
  }

  [[nodiscard]] bool has_direct_mean() const {
    return objective_.kind != probability && !objective_.top;
  }

  // Information is what the binary readings give, and then what the real ones add in each group.
  double direct_mean(const Indices& worlds, std::span<const Reading> seen,
                     std::span<const Probe> planned, Arena& arena) {
    if (worlds.empty()) {
      return 0;
    }
    const WorldGrader& answers = grader(seen, planned, arena);
    if (objective_.kind == value) {
      return answers.grade(worlds, arena);
    }
    const Grouping grouping = sort_by(worlds, seen, planned, arena);
    double sum = 0;
    if (answers.counted()) {
      for (const Indices& group : grouping.groups) {
        sum += share(group.size(), worlds.size()) * answers.grade(group, arena);
      }
    } else {
      sum += seen.empty() ? 0 : answers.grade(worlds, arena);
      sum += grouping.groups.size() == 1 ? 0 : answers.information(worlds, grouping.codes, arena);
    }
    if (!grouping.reals.empty()) {
      std::vector<Column> reals;
      std::ranges::transform(grouping.reals, std::back_inserter(reals), &SampledReading::shown);
      for (const Indices& group : grouping.groups) {
        sum += share(group.size(), worlds.size()) *
               answers.information(group, points_of(reals, group, arena), arena);
      }
    }
    return sum;
  }

  std::span<Outcome> outcomes_among(const Indices& worlds, std::span<const Reading> seen,
                                    std::span<const Probe> planned, Arena& arena) {
    const WorldGrader& answers = grader(seen, planned, arena);
    const Grouping grouping = sort_by(worlds, seen, planned, arena);
    std::vector<Outcome> found;
    if (grouping.reals.empty()) {
      for (const Indices& group : grouping.groups) {
        found.push_back({share(group.size(), worlds.size()), answers.grade(group, arena)});
      }
      return arena.copy<Outcome>(found);
    }
    // Worlds come in random order, so the first are a fair sample.
    const std::size_t count = std::min(footing_.sampling.outcomes, worlds.size());
    for (const std::uint32_t source : std::span(worlds).first(count)) {
      const Indices posterior = neighbours_of(source, grouping);
      found.push_back(
          {share(1, count), answers.grade(posterior.empty() ? worlds : posterior, arena)});
    }
    return arena.copy<Outcome>(found);
  }

  /// The nearest other worlds of its group: as many as the square root of their number.
  static Indices neighbours_of(std::uint32_t source, const Grouping& grouping) {
    Indices others = *std::ranges::lower_bound(
        grouping.groups, grouping.codes[source], {},
        [&](const Indices& group) { return grouping.codes[group.front()]; });
    std::erase(others, source);
    if (others.empty()) {
      return others;
    }
    std::vector<float> values;
    values.reserve(grouping.reals.size());
    for (const SampledReading& reading : grouping.reals) {
      values.push_back(std::get<Reals>(reading.shown)[source]);
    }
    const auto count = static_cast<std::size_t>(std::ceil(std::sqrt(others.size())));
    return nearest_worlds(grouping.reals, values, others, count);
  }

  Footing footing_;
  const Objective& objective_;
  std::unique_ptr<Bank> bank_;
  SampledReadings readings_;
  Arena lasting_;
  std::optional<WorldGrader> grader_;
};

}  // namespace

std::unique_ptr<Forecaster> make_neighbour_forecaster(Footing footing) {
  if (footing.belief->enumeration() != nullptr) {
    footing.query.spread = Spread::few;  // A table's answers are counted, however many they are.
  }
  if (!footing.query.of || footing.query.spread == Spread::wide) {
    footing.sampling.estimator = Estimator::held_out;
    return make_forecaster(std::move(footing));
  }
  return std::make_unique<NeighbourForecaster>(std::move(footing));
}

}  // namespace sonde
