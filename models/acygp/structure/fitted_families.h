#pragma once

#include <atomic>
#include <cstddef>
#include <unordered_map>
#include <vector>

#include "sonde/models/acygp/structure/graph.h"

namespace sonde {

/// Stands between a search and its scorer, so that no family is fitted twice.
class FittedFamilies {
 public:
  FittedFamilies(FamilyScorer& scorer, std::size_t attributes, const std::atomic<bool>* interrupt)
      : scorer_(scorer), likelihoods_(attributes), interrupt_(interrupt) {}

  /// Throws std::runtime_error if the scorer's answer is not finite.
  [[nodiscard]] double likelihood(std::size_t child, AttributeSet parents);

  [[nodiscard]] double penalty(std::size_t child, AttributeSet parents) const {
    return scorer_.penalty(child, parents);
  }

  [[nodiscard]] double score(std::size_t child, AttributeSet parents) {
    return likelihood(child, parents) - penalty(child, parents);
  }

  [[nodiscard]] bool has(std::size_t child, AttributeSet parents) const {
    return likelihoods_[child].contains(parents);
  }

  [[nodiscard]] std::size_t count() const { return count_; }

  void throw_if_interrupted() const;

 private:
  FamilyScorer& scorer_;
  std::vector<std::unordered_map<AttributeSet, double>> likelihoods_;
  std::size_t count_ = 0;
  const std::atomic<bool>* interrupt_;
};

}  // namespace sonde
