#pragma once

#include <cstddef>
#include <vector>

#include "sonde/models/acygp/spec.h"
#include "sonde/models/acygp/structure/graph.h"

namespace sonde {

/// The graphs that a modeller's rules allow. There is always one: that of the required edges.
class Constraints {
 public:
  /// Throws InputError, naming the rule and its line, if the rules contradict one another or
  /// require a cycle.
  explicit Constraints(const ModelSpec& spec);

  [[nodiscard]] std::size_t attributes() const { return required_.size(); }

  /// The attributes that have a law, and so a score: all but the known ones.
  [[nodiscard]] AttributeSet modelled() const { return modelled_; }

  [[nodiscard]] const Graph& required() const { return required_; }

  /// The parents that a search may give `child` or not. None would close a cycle of required edges.
  [[nodiscard]] AttributeSet optional(std::size_t child) const { return optional_[child]; }

  /// The optional parents whose weights may not all be 0, so that adding one can lower the
  /// likelihood.
  [[nodiscard]] AttributeSet kept_from_zero(std::size_t child) const {
    return kept_from_zero_[child] & optional_[child];
  }

  [[nodiscard]] std::size_t most_parents() const { return most_parents_; }

  [[nodiscard]] bool allows(std::size_t child, AttributeSet parents) const {
    return (parents & ~optional_[child]) == required_[child] && size_of(parents) <= most_parents_;
  }

  /// The modelled attributes, split so that no cycle could join two groups. A group's parents lie
  /// in it, in earlier groups or among the known attributes, so each can be searched alone.
  [[nodiscard]] const std::vector<AttributeSet>& groups() const { return groups_; }

 private:
  void require(const ModelSpec& spec, const EdgeRule& rule);
  void form_groups();

  AttributeSet modelled_ = 0;
  Graph required_;
  std::vector<AttributeSet> optional_;
  std::vector<AttributeSet> kept_from_zero_;
  std::size_t most_parents_;
  std::vector<AttributeSet> groups_;
};

}  // namespace sonde
