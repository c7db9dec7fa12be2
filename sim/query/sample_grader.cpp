#include "sonde/sim/query/sample_grader.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "sonde/sim/estimators/likeliest_values.h"
#include "sonde/sim/query/density_grader.h"
#include "sonde/sim/query/grader.h"
#include "sonde/sim/query/plain_value.h"

namespace sonde {
namespace {

double log_of(double count) { return grassberger_log(static_cast<std::size_t>(count)); }

double entropy_of(std::span<const Share> shares, double total) {
  double entropy = 0;
  for (const Share& share : shares) {
    entropy += share.weight / total * (log_of(total) - log_of(share.weight));
  }
  return entropy;
}

/// For `value` and `probability`, which need only the answers now.
class CountGrader final : public SampleGrader {
 public:
  explicit CountGrader(const Objective& objective) : objective_(objective) {}

  [[nodiscard]] double grade(const AnswerSample& after, Arena& arena) const override {
    const Cell all(after.worlds);
    if (is_plain_value(objective_)) {
      return mean_of(after.answers.front(), all);
    }
    const Arena::Scope scope(arena);
    const CodedAnswers coded(after.answers, after.worlds, arena);
    if (objective_.kind == Objective::Kind::probability && objective_.top) {
      return chance_of_likeliest_values(coded.codes().first(after.worlds), coded.range(),
                                        static_cast<std::size_t>(*objective_.top));
    }
    return Grader(objective_, coded, all, true)
        .grade({.shares = shares_of(coded.weights(all)), .mass = all.mass()});
  }

 private:
  Objective objective_;
};

class DivergenceGrader final : public SampleGrader {
 public:
  DivergenceGrader(const AnswerSample& before, Arena& arena)
      : total_(static_cast<double>(before.worlds)) {
    const Arena::Scope scope(arena);
    const CodedAnswers coded(before.answers, before.worlds, arena);
    const std::vector<Share> shares = shares_of(coded.weights(Cell(before.worlds)));
    for (const auto& [code, count] : shares) {
      counts_.emplace_back(coded.key(code), count);
    }
    entropy_ = entropy_of(shares, total_);
  }

  [[nodiscard]] double grade(const AnswerSample& after, Arena& arena) const override {
    const Arena::Scope scope(arena);
    const CodedAnswers coded(after.answers, after.worlds, arena);
    const std::vector<Share> shares = shares_of(coded.weights(Cell(after.worlds)));
    const auto total = static_cast<double>(after.worlds);
    double cross_entropy = 0;
    for (const auto& [code, count] : shares) {
      cross_entropy += count / total * std::log(total_ / count_before(coded.key(code)));
    }
    return cross_entropy - entropy_of(shares, total);
  }

  [[nodiscard]] double gain(const AnswerSample& after, Arena& arena) const override {
    const Arena::Scope scope(arena);
    const CodedAnswers coded(after.answers, after.worlds, arena);
    const Cell all(after.worlds);
    return entropy_ - entropy_of(shares_of(coded.weights(all)), all.mass());
  }

 private:
  /// An answer too rare to have been drawn before counts as half a draw.
  [[nodiscard]] double count_before(std::uint64_t key) const {
    const auto at = std::ranges::lower_bound(counts_, std::pair(key, 0.0));
    return at != counts_.end() && at->first == key ? at->second : 0.5;
  }

  double total_;
  double entropy_ = 0;
  std::vector<std::pair<std::uint64_t, double>> counts_;  ///< By the answer's key, in order.
};

bool by_density(const Query& query) {
  return query.spread == Spread::continuous && query.objective.kind != Objective::Kind::value;
}

}  // namespace

bool grader_needs_before(const Query& query) {
  return query.objective.kind == Objective::Kind::information || by_density(query);
}

std::unique_ptr<SampleGrader> make_sample_grader(const Query& query, const AnswerSample& before,
                                                 Arena& arena) {
  if (by_density(query)) {
    return make_density_grader(query.objective, before, arena);
  }
  if (query.objective.kind == Objective::Kind::information) {
    return std::make_unique<DivergenceGrader>(before, arena);
  }
  return std::make_unique<CountGrader>(query.objective);
}

}  // namespace sonde
