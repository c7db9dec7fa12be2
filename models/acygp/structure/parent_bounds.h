#pragma once

#include <cstddef>
#include <limits>
#include <vector>

#include "sonde/models/acygp/structure/constraints.h"
#include "sonde/models/acygp/structure/fitted_families.h"

namespace sonde {

struct ParentChoice {
  static constexpr double impossible = -std::numeric_limits<double>::infinity();

  AttributeSet parents = 0;
  double score = impossible;  ///< An upper bound, unless these parents have been fitted.
};

/// Upper bounds on one child's score with each set of parents. A fit bounds the likelihood of the
/// sets that it can imitate by setting weights to 0 (thesis equation 6.9).
class ParentBounds {
 public:
  /// Fits the largest sets, so that every allowed one has a bound.
  ParentBounds(const Constraints& constraints, std::size_t child, FittedFamilies& families);

  /// Here and in the next two, the required parents count whether or not `parents` has them.
  void fit(AttributeSet parents);

  [[nodiscard]] bool is_fitted(AttributeSet parents) const { return entry(parents).fitted; }

  /// An upper bound, unless these parents have been fitted.
  [[nodiscard]] double likelihood(AttributeSet parents) const { return entry(parents).likelihood; }

  /// The parents that can be added to a set without losing the bound on it.
  [[nodiscard]] AttributeSet harmless() const { return harmless_; }

  /// The allowed subset of `available` with the highest bound. A set wins a tie with its own
  /// subsets, which its fit would bound.
  [[nodiscard]] ParentChoice best_among(AttributeSet available);

  /// Until the next call, best_among() passes over these sets.
  void exclude(const std::vector<AttributeSet>& sets);

 private:
  struct Entry {
    AttributeSet parents = 0;
    double likelihood = std::numeric_limits<double>::infinity();
    double penalty = 0;
    bool fitted = false;
    bool usable = true;  ///< Neither too large nor excluded.

    [[nodiscard]] double score() const {
      return usable ? likelihood - penalty : ParentChoice::impossible;
    }
  };

  /// The best subset of a set. As bounds fall, it stays the best until its own bound falls.
  struct Best {
    std::size_t index = 0;
    double score = std::numeric_limits<double>::quiet_NaN();  ///< At first, equal to no bound.
  };

  [[nodiscard]] const Entry& entry(AttributeSet parents) const;
  const Best& best_subset(std::size_t index);
  void forget_best();

  FittedFamilies& families_;
  std::size_t child_;
  AttributeSet required_;
  AttributeSet optional_;
  AttributeSet harmless_;
  std::vector<Entry> entries_;  ///< One for each subset of the optional parents, as is `best_`.
  std::vector<Best> best_;
  std::vector<AttributeSet> excluded_;
};

}  // namespace sonde
