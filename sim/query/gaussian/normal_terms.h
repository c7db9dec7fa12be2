#pragma once

#include <memory>
#include <span>

#include "sonde/sim/query/query.h"
#include "sonde/sim/world/belief.h"

namespace sonde {

/// Whether the score is that of a SiteSum of one normal attribute, with no closed form.
[[nodiscard]] bool has_normal_terms(const Query& query, const Belief& belief);

/// The terms of such a sum. Each is averaged over its own site's normal law, by quadrature.
class NormalTerms {
 public:
  /// The quadrature is more precise than so many drawn `worlds` would be.
  NormalTerms(std::shared_ptr<const Belief> belief, const Query& query, std::size_t worlds);

  [[nodiscard]] Attribute attribute() const { return of_->site_sum()->attributes.front(); }

  /// The answer with no site visited.
  [[nodiscard]] double constant() const { return constant_; }

  /// What a visit adds on average, once the site's mean has moved and its variance has fallen by so
  /// much from the belief's.
  [[nodiscard]] double expected_term(Site site, Arena& arena, double shift = 0,
                                     double explained = 0) const;

  [[nodiscard]] double expected_answer(std::span<const Site> visited, Arena& arena) const;

  /// The answers of drawn worlds, of which only the visited sites are drawn.
  [[nodiscard]] Answers draw_answers(std::span<const Site> visited, std::size_t worlds, Key key,
                                     Arena& arena) const;

 private:
  struct Rule;

  std::shared_ptr<const Belief> belief_;
  std::shared_ptr<const QueryFunction> of_;
  const Rule* rule_;
  double constant_;
};

}  // namespace sonde
