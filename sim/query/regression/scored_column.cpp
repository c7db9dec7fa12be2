#include "sonde/sim/query/regression/scored_column.h"

#include <algorithm>
#include <cmath>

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
                           Arena& arena) {
  const Arena::Scope scope(arena);
  const auto worlds = static_cast<std::size_t>(slices.size());
  const CodedAnswers coded({&values, 1}, worlds, arena);
  const std::span<std::uint32_t> rows = arena.take<std::uint32_t>(coded.range());
  for (const auto& [code, count] : coded.shares(Cell(worlds), arena)) {
    rows[code] = static_cast<std::uint32_t>(values_.size());
    values_.push_back(coded.number(code));
    shares_.push_back(count / static_cast<double>(worlds));
  }
  const std::span<std::uint32_t> codes = arena.take<std::uint32_t>(worlds);
  std::ranges::transform(coded.codes(), codes.begin(), [&](auto code) { return rows[code]; });

  const Index distinct = std::ssize(values_);
  size_ = kind == Kind::category ? distinct - 1 : std::min<Index>(distinct - 1, 1);
  table_ = kind == Kind::category ? Eigen::MatrixXd::Identity(distinct, size_).eval()
                                  : normal_scores(slices);
  orthonormalise(table_, shares_);
  columns_ = table_(codes, Eigen::all).cast<float>();
  find_lumps(codes, kind);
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
    for (const std::uint32_t code : codes) {
      lump.worlds.push_back(first <= code && code < last ? 1 : 0);
    }
  }
}

double ScoredColumn::at(double value, Index regressor) const {
  return table_(static_cast<Index>(nearest(values_, value)), regressor);
}

double ScoredColumn::value_scoring(double score) const {
  return values_[nearest({table_.data(), values_.size()}, score)];
}

}  // namespace sonde
