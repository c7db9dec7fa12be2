#include "sonde/sim/query/regression/answer_regression.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "sonde/sim/query/gaussian/moments.h"

namespace sonde {
namespace {

using Eigen::ArrayXf;
using Eigen::ArrayXXf;
using Eigen::Index;

/// A number with no more values than this is taken for classes.
constexpr std::size_t fewest_numbers = 4;

/// Each number becomes the mean of those in its bin.
Answers averaged_in_bins(Reals numbers, Arena& arena) {
  constexpr std::size_t bins = 32;
  const std::span<float> binned = arena.copy(numbers);
  bin_by_rank(binned, bins, arena);
  const std::span<Share> sums = arena.filled(bins, Share{});
  for (std::size_t world = 0; world < numbers.size(); ++world) {
    auto& [count, sum] = sums[static_cast<std::size_t>(binned[world])];
    ++count;
    sum += numbers[world];
  }
  for (float& bin : binned) {
    const auto [count, sum] = sums[static_cast<std::size_t>(bin)];
    bin = static_cast<float>(sum / count);
  }
  return only(Reals(binned), arena);
}

Coarse countable(const Query& query, Answers answers, std::size_t worlds, Arena& arena) {
  if (query.spread == Spread::few) {
    return {answers, query.objective};
  }
  if (query.objective.kind == Objective::Kind::value) {
    return {averaged_in_bins(std::get<Reals>(answers.front()).first(worlds), arena),
            query.objective};
  }
  return coarsen(answers, worlds, query.objective, arena);
}

/// The standard normal distribution function, to within 0.0002 (Bowling and others' logistic).
ArrayXf normal_below(const ArrayXf& z) {
  const ArrayXf near = z.max(-6).min(6);
  return (1 + (-near * (1.5976F + 0.07056F * near.square())).exp()).inverse();
}

/// Numbers the heaviest groups from 0. The rest share a number, with the last if they are few.
std::vector<std::uint32_t> classes_of(std::span<const double> counts) {
  constexpr std::size_t most = 32;
  constexpr auto fewest = static_cast<double>(WorldClasses::fewest_worlds);
  std::vector<std::uint32_t> order(counts.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](auto group) { return counts[group]; });
  std::vector<std::uint32_t> classes(counts.size());
  double left = std::reduce(counts.begin(), counts.end());
  std::uint32_t next = 0;
  for (const std::uint32_t group : order) {
    classes[group] = next;
    left -= counts[group];
    next += counts[group] >= fewest && left >= fewest && next + 1 < most ? 1 : 0;
  }
  return classes;
}

}  // namespace

AnswerRegression::AnswerRegression(const Query& query, Answers answers, Regressors& regressors,
                                   Arena& arena)
    : regressors_(regressors),
      worlds_(static_cast<std::size_t>(regressors.slices().size())),
      coarse_(countable(query, answers, worlds_, arena)),
      coded_(coarse_.answers, worlds_, arena),
      grader_(coarse_.objective, coded_, Cell(worlds_), false),
      before_(coded_.shares(Cell(worlds_), arena)),
      chances_before_(std::ssize(before_)) {
  std::ranges::transform(before_, chances_before_.data(), [&](const Share& share) {
    return static_cast<float>(share.weight / static_cast<double>(worlds_));
  });
  if (answers.size() == 1 && std::holds_alternative<Reals>(answers.front()) &&
      before_.size() > fewest_numbers) {
    number_.emplace(answers.front(), ScoredColumn::Kind::number, regressors.slices(), arena);
    edges_.resize(std::ssize(before_) - 1);
    Index below = 0;
    for (Index edge = 0; edge < edges_.size(); ++edge) {
      below += std::lround(before_[edge].weight);
      edges_[edge] = static_cast<float>(regressors.slices().segment(below - 1, 2).mean());
    }
  }
  const bool uses_parameters = !query.of->parameters().empty();
  if (query.objective.kind == Objective::Kind::information && !uses_parameters) {
    tuple_ = TupleInformation::of(answers, regressors.slices(), arena);
  }
  if (uses_parameters || !(number_ || tuple_)) {
    sort_into_classes(coarse_.answers, arena);
  }
}

void AnswerRegression::sort_into_classes(Answers answers, Arena& arena) {
  const Arena::Scope scope(arena);
  const std::span<Column> parts = arena.copy(answers);
  const std::size_t bins = parts.size() == 1 ? fewest_numbers : parts.size() == 2 ? 5 : 3;
  for (Column& part : parts) {
    const Reals* numbers = std::get_if<Reals>(&part);
    if (numbers != nullptr && CodedAnswers({&part, 1}, worlds_, arena).range() > bins) {
      const std::span<float> binned = arena.copy(numbers->first(worlds_));
      bin_by_rank(binned, bins, arena);
      part = Reals(binned);
    }
  }
  const CodedAnswers groups(parts, worlds_, arena);
  const std::vector<std::uint32_t> classes = classes_of(groups.weights(Cell(worlds_)));
  const std::span<std::uint32_t> of_world = arena.take<std::uint32_t>(worlds_);
  const std::span<std::uint32_t> of_code = arena.take<std::uint32_t>(coded_.range());
  for (std::size_t world = 0; world < worlds_; ++world) {
    of_code[coded_.codes()[world]] = of_world[world] = classes[groups.codes()[world]];
  }
  for (const Share& share : before_) {
    class_of_answer_.push_back(of_code[share.code]);
  }
  if (std::ranges::max(of_world) > 0) {
    classes_.emplace(of_world);
  }
}

std::span<Outcome> AnswerRegression::outcomes(std::span<const Reading> seen,
                                              std::span<const Probe> planned, Arena& arena) const {
  if (tuple_) {
    return arena.filled(1, Outcome{1, tuple_->after(regressors_.design(seen, planned))});
  }
  const Explained score = number_ ? explain_number(seen, planned) : Explained{};
  if (classes_) {
    if (const Design design = regressors_.design(seen, planned); design.size() > 0) {
      const ClassModel model(*classes_, design);
      if (model.information() > -std::log(1 - score.by_all) / 2) {
        return class_outcomes(model, design.seen.size() < design.size() ? seen : seen.first(0),
                              arena);
      }
    }
  }
  return score.by_all > 0 ? number_outcomes(score, arena)
                          : arena.filled(1, Outcome{1, grade(chances_before_, arena)});
}

// Ties hide part of a normal score, and in the same proportion what numbers explain of it. That is
// not so for flags, which may explain just the few worlds that are not tied.
Explained AnswerRegression::explain_number(std::span<const Reading> seen,
                                           std::span<const Probe> planned) const {
  constexpr double most = 0.9999;
  const Reals target = (*number_)[0].numbers();
  const Design design = regressors_.design(seen, planned, target);
  const auto [mean, by_seen, by_all] = design.explain(target);
  const bool only_flags = std::ranges::all_of(
      design.columns, [](const Regressor& column) { return column.numbers().empty(); });
  const double stretch = most / (only_flags ? 1 : std::max(number_->untied(), by_all));
  return {mean * std::sqrt(stretch), by_seen * stretch, by_all * stretch};
}

std::span<Outcome> AnswerRegression::number_outcomes(const Explained& score, Arena& arena) const {
  static const Eigen::VectorXd slices = normal_slices(32);
  const double to_come = std::sqrt(score.by_all - score.by_seen);
  const auto sharpness = static_cast<float>(1 / std::sqrt(1 - score.by_all));
  const std::span<Outcome> found = arena.take<Outcome>(to_come > 0 ? slices.size() : 1);
  const Index count = std::ssize(before_);
  const ArrayXf means = (score.mean + to_come * slices.head(found.size()).array()).cast<float>();
  ArrayXXf below(means.size(), count + 1);  // A row an outcome.
  below.col(0) = 0;
  below.col(count) = 1;
  for (Index edge = 0; edge < edges_.size(); ++edge) {
    below.col(edge + 1) = normal_below((edges_[edge] - means) * sharpness);
  }
  constexpr float least_chance = 1e-20F;  // So that it has a logarithm.
  const ArrayXXf chances = (below.rightCols(count) - below.leftCols(count)).max(least_chance);
  const bool by_divergence = coarse_.objective.kind == Objective::Kind::information;
  const ArrayXf told = by_divergence ? divergences(chances, chances_before_) : ArrayXf();
  for (Index at = 0; at < means.size(); ++at) {
    found[at] = {1 / static_cast<double>(found.size()),
                 by_divergence ? told[at] : grade(chances.row(at), arena)};
  }
  return found;
}

/// Each world gives an outcome, which is as likely as `seen` makes its class.
std::span<Outcome> AnswerRegression::class_outcomes(const ClassModel& model,
                                                    std::span<const Reading> seen,
                                                    Arena& arena) const {
  const ArrayXf& shares = classes_->shares();
  ArrayXf weights = ArrayXf::Ones(shares.size());
  if (const Design design = regressors_.design(seen, {}); design.size() > 0) {
    weights = ClassModel(*classes_, design).chances().row(0).transpose() / shares;
  }
  const Eigen::ArrayXXf chances = model.chances();
  const bool by_divergence = coarse_.objective.kind == Objective::Kind::information;
  const ArrayXf told = by_divergence ? divergences(chances, shares) : ArrayXf();
  constexpr Index answers_a_step = 8;  // Grading takes longer with many, so fewer worlds get it.
  const Index step =
      by_divergence ? 1 : std::min<Index>(1 + std::ssize(before_) / answers_a_step, 8);

  std::vector<Outcome> found;
  found.reserve(static_cast<std::size_t>(chances.rows()));
  ArrayXf after(chances_before_.size());
  double total = 0;
  for (Index row = 0; row < chances.rows(); row += step) {
    for (Index answer = 0; answer < after.size() && !by_divergence; ++answer) {
      const std::uint32_t of = class_of_answer_[answer];
      after[answer] = chances_before_[answer] * chances(row, of) / shares[of];
    }
    found.push_back(
        {weights[classes_->class_of_row()[row]], by_divergence ? told[row] : grade(after, arena)});
    total += found.back().chance;
  }
  std::ranges::for_each(found, [&](Outcome& outcome) { outcome.chance /= total; });
  return arena.copy<Outcome>(found);
}

double AnswerRegression::grade(const ArrayXf& chances, Arena& arena) const {
  constexpr float negligible = 1e-5F;
  const Arena::Scope scope(arena);
  const std::span<Share> shares = arena.take<Share>(before_.size());
  std::size_t count = 0;
  double mass = 0;
  for (Index answer = 0; answer < chances.size(); ++answer) {
    if (chances[answer] > negligible) {
      shares[count++] = {before_[answer].code, chances[answer]};
      mass += chances[answer];
    }
  }
  return coarse_.scale * grader_.grade({.shares = shares.first(count), .mass = mass});
}

}  // namespace sonde
