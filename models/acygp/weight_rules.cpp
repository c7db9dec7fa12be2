#include "sonde/models/acygp/weight_rules.h"

#include <algorithm>
#include <limits>
#include <optional>

namespace sonde {
namespace {

using Eigen::Index;

/// The weights at one end of an edge that a rule is about, and with what sign. Weights are relative
/// to the first label, so a rule on that label is one on all the others, turned round.
struct RuledEnd {
  std::vector<Index> weights;
  double sign = 1;
};

RuledEnd ruled_end(std::optional<std::size_t> label, Index weights) {
  RuledEnd end{.sign = label == 0 ? -1.0 : 1.0};
  for (Index weight = 0; weight < weights; ++weight) {
    if (label.value_or(0) == 0 || label == weight + 1) {
      end.weights.push_back(weight);
    }
  }
  return end;
}

bool has_own_rule(const ModelSpec& spec, const EdgeRule& rule, Index latent) {
  return std::ranges::any_of(spec.edges, [&](const EdgeRule& other) {
    return other.from == rule.from && other.to == rule.to && other.from_label == rule.from_label &&
           other.to_label == latent + 1;
  });
}

// A label's chance rises with the parent only if its weight passes those of all the other labels
// (thesis equation 5.44). Labels with rules of their own are left to those.
void obey(const ModelSpec& spec, const EdgeRule& rule, WeightRules& rules) {
  const Index latents = rules.least.cols();
  const RuledEnd from = ruled_end(rule.from_label, rules.least.rows());
  const RuledEnd to = ruled_end(rule.to_label, latents);
  const double least = from.sign == to.sign ? rule.least : -rule.most;
  const double most = from.sign == to.sign ? rule.most : -rule.least;
  const bool signed_label = rule.to_label > 0 && least < most && (least >= 0 || most <= 0);
  for (const Index term : from.weights) {
    for (const Index latent : to.weights) {
      if (rule.to_label == 0 && has_own_rule(spec, rule, latent)) {
        continue;
      }
      rules.least(term, latent) = std::max(rules.least(term, latent), least);
      rules.most(term, latent) = std::min(rules.most(term, latent), most);
      for (Index other = 0; signed_label && other < latents; ++other) {
        if (!has_own_rule(spec, rule, other)) {
          rules.precedences.push_back(least >= 0 ? WeightRules::Precedence{term, latent, other}
                                                 : WeightRules::Precedence{term, other, latent});
        }
      }
    }
  }
}

}  // namespace

WeightRules::WeightRules(const ModelSpec& spec, std::size_t parent, std::size_t child) {
  most.setConstant(static_cast<Index>(spec.attributes[parent].terms()),
                   static_cast<Index>(spec.attributes[child].latents()),
                   std::numeric_limits<double>::infinity());
  least = -most;
  for (const EdgeRule& rule : spec.edges) {
    if (rule.from == parent && rule.to == child && rule.presence != EdgeRule::Presence::forbidden) {
      obey(spec, rule, *this);
    }
  }
}

bool WeightRules::allow(const Eigen::Ref<const Eigen::MatrixXd>& weights, Index term) const {
  const auto row = weights.row(term).array();
  return (row >= least.row(term) && row <= most.row(term)).all() &&
         std::ranges::all_of(precedences, [&](const Precedence& each) {
           return each.term != term || row[each.higher] >= row[each.lower];
         });
}

}  // namespace sonde
