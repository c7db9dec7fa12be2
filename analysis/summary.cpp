#include "sonde/analysis/summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "sonde/analysis/looks.h"
#include "sonde/analysis/tally.h"
#include "sonde/core/error.h"

namespace sonde {
namespace {

/// Over the trials that both have.
PairedDifference compare(const Series& a, const Series& b, const Averaging& averaging) {
  if (a.trials == b.trials) {
    return paired_difference(a.values, b.values, averaging);
  }
  Doubles of_a;
  Doubles of_b;
  for (std::size_t in_a = 0, in_b = 0; in_a < a.trials.size() && in_b < b.trials.size();) {
    if (a.trials[in_a] == b.trials[in_b]) {
      of_a.push_back(a.values[in_a++]);
      of_b.push_back(b.values[in_b++]);
    } else {
      ++(a.trials[in_a] < b.trials[in_b] ? in_a : in_b);
    }
  }
  return paired_difference(of_a, of_b, averaging);
}

/// Sets files' planners side by side, case by case.
class Lineup {
 public:
  void add(const ResultsReader& results, const std::string& name) {
    const Header& header = results.header();
    std::vector<Tally> tallies = read_tallies(results);
    FileSummary file{
        .name = name, .header = header, .finished_trials = tallies.back().summary.trials};
    if (!files_.empty()) {
      if (const auto difference = what_keeps_apart(files_.front().header, header)) {
        file.unpaired = fmt::format("Not paired with {}: {}", files_.front().name, *difference);
      }
    }
    const auto alike = [&](const FileSummary& other) {
      return !what_keeps_apart(other.header, header);
    };
    worlds_.push_back(std::ranges::find_if(files_, alike) - files_.begin());

    const std::vector<std::size_t> places = place_cases(header);
    for (Tally& tally : tallies) {
      tally.summary.file_index = files_.size();
      by_case_[places[tally.summary.case_index]].push_back(std::move(tally));
    }
    files_.push_back(std::move(file));
  }

  [[nodiscard]] Summary summary() const {
    Summary all{.files = files_, .cases = cases_};
    std::vector<Match> matches;
    for (std::size_t index = 0; index < cases_.size(); ++index) {
      const std::vector<Tally>& tallies = by_case_[index];
      for (auto a = tallies.begin(); a != tallies.end(); ++a) {
        PlannerSummary& planner = all.planners.emplace_back(a->summary);
        planner.name = name_of(*a);
        planner.case_index = index;
        for (auto b = a + 1; b != tallies.end(); ++b) {
          if (worlds_[a->summary.file_index] == worlds_[b->summary.file_index]) {
            matches.push_back({*a, *b, index});
          }
        }
      }
    }
    for (const Match& match : matches) {
      all.pairs.push_back(pair_of(match, matches.size()));
    }
    return all;
  }

 private:
  struct Match {
    const Tally& a;
    const Tally& b;
    std::size_t case_index;
  };

  /// For each of a file's cases, an equal one that it has not yet taken, or else a new one.
  std::vector<std::size_t> place_cases(const Header& header) {
    std::vector<bool> taken(cases_.size());
    std::vector<std::size_t> places;
    for (std::size_t index = 0; index < header.cases; ++index) {
      const CaseSummary one{header.settings(index), header.aim(index)};
      std::size_t place = 0;
      while (place < taken.size() && (taken[place] || cases_[place] != one)) {
        ++place;
      }
      if (place < taken.size()) {
        taken[place] = true;
      } else {
        place = cases_.size();
        cases_.push_back(one);
        by_case_.emplace_back();
      }
      places.push_back(place);
    }
    return places;
  }

  [[nodiscard]] const FileSummary& file_of(const Tally& tally) const {
    return files_[tally.summary.file_index];
  }

  [[nodiscard]] std::string name_of(const Tally& tally) const {
    const std::string& name = tally.summary.name;
    const auto has_it = [&](const FileSummary& file) {
      return std::ranges::count(file.header.planners, name) > 0;
    };
    return std::ranges::count_if(files_, has_it) == 1
               ? name
               : fmt::format("{} ({})", name, file_of(tally).name);
  }

  /// Bonferroni's correction gives each comparison an equal part of the chance of error.
  [[nodiscard]] PairSummary pair_of(const Match& match, std::size_t comparisons) const {
    const auto& [a, b, case_index] = match;
    const Header& header = file_of(a).header;
    const Aim& aim = cases_[case_index].aim;
    const std::uint64_t trials = std::min(a.summary.trials, b.summary.trials);
    const double error_rate =
        std::min(error_rate_at(trials, header), error_rate_at(trials, file_of(b).header)) /
        static_cast<double>(comparisons);
    const PairedDifference lead = compare(
        a.merits(aim), b.merits(aim), merit_averaging(header, a.summary.case_index, error_rate));
    const Averaging of_scores{.range = header.score_range(a.summary.case_index),
                              .error_rate = error_rate};
    const Estimate merit = lead.estimate.times(aim.sign());
    std::map<std::string, Estimate> gauges;
    for (const auto& [name, series] : a.gauges) {
      if (const auto other = b.gauges.find(name); other != b.gauges.end()) {
        gauges[name] = compare(series, other->second, {.error_rate = error_rate}).estimate;
      }
    }
    using Winner = PairSummary::Winner;
    const Winner ahead = lead.estimate.mean > 0 ? Winner::a : Winner::b;
    return {.a = name_of(a),
            .b = name_of(b),
            .case_index = case_index,
            .difference =
                aim.ranks_by_mean_score() ? merit : compare(a.scores, b.scores, of_scores).estimate,
            .merit_difference = merit,
            .t = merit.mean / merit.se,
            .p_value = lead.p_value,
            .adjusted_p_value = std::min(lead.p_value * usual_error_rate / error_rate, 1.0),
            .winner = lead.p_value < error_rate ? ahead : Winner::neither,
            .wins = lead.wins,
            .ties = merit.count - lead.wins - lead.losses,
            .losses = lead.losses,
            .gauges = std::move(gauges)};
  }

  std::vector<FileSummary> files_;
  std::vector<std::size_t> worlds_;  ///< For each file, the first that it can be paired with.
  std::vector<CaseSummary> cases_;
  std::vector<std::vector<Tally>> by_case_;  ///< Tallies keep their own file's case numbers.
};

}  // namespace

std::uint64_t Lengths::trials() const {
  std::uint64_t all = 0;
  for (const auto& [moves, count] : trials_by_moves) {
    all += count;
  }
  return all;
}

double Lengths::mean_moves() const {
  double all = 0;
  for (const auto& [moves, count] : trials_by_moves) {
    all += static_cast<double>(moves) * static_cast<double>(count);
  }
  return all / static_cast<double>(trials());
}

std::optional<std::string> PairSummary::winner_name() const {
  return winner == Winner::neither ? std::nullopt : std::optional(winner == Winner::a ? a : b);
}

PairSummary PairSummary::reversed() const {
  PairSummary other = *this;
  std::swap(other.a, other.b);
  std::swap(other.wins, other.losses);
  other.difference = difference.times(-1);
  other.merit_difference = merit_difference.times(-1);
  other.t = -t;
  for (auto& [name, gauge] : other.gauges) {
    gauge = gauge.times(-1);
  }
  if (winner != Winner::neither) {
    other.winner = winner == Winner::a ? Winner::b : Winner::a;
  }
  return other;
}

std::string CaseSummary::label() const {
  std::string text;
  for (const auto& [key, value] : settings) {
    text += fmt::format("{}{} = {}", text.empty() ? "" : ", ", key, value);
  }
  return text;
}

std::vector<std::string> Summary::levels() const {
  std::set<std::string> all;
  for (const FileSummary& file : files) {
    all.insert(file.header.levels.begin(), file.header.levels.end());
    if (file.header.levels.empty() && file.finished_trials > 0) {
      all.insert("not recorded");
    }
  }
  return {all.begin(), all.end()};
}

std::string Summary::pairing() const {
  return same_worlds() ? "on the same worlds" : "trial by trial";
}

std::span<const PlannerSummary> Summary::planners_in(std::size_t case_index) const {
  return std::ranges::equal_range(planners, case_index, {}, &PlannerSummary::case_index);
}

std::span<const PairSummary> Summary::pairs_in(std::size_t case_index) const {
  return std::ranges::equal_range(pairs, case_index, {}, &PairSummary::case_index);
}

Summary summarise(const ResultsReader& results) {
  Lineup lineup;
  lineup.add(results, "");
  return lineup.summary();
}

Summary summarise(std::span<const std::filesystem::path> files) {
  Lineup lineup;
  for (auto file = files.begin(); file != files.end(); ++file) {
    const ResultsReader results(*file);
    if (std::any_of(files.begin(), file,
                    [&](const auto& other) { return equivalent(other, *file); })) {
      throw InputError({*file}, "this file is given twice");
    }
    lineup.add(results, files.size() == 1 ? "" : file->string());
  }
  return lineup.summary();
}

}  // namespace sonde
