#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace sonde {

/// A set of attributes, a bit each.
using AttributeSet = std::uint64_t;

inline constexpr std::size_t most_attributes = 64;

[[nodiscard]] constexpr AttributeSet set_of(std::size_t attribute) {
  return AttributeSet{1} << attribute;
}

[[nodiscard]] constexpr bool has_member(AttributeSet set, std::size_t attribute) {
  return (set & set_of(attribute)) != 0;
}

[[nodiscard]] constexpr bool is_subset(AttributeSet part, AttributeSet whole) {
  return (part & ~whole) == 0;
}

[[nodiscard]] constexpr std::size_t size_of(AttributeSet set) {
  return static_cast<std::size_t>(std::popcount(set));
}

/// A set's attributes in rising order: `for (const std::size_t parent : Members{parents})`.
struct Members {
  AttributeSet left = 0;

  [[nodiscard]] constexpr Members begin() const { return *this; }
  [[nodiscard]] static constexpr Members end() { return {}; }
  constexpr std::size_t operator*() const {
    return static_cast<std::size_t>(std::countr_zero(left));
  }
  constexpr void operator++() { left &= left - 1; }
  bool operator==(const Members&) const = default;
};

/// The parents of each attribute. It has no cycles.
using Graph = std::vector<AttributeSet>;

/// For each attribute, those from which a path leads to it. Here `parents` may have cycles.
[[nodiscard]] std::vector<AttributeSet> ancestors_in(std::vector<AttributeSet> parents);

struct ScoredGraph {
  Graph graph;
  double score = 0;  ///< Log likelihood less penalty, for standardised values and without 2π.
};

/// Scores an attribute with a set of parents, which together are a family. A graph's score is the
/// sum over its families of likelihood less penalty (thesis equation 5.30).
class FamilyScorer {
 public:
  virtual ~FamilyScorer() = default;

  /// The log likelihood with the family's parameters optimised. This is what a search spends its
  /// time on. More parents never lower it, unless a rule keeps a weight away from 0.
  [[nodiscard]] virtual double likelihood(std::size_t child, AttributeSet parents) = 0;

  /// It costs nothing, and more parents never lower it.
  [[nodiscard]] virtual double penalty(std::size_t child, AttributeSet parents) const = 0;
};

}  // namespace sonde
