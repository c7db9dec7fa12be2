#include "sonde/models/acygp/structure/constraints.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <string>
#include <tuple>
#include <utility>

namespace sonde {
namespace {

using Presence = EdgeRule::Presence;

[[noreturn]] void refuse(const ModelSpec& spec, const EdgeRule& rule, std::string_view cause) {
  throw InputError(rule.where, fmt::format("the edge {} -> {} {}", spec.attributes[rule.from].name,
                                           spec.attributes[rule.to].name, cause));
}

std::string place_of(const EdgeRule& rule) {
  return rule.where.line == 0 ? "by another rule" : fmt::format("on line {}", rule.where.line);
}

void check_alone(const ModelSpec& spec, const EdgeRule& rule) {
  if (rule.presence == Presence::forbidden) {
    return;
  }
  if (rule.from == rule.to) {
    refuse(spec, rule, "makes an attribute its own parent");
  }
  if (spec.attributes[rule.to].known) {
    refuse(spec, rule, "leads to a known column, which has no parents");
  }
  if (!(rule.least <= rule.most)) {
    refuse(
        spec, rule,
        fmt::format("cannot have a weight of at least {} and at most {}", rule.least, rule.most));
  }
}

void check_presences(const ModelSpec& spec) {
  std::map<std::pair<std::size_t, std::size_t>, const EdgeRule*> settled;
  for (const EdgeRule& rule : spec.edges) {
    if (rule.presence == Presence::learned) {
      continue;
    }
    const EdgeRule& first = *settled.try_emplace({rule.from, rule.to}, &rule).first->second;
    if (first.presence != rule.presence) {
      const bool required = rule.presence == Presence::required;
      refuse(spec, rule,
             fmt::format("is {} here, but {} {}", required ? "required" : "forbidden",
                         required ? "forbidden" : "required", place_of(first)));
    }
  }
}

/// Rules with the same ends and labels limit the same weights.
void check_limits(const ModelSpec& spec) {
  struct Tightest {
    const EdgeRule* below;
    const EdgeRule* above;
  };
  using Label = std::optional<std::size_t>;
  std::map<std::tuple<std::size_t, std::size_t, Label, Label>, Tightest> limits;
  for (const EdgeRule& rule : spec.edges) {
    if (rule.presence == Presence::forbidden) {
      continue;
    }
    auto& [below, above] = limits
                               .try_emplace({rule.from, rule.to, rule.from_label, rule.to_label},
                                            Tightest{&rule, &rule})
                               .first->second;
    if (rule.least > above->most) {
      refuse(spec, rule,
             fmt::format("has a weight of at least {} here, but at most {} {}", rule.least,
                         above->most, place_of(*above)));
    }
    if (rule.most < below->least) {
      refuse(spec, rule,
             fmt::format("has a weight of at most {} here, but at least {} {}", rule.most,
                         below->least, place_of(*below)));
    }
    below = rule.least > below->least ? &rule : below;
    above = rule.most < above->most ? &rule : above;
  }
}

/// Such as "mound -> backscatter -> seep". There must be such a path.
std::string path_text(const ModelSpec& spec, const Graph& graph, std::size_t from, std::size_t to) {
  const std::vector<AttributeSet> ancestors = ancestors_in(graph);
  std::string text = spec.attributes[to].name;
  while (to != from) {
    std::size_t previous = from;
    if (!has_member(graph[to], from)) {
      for (const std::size_t parent : Members{graph[to]}) {
        previous = has_member(ancestors[parent], from) ? parent : previous;
      }
    }
    to = previous;
    text.insert(0, spec.attributes[to].name + " -> ");
  }
  return text;
}

}  // namespace

Constraints::Constraints(const ModelSpec& spec) : most_parents_(spec.most_parents) {
  const std::size_t count = spec.attributes.size();
  if (count > most_attributes) {
    throw InputError(
        spec.attributes[most_attributes].where,
        fmt::format("a model can have {} attributes, and this one has {}", most_attributes, count));
  }
  for (const EdgeRule& rule : spec.edges) {
    check_alone(spec, rule);
  }
  check_presences(spec);
  check_limits(spec);

  for (std::size_t attribute = 0; attribute < count; ++attribute) {
    modelled_ |= spec.attributes[attribute].known ? 0 : set_of(attribute);
  }
  required_.resize(count);
  optional_.resize(count);
  kept_from_zero_.resize(count);
  std::vector<AttributeSet> ruled_out(count);
  for (const EdgeRule& rule : spec.edges) {
    (rule.presence == Presence::forbidden ? ruled_out : optional_)[rule.to] |= set_of(rule.from);
    kept_from_zero_[rule.to] |= rule.least > 0 || rule.most < 0 ? set_of(rule.from) : 0;
    if (rule.presence == Presence::required) {
      require(spec, rule);
    }
  }

  const std::vector<AttributeSet> ancestors = ancestors_in(required_);
  for (std::size_t descendant = 0; descendant < count; ++descendant) {
    for (const std::size_t ancestor : Members{ancestors[descendant]}) {
      ruled_out[ancestor] |= set_of(descendant);
    }
  }
  const AttributeSet all = count == most_attributes ? ~AttributeSet{0} : set_of(count) - 1;
  for (const std::size_t child : Members{modelled_}) {
    const AttributeSet open = spec.other_edges ? all : optional_[child];
    const bool has_room = size_of(required_[child]) < most_parents_;
    optional_[child] = has_room ? open & ~(ruled_out[child] | required_[child] | set_of(child)) : 0;
  }
  form_groups();
}

void Constraints::require(const ModelSpec& spec, const EdgeRule& rule) {
  if (has_member(required_[rule.to], rule.from)) {
    return;
  }
  if (has_member(ancestors_in(required_)[rule.from], rule.to)) {
    throw InputError(rule.where, fmt::format("the required edges form a cycle: {} -> {}",
                                             path_text(spec, required_, rule.to, rule.from),
                                             spec.attributes[rule.to].name));
  }
  if (size_of(required_[rule.to]) == most_parents_) {
    refuse(spec, rule, fmt::format("is one too many: most_parents is {}", most_parents_));
  }
  required_[rule.to] |= set_of(rule.from);
}

void Constraints::form_groups() {
  // Two attributes could share a cycle just if they have the same possible ancestors, counting
  // themselves. A group has more of those than any group before it on a path.
  std::vector<AttributeSet> possible(attributes());
  for (std::size_t child = 0; child < attributes(); ++child) {
    possible[child] = required_[child] | optional_[child] | set_of(child);
  }
  const std::vector<AttributeSet> ancestors = ancestors_in(std::move(possible));
  std::map<std::pair<std::size_t, AttributeSet>, AttributeSet> by_ancestors;
  for (const std::size_t child : Members{modelled_}) {
    by_ancestors[{size_of(ancestors[child]), ancestors[child]}] |= set_of(child);
  }
  for (const auto& [key, group] : by_ancestors) {
    groups_.push_back(group);
  }
}

}  // namespace sonde
