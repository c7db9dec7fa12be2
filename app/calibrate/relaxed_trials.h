#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <iosfwd>
#include <vector>

#include "sonde/analysis/merit.h"
#include "sonde/analysis/risk_verdict.h"
#include "sonde/campaign/study.h"

namespace sonde {

/// A study that can be played at any `risk.relax`.
struct RelaxableStudy {
  std::function<Study(double relax)> study_at;
  std::size_t threads = 0;  ///< 0: one for each core.
  std::ostream& log;
  bool log_is_terminal = false;
};

/// The first trials of one seed at one relaxation, each with its twin, kept in memory.
/// A slot is one planner in one case: by case, then planner.
class RelaxedTrials {
 public:
  /// `source` must outlive this. The seed is the study's plus `seed_offset`.
  RelaxedTrials(const RelaxableStudy& source, double relax, std::uint64_t seed_offset = 0)
      : source_(source), relax_(relax), seed_offset_(seed_offset) {}

  /// Plays whichever of the first so many are missing. The rest of this class needs at least one.
  void extend_to(std::uint64_t trials);

  [[nodiscard]] const Header& header() const { return header_; }
  [[nodiscard]] std::uint64_t trials() const { return trials_; }
  [[nodiscard]] std::size_t slots() const { return merits_.size(); }

  [[nodiscard]] RiskSummary risk(std::size_t slot, double error_rate) const;

  // Merit is as a summary ranks by, but with costs negated, so that more is always better.
  [[nodiscard]] Estimate merit(std::size_t slot) const;

  /// Over the trials that both have played, which must be of one seed.
  [[nodiscard]] PairedDifference gain_over(const RelaxedTrials& other, std::size_t slot) const;

 private:
  void add(std::size_t slot, const Trial& trial);
  [[nodiscard]] std::size_t case_of(std::size_t slot) const;

  const RelaxableStudy& source_;
  double relax_;
  std::uint64_t seed_offset_;
  Header header_;
  std::uint64_t trials_ = 0;
  std::vector<RiskTally> tallies_;
  std::vector<std::vector<double>> merits_;
};

}  // namespace sonde
