#include "sonde/models/acygp/heterogeneous/child_families.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "sonde/models/acygp/likelihood/links.h"

namespace sonde {
namespace {

/// What turns a log likelihood into that of standardised values, without 2π.
double standardising_offset(const MixedColumn& column) {
  const ValueLaw law = column.value_law(0);
  const double each = -log_normal_density(0, column.reading_scale);
  double offset = 0;
  for (const double reading : column.readings) {
    const bool at_end =
        law.type() == AttributeType::fraction && (reading == 0 || reading == law.whole());
    const bool chance = law.type() == AttributeType::count || at_end;
    offset += law.labelled() || (chance && column.noise.exact()) ? 0 : each;
  }
  return offset;
}

}  // namespace

ChildFamilies::ChildFamilies(const MixedTable& table, std::size_t child,
                             const ChildProblem& problem, const std::atomic<bool>* interrupt)
    : problem_(problem),
      tuner_(table, child, problem, interrupt),
      offset_(standardising_offset(problem.column)) {}

double ChildFamilies::score(const FamilyPosterior& family) const {
  return tuner_.score(family) + offset_;
}

void ChildFamilies::regressors_changed() {
  for (Anchor& anchor : anchors_) {
    anchor.tuned = anchor.settled = anchor.family.parents == 0;
    anchor.grams.clear();
  }
}

// Sites judge a new parent better than they judge the loss of one that shaped them.
ChildFamilies::Anchor& ChildFamilies::nearest(AttributeSet parents) {
  return *std::ranges::min_element(anchors_, {}, [&](const Anchor& anchor) {
    const AttributeSet own = anchor.family.parents;
    return 2 * size_of(parents & ~own) + 3 * size_of(own & ~parents);
  });
}

const FamilyPosterior& ChildFamilies::tuned(AttributeSet parents) {
  if (anchors_.empty() || nearest(parents).family.parents != parents) {
    FamilyPosterior family = anchors_.empty() ? tuner_.start() : nearest(parents).family;
    family.parents = parents;
    family.coefficients.setZero();
    anchors_.push_back({.family = std::move(family), .tuned = false});
  }
  Anchor& anchor = nearest(parents);
  if (!anchor.tuned) {
    tuner_.tune(anchor.family);
    anchor = {.family = std::move(anchor.family)};
  }
  return anchor.family;
}

bool ChildFamilies::has_tuned(AttributeSet parents) const {
  return std::ranges::any_of(
      anchors_, [&](const Anchor& anchor) { return anchor.family.parents == parents; });
}

double ChildFamilies::likelihood(AttributeSet parents) {
  constexpr double impossible = -std::numeric_limits<float>::max();
  Anchor& anchor = nearest(parents);
  FamilyPosterior& family = anchor.family;
  if (!std::exchange(anchor.settled, true)) {
    doubt_parents(problem_, family);
    settle(problem_, family);
  }
  if (anchor.grams.empty()) {
    anchor.score = score(family);
    anchor.grams = site_grams(problem_, family);
    anchor.misfit = problem_.weights.best(family.parents, anchor.grams).value().misfit;
  }
  const auto best = problem_.weights.best(parents, anchor.grams);
  if (!best) {
    return impossible;
  }
  const double saved = anchor.misfit - best->misfit;
  const AttributeSpec& attribute = *problem_.column.attribute;
  if (problem_.column.value_law(0).labelled() || attribute.sd || attribute.scatter) {
    return anchor.score + saved / 2;
  }
  // The sd and the scatter would shrink or grow together to suit what is left.
  const double spread =
      std::max(anchor.misfit, static_cast<double>(problem_.column.readings.size()));
  return anchor.score - spread / 2 * std::log(std::max(1 - saved / (spread + 1), 1e-9));
}

}  // namespace sonde
