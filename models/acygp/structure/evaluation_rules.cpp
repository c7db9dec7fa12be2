#include "sonde/models/acygp/structure/evaluation_rules.h"

namespace sonde {
namespace {

/// The candidate that seems to explain least alone, or none if there is no candidate.
AttributeSet weakest_of(const ParentBounds& bounds, AttributeSet candidates) {
  AttributeSet weakest = 0;
  for (const std::size_t parent : Members{candidates}) {
    if (weakest == 0 || bounds.likelihood(set_of(parent)) < bounds.likelihood(weakest)) {
      weakest = set_of(parent);
    }
  }
  return weakest;
}

/// Thesis Algorithm 18. Weak parents raise the likelihood little, so a fit with them may rule out
/// `best` as surely as its own fit would, and other sets too.
void fit_actively(ParentBounds& bounds, AttributeSet available, AttributeSet best) {
  const AttributeSet candidates = available & bounds.harmless();
  AttributeSet padded = best | weakest_of(bounds, candidates & ~best);
  if (size_of(best) > 2) {
    padded |= weakest_of(bounds, candidates & ~padded);
  }
  bounds.fit(padded);
  if (bounds.best_among(available).parents == best) {
    bounds.fit(best);
  }
}

}  // namespace

void tighten(ParentBounds& bounds, AttributeSet available, EvaluationRule rule) {
  do {
    const AttributeSet best = bounds.best_among(available).parents;
    if (bounds.is_fitted(best)) {
      return;
    }
    if (rule == EvaluationRule::active) {
      fit_actively(bounds, available, best);
    } else {
      bounds.fit(best);
    }
  } while (rule == EvaluationRule::until_exact);
}

}  // namespace sonde
