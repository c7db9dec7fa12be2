#pragma once

#include <optional>
#include <span>
#include <vector>

#include "sonde/sim/query/answers.h"
#include "sonde/sim/query/entropy.h"
#include "sonde/sim/query/query.h"

namespace sonde {

enum class Estimator {
  /// Takes weights for probabilities. Exact for a list of all worlds, but optimistic for a sample:
  /// a world alone in its group looks like certainty.
  plug_in,
  /// For a sample with weights of 1. No world vouches for its own answer.
  held_out,
};

/// Turns the answers that are left after some readings into the thesis's score g.
class Grader {
 public:
  /// `before` is the weight of each answer's code before those readings.
  Grader(const Objective& objective, Estimator estimator, std::vector<double> before);

  /// `shares` are some of the weights in `before`, and `mass` is their sum.
  [[nodiscard]] double grade(std::span<const Share> shares, double mass) const;

 private:
  [[nodiscard]] double probability(std::span<const Share> shares, double mass) const;
  [[nodiscard]] double likeliest(std::span<const Share> shares, double mass) const;
  [[nodiscard]] double information(std::span<const Share> shares, double mass) const;

  Objective objective_;
  Estimator estimator_;
  std::vector<double> before_;
  double total_;
  std::vector<std::uint32_t> ranks_;  ///< By code, likeliest first. They break ties for `top`.
  std::vector<double> surprises_;     ///< By code: minus the logarithm of its chance before.
  double entropy_ = 0;
  std::optional<ChanceEntropy> chance_entropy_;
};

}  // namespace sonde
