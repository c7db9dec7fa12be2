#pragma once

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

/// The parents of each attribute. It has no cycles.
using Graph = std::vector<AttributeSet>;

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
