#include "sonde/models/acygp/structure/evaluation_rules.h"

namespace sonde {
namespace {

/// `parents`, and up to `count` more: the candidates that seem to explain least alone.
AttributeSet padded(const ParentBounds& bounds, AttributeSet parents, AttributeSet candidates,
                    std::size_t count) {
  for (; count > 0; --count) {
    AttributeSet weakest = 0;
    for (const std::size_t parent : Members{candidates & ~parents}) {
      if (weakest == 0 || bounds.likelihood(set_of(parent)) < bounds.likelihood(weakest)) {
        weakest = set_of(parent);
      }
    }
    parents |= weakest;
  }
  return parents;
}

/// Thesis Algorithm 18. Weak parents raise the likelihood little, so a fit with them may rule out
/// `best` as surely as its own fit would, and other sets too.
void fit_actively(ParentBounds& bounds, AttributeSet available, AttributeSet best) {
  bounds.fit(padded(bounds, best, available & bounds.harmless(), size_of(best) <= 2 ? 1 : 2));
  if (bounds.best_among(available).parents == best) {
    bounds.fit(best);
  }
}

/// The same idea, taken further. Each weak parent doubles the sets that a fit bounds, whether or
/// not it is available in this order.
void fit_widely(ParentBounds& bounds, AttributeSet available, AttributeSet best) {
  const AttributeSet candidates = bounds.harmless() & ~best;
  for (const std::size_t parent : Members{bounds.harmless()}) {
    bounds.fit(set_of(parent));
  }
  std::size_t count = size_of(candidates) * 2 / 3;
  while (!bounds.is_fitted(best) && bounds.best_among(available).parents == best) {
    bounds.fit(padded(bounds, best, candidates, count));
    count /= 3;
  }
}

}  // namespace

void tighten(ParentBounds& bounds, AttributeSet available, EvaluationRule rule) {
  AttributeSet best = bounds.best_among(available).parents;
  switch (rule) {
    case EvaluationRule::wide:
      fit_widely(bounds, available, best);
      break;
    case EvaluationRule::active:
      fit_actively(bounds, available, best);
      break;
    case EvaluationRule::best_parents:
      bounds.fit(best);
      break;
    case EvaluationRule::until_exact:
      for (; !bounds.is_fitted(best); best = bounds.best_among(available).parents) {
        bounds.fit(best);
      }
      break;
  }
}

}  // namespace sonde
