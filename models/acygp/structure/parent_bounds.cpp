#include "sonde/models/acygp/structure/parent_bounds.h"

#include <algorithm>

#include "sonde/models/acygp/structure/subsets.h"

namespace sonde {

ParentBounds::ParentBounds(const Constraints& constraints, std::size_t child,
                           FittedFamilies& families)
    : families_(families),
      child_(child),
      required_(constraints.required()[child]),
      optional_(constraints.optional(child)),
      harmless_(optional_ & ~constraints.kept_from_zero(child)),
      best_(std::size_t{1} << size_of(optional_)) {
  entries_.reserve(best_.size());
  for_each_subset(optional_, [&](AttributeSet chosen) {
    const AttributeSet parents = required_ | chosen;
    entries_.push_back({.parents = parents,
                        .penalty = families.penalty(child, parents),
                        .usable = constraints.allows(child, parents)});
  });
  for_each_subset(constraints.kept_from_zero(child), [&](AttributeSet chosen) {
    const AttributeSet least = required_ | chosen;
    if (constraints.allows(child, least)) {
      fit(size_of(least) == constraints.most_parents() ? least : least | harmless_);
    }
  });
}

void ParentBounds::fit(AttributeSet parents) {
  const std::size_t index = subset_index(parents, optional_);
  Entry& fitted = entries_[index];
  if (fitted.fitted) {
    return;
  }
  const double likelihood = families_.likelihood(child_, fitted.parents);
  if (likelihood > fitted.likelihood) {
    forget_best();  // The fit that gave the bound had stopped short of its optimum.
  }
  fitted.likelihood = likelihood;
  fitted.fitted = true;
  for_each_subset(subset_index(parents & harmless_, optional_), [&](std::size_t dropped) {
    Entry& smaller = entries_[index & ~dropped];
    if (!smaller.fitted) {
      smaller.likelihood = std::min(smaller.likelihood, likelihood);
    }
  });
}

ParentChoice ParentBounds::best_among(AttributeSet available) {
  if (!is_subset(required_, available)) {
    return {};
  }
  const Best& best = best_subset(subset_index(available, optional_));
  return {.parents = entries_[best.index].parents, .score = best.score};
}

void ParentBounds::exclude(const std::vector<AttributeSet>& sets) {
  if (sets == excluded_) {
    return;
  }
  for (const AttributeSet parents : excluded_) {
    entries_[subset_index(parents, optional_)].usable = true;
  }
  excluded_ = sets;
  for (const AttributeSet parents : excluded_) {
    entries_[subset_index(parents, optional_)].usable = false;
  }
  forget_best();
}

const ParentBounds::Entry& ParentBounds::entry(AttributeSet parents) const {
  return entries_[subset_index(parents, optional_)];
}

const ParentBounds::Best& ParentBounds::best_subset(std::size_t index) {
  Best& best = best_[index];
  if (best.score != entries_[best.index].score()) {
    best = {.index = index, .score = entries_[index].score()};
    for (const std::size_t dropped : Members{index}) {
      const Best& smaller = best_subset(index & ~set_of(dropped));
      if (smaller.score > best.score) {
        best = smaller;
      }
    }
  }
  return best;
}

void ParentBounds::forget_best() { std::ranges::fill(best_, Best{}); }

}  // namespace sonde
