#pragma once

#include <span>
#include <vector>

#include "sonde/core/hash_map.h"
#include "sonde/sim/query/regression/regressors.h"

namespace sonde {

/// Picks the binary readings that go most with an answer, as many as the worlds can be split by.
/// Splitting finds what no regression does, such as that only the deepest seep matters.
class TellingFlags {
 public:
  /// `answers` are those of the regressors' worlds. It keeps what it needs in `arena`.
  TellingFlags(const Query& query, Answers answers, const Domain& domain, Regressors& regressors,
               Arena& arena);

  struct Picked {
    std::vector<Reading> seen;
    std::vector<Probe> planned;
  };

  [[nodiscard]] Picked among(std::span<const Reading> seen, std::span<const Probe> planned);

 private:
  /// Pearson's chi-square between the flag and the answer.
  [[nodiscard]] double bearing(const Probe& flag);

  const Domain& domain_;
  Regressors& regressors_;
  std::size_t worlds_;
  CodedAnswers coded_;
  std::vector<double> counts_;  ///< Of the worlds with each code.
  HashMap<double> bearings_;
};

}  // namespace sonde
