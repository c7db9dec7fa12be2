#include "sonde/sim/query/grader.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace sonde {

Grader::Grader(const Objective& objective, const CodedAnswers& answers, const Cell& before,
               bool held_out)
    : kind_(objective.kind),
      top_(static_cast<std::size_t>(objective.top.value_or(0))),
      answers_(answers),
      held_out_(held_out),
      before_(answers.weights(before)),
      total_(std::reduce(before_.begin(), before_.end())) {
  if (top_ > 0 && held_out_) {
    std::vector<std::uint32_t> order(before_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater{}, [&](std::uint32_t code) {
      return kind_ == Objective::Kind::value && before_[code] > 0 ? code + 1.0 : before_[code];
    });
    ranks_.resize(order.size());
    for (std::uint32_t rank = 0; rank < order.size(); ++rank) {
      ranks_[order[rank]] = rank;
    }
  }
  if (kind_ == Objective::Kind::information) {
    for (const double weight : before_) {
      surprises_.push_back(weight > 0 ? std::log(total_ / weight) : 0);
      entropy_ += weight / total_ * surprises_.back();
    }
    if (held_out_) {
      counted_baseline_.emplace(before_, grassberger_log);
      weighted_baseline_.emplace(before_, [](std::size_t count) { return std::log(count); });
    }
  }
}

double Grader::grade(const Posterior& after) const {
  // What a typical world adds to its own answer's weight.
  const double own = !held_out_ ? 0 : after.squares ? *after.squares / after.mass : 1;
  switch (kind_) {
    case Objective::Kind::probability:
      return top_ > 0 ? likeliest(after, own) : probability(after, own);
    case Objective::Kind::information:
      return information(after, own);
    case Objective::Kind::value:
      break;
  }
  return top_ > 0 ? largest(after, own) : value(after);
}

double Grader::value(const Posterior& after) const {
  double sum = 0;
  for (const auto& [code, weight] : after.shares) {
    sum += weight * answers_.number(code);
  }
  return sum / after.mass;
}

// A world counts if few larger answers are left, and some other world bears that out.
double Grader::largest(const Posterior& after, double own) const {
  double sum = 0;
  for (const Share& share : after.shares) {
    std::size_t ahead = 0;
    for (auto other = after.shares.begin(); other != after.shares.end() && ahead < top_; ++other) {
      ahead += other->code > share.code ? 1 : 0;
    }
    const bool borne_out = share.weight > own || ranks_[share.code] < top_;
    sum += ahead < top_ && borne_out ? share.weight : 0;
  }
  return sum / after.mass;
}

double Grader::probability(const Posterior& after, double own) const {
  const double others = after.mass - own;
  double sum = 0;
  for (const auto& [code, weight] : after.shares) {
    sum += weight * (others > own / 2 ? std::max(weight - own, 0.0) / others
                                      : (before_[code] - 1) / std::max(total_ - 1, 1.0));
  }
  return sum / after.mass;
}

// A world counts if the other worlds put its answer among the likeliest.
double Grader::likeliest(const Posterior& after, double own) const {
  const auto rank = [&](const Share& of) { return held_out_ ? ranks_[of.code] : of.code; };
  std::span<const Share> contenders = after.shares;
  if (top_ == 1) {
    const auto heaviest = std::ranges::min_element(
        contenders, {}, [&](const Share& share) { return std::pair(-share.weight, rank(share)); });
    contenders = {heaviest, 1};
  }
  double sum = 0;
  for (const Share& share : contenders) {
    const double votes = share.weight - own;
    // With no votes it also trails the absent answers that were likelier before.
    std::size_t ahead = votes <= 0 ? rank(share) : 0;
    for (auto other = after.shares.begin(); other != after.shares.end() && ahead < top_; ++other) {
      const bool wins_ties = rank(*other) < rank(share);
      const bool beats =
          votes <= 0 ? !wins_ties : other->weight > votes || (other->weight == votes && wins_ties);
      ahead += other->code != share.code && beats ? 1 : 0;
    }
    sum += ahead < top_ ? share.weight : 0;
  }
  return sum / after.mass;
}

// The divergence from the answers before: their cross-entropy, less the entropy now. For a sample,
// that entropy is measured against a group of the same size picked at random.
double Grader::information(const Posterior& after, double own) const {
  const bool all_left = !after.squares && after.mass >= total_ * (1 - 1e-12);
  if (entropy_ == 0 || all_left) {
    return 0;
  }
  const bool counted = held_out_ && !after.squares;
  const auto log = [&](double weight) {
    return counted ? grassberger_log(static_cast<std::size_t>(weight)) : std::log(weight);
  };
  double divergence = -log(after.mass);
  for (const auto& [code, weight] : after.shares) {
    divergence += weight / after.mass * (surprises_[code] + log(weight));
  }
  if (!held_out_) {
    return divergence;
  }
  return divergence - entropy_ +
         (*(counted ? counted_baseline_ : weighted_baseline_))(after.mass / own);
}

}  // namespace sonde
