#include "sonde/sim/query/regression/scored_column.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sonde {
namespace {

using Eigen::Index;

/// The index of the nearest of some rising numbers.
std::size_t nearest(std::span<const double> rising, double number) {
  const auto above = std::lower_bound(rising.begin(), rising.end() - 1, number);
  const bool lower = above != rising.begin() && number - above[-1] < *above - number;
  return static_cast<std::size_t>(above - rising.begin()) - (lower ? 1 : 0);
}

/// Gram and Schmidt's process, with a weight for each row.
void orthonormalise(Eigen::MatrixXd& table, std::span<const double> shares) {
  const Eigen::Map<const Eigen::VectorXd> weights(shares.data(), table.rows());
  for (Index at = 0; at < table.cols(); ++at) {
    auto column = table.col(at);
    column.array() -= weights.dot(column);
    for (Index earlier = 0; earlier < at; ++earlier) {
      column -= weights.dot(column.cwiseProduct(table.col(earlier))) * table.col(earlier);
    }
    column /= std::sqrt(weights.dot(column.cwiseAbs2()));
  }
}

}  // namespace

ScoredColumn::ScoredColumn(const Column& values, Kind kind, const Eigen::VectorXd& slices,
                           Arena& arena)
    : worlds_(static_cast<std::size_t>(slices.size())) {
  if (const Bits* flags = std::get_if<Bits>(&values)) {
    score_flags(*flags);
    return;
  }
  const Arena::Scope scope(arena);
  const CodedAnswers coded({&values, 1}, worlds_, arena);
  const std::span<std::uint32_t> rows = arena.take<std::uint32_t>(coded.range());
  for (const auto& [code, count] : coded.shares(Cell(worlds_), arena)) {
    rows[code] = static_cast<std::uint32_t>(values_.size());
    values_.push_back(coded.number(code));
    shares_.push_back(count / static_cast<double>(worlds_));
  }
  const std::span<std::uint32_t> codes = arena.take<std::uint32_t>(worlds_);
  std::ranges::transform(coded.codes(), codes.begin(), [&](auto code) { return rows[code]; });

  const Index distinct = std::ssize(values_);
  size_ = kind == Kind::category ? distinct - 1 : std::min<Index>(distinct - 1, 1);
  table_ = kind == Kind::category ? Eigen::MatrixXd::Identity(distinct, size_).eval()
                                  : normal_scores(slices);
  orthonormalise(table_, shares_);
  columns_ = table_(codes, Eigen::all).cast<float>();
  find_lumps(codes, kind);
}

void ScoredColumn::score_flags(Bits flags) {
  for (const double value : {0, 1}) {
    std::vector<Word> worlds(words_for(worlds_));
    std::ranges::transform(flags.first(worlds.size()), worlds.begin(),
                           [&](Word word) { return value == 0 ? ~word : word; });
    worlds.back() &= all_ones >> (worlds.size() * word_bits - worlds_);
    if (const std::size_t count = count_common(worlds, worlds); count > 0) {
      values_.push_back(value);
      shares_.push_back(static_cast<double>(count) / static_cast<double>(worlds_));
      lumps_.push_back({value, shares_.back(), std::move(worlds)});
    }
  }
  size_ = std::ssize(values_) - 1;
  if (size_ > 0) {
    const double sd = std::sqrt(shares_[0] * shares_[1]);
    table_ = Eigen::MatrixXd{{-shares_[1] / sd}, {shares_[0] / sd}};
  }
}

Regressor ScoredColumn::operator[](Index regressor) const {
  return columns_.rows() > 0
             ? Regressor({columns_.col(regressor).data(), worlds_})
             : Regressor(lumps_[1].worlds, worlds_, shares_[1], table_(1, 0) - table_(0, 0));
}

Eigen::MatrixXd ScoredColumn::normal_scores(const Eigen::VectorXd& slices) {
  Eigen::MatrixXd table(std::ssize(values_), 2);
  untied_ = 0;
  Index first = 0;
  for (Index row = 0; row < table.rows(); ++row) {
    const Index count = std::lround(shares_[row] * static_cast<double>(slices.size()));
    table(row, 0) = slices.segment(first, count).mean();
    table(row, 1) = table(row, 0) * table(row, 0);
    untied_ += shares_[row] * table(row, 1);
    first += count;
  }
  return table.leftCols(std::min<Index>(table.rows() - 1, 2));
}

void ScoredColumn::find_lumps(std::span<const std::uint32_t> codes, Kind kind) {
  constexpr std::size_t most = 5;
  constexpr double heavy = 0.1;
  const bool each_alone = kind == Kind::category || values_.size() <= most;
  if (!each_alone && std::ranges::max(shares_) < heavy) {
    return;
  }
  const auto part = [](double share) { return std::floor(share * most); };
  double below = 0;
  for (std::size_t first = 0, last = 0; first < values_.size(); first = last) {
    Lump& lump = lumps_.emplace_back();
    double score = 0;
    do {
      lump.share += shares_[last];
      score += each_alone ? 0 : shares_[last] * table_(static_cast<Index>(last), 0);
    } while (++last < values_.size() && !each_alone && shares_[last] < heavy &&
             part(below + lump.share) == part(below));
    below += lump.share;
    lump.value = each_alone ? values_[first] : value_scoring(score / lump.share);
    lump.worlds.resize(words_for(worlds_));
    pack_bits(worlds_, lump.worlds,
              [&](std::size_t world) { return first <= codes[world] && codes[world] < last; });
  }
}

double ScoredColumn::at(double value, Index regressor) const {
  return table_(static_cast<Index>(nearest(values_, value)), regressor);
}

double ScoredColumn::value_scoring(double score) const {
  return values_[nearest({table_.data(), values_.size()}, score)];
}

}  // namespace sonde
