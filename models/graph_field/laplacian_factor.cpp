#include "sonde/models/graph_field/laplacian_factor.h"

#include <Eigen/SparseCholesky>
#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

namespace sonde {
namespace {

using Eigen::VectorXd;
using SparseUpper = Eigen::SparseMatrix<double>;

/// The upper triangle of the Laplacian plus a diagonal.
SparseUpper laplacian_of(std::span<const SiteEdge> edges, std::vector<double> diagonal) {
  std::vector<Eigen::Triplet<double>> entries;
  entries.reserve(edges.size() + diagonal.size());
  for (const auto& [from, to, weight] : edges) {
    entries.emplace_back(std::min(from, to), std::max(from, to), -weight);
    diagonal[from] += weight;
    diagonal[to] += weight;
  }
  for (int node = 0; node < std::ssize(diagonal); ++node) {
    entries.emplace_back(node, node, diagonal[node]);
  }
  SparseUpper matrix(std::ssize(diagonal), std::ssize(diagonal));
  matrix.setFromTriplets(entries.begin(), entries.end());
  return matrix;
}

/// The sites in an order of approximate minimum degree.
std::vector<std::uint32_t> elimination_order(std::size_t sites, std::span<const SiteEdge> edges) {
  Eigen::PermutationMatrix<Eigen::Dynamic> order;
  const SparseUpper matrix = laplacian_of(edges, std::vector<double>(sites, 1));
  Eigen::AMDOrdering<int>()(matrix.selfadjointView<Eigen::Upper>(), order);
  return {order.indices().begin(), order.indices().end()};
}

/// Counts the factor's entries by its elimination tree, and stops once there are too many.
bool factor_fits(const SparseUpper& matrix) {
  constexpr std::size_t most_entries = 50'000'000;
  std::vector<Eigen::Index> parents(matrix.cols(), -1);
  std::vector<Eigen::Index> reached(matrix.cols(), -1);
  std::size_t entries = 0;
  for (Eigen::Index row = 0; row < matrix.cols() && entries <= most_entries; ++row) {
    reached[row] = row;
    for (SparseUpper::InnerIterator entry(matrix, row); entry; ++entry) {
      for (Eigen::Index node = entry.index(); reached[node] != row; node = parents[node]) {
        parents[node] = parents[node] < 0 ? row : parents[node];
        reached[node] = row;
        ++entries;
      }
    }
  }
  return entries <= most_entries;
}

}  // namespace

LaplacianFactor::LaplacianFactor(std::size_t sites, std::vector<SiteEdge> edges, double ridge)
    : edges_(std::move(edges)),
      ridge_(ridge),
      sites_(elimination_order(sites, edges_)),
      nodes_(sites) {
  for (std::uint32_t node = 0; node < sites; ++node) {
    nodes_[sites_[node]] = node;
  }
  factorise();
}

void LaplacianFactor::factorise() {
  std::vector<SiteEdge> renumbered = edges_;
  for (SiteEdge& edge : renumbered) {
    edge = {nodes_[edge.from], nodes_[edge.to], edge.weight};
  }
  roots_ = components_of(size(), renumbered);
  std::vector<double> diagonal(size(), ridge_);
  for (std::size_t node = 0; node < size(); ++node) {
    if (roots_[node] == node) {
      ++components_;
      diagonal[node] = ridge_ == 0 ? 1 : ridge_;
    }
  }
  const SparseUpper matrix = laplacian_of(renumbered, std::move(diagonal));
  if (!factor_fits(matrix)) {
    throw std::range_error(
        "this graph is too tangled: its sparse factor would have over 50 million entries");
  }
  const Eigen::SimplicialLDLT<SparseUpper, Eigen::Upper, Eigen::NaturalOrdering<int>> ldlt(matrix);
  const VectorXd pivots = ldlt.vectorD();
  if (ldlt.info() != Eigen::Success ||
      !(pivots.array() > 1e-13 * matrix.diagonal().array()).all()) {
    throw std::range_error(
        "the ridge or some edges are too light beside the rest, and are lost to rounding");
  }
  const SparseUpper& lower = ldlt.matrixL().nestedExpression();
  starts_.assign(lower.outerIndexPtr(), lower.outerIndexPtr() + size() + 1);
  rows_.assign(lower.innerIndexPtr(), lower.innerIndexPtr() + lower.nonZeros());
  entries_.assign(lower.valuePtr(), lower.valuePtr() + lower.nonZeros());
  for (const double pivot : pivots) {
    scales_.push_back(1 / std::sqrt(pivot));
  }
}

bool LaplacianFactor::is_run(std::size_t node) const {
  const int count = starts_[node + 1] - starts_[node];
  return count >= 16 && rows_[starts_[node + 1] - 1] - rows_[starts_[node]] == count - 1;
}

void LaplacianFactor::to_sources(std::span<double> weights) const {
  for (std::size_t node = 0; node < size(); ++node) {
    if (const double weight = weights[node]; weight != 0) {
      const int first = starts_[node];
      const int end = starts_[node + 1];
      if (is_run(node)) {
        VectorXd::Map(&weights[rows_[first]], end - first) -=
            weight * VectorXd::Map(&entries_[first], end - first);
      } else {
        for (int at = first; at < end; ++at) {
          weights[rows_[at]] -= entries_[at] * weight;
        }
      }
      weights[node] *= scales_[node];
    }
  }
}

void LaplacianFactor::to_nodes(std::span<double> values) const {
  for (std::size_t node = size(); node-- > 0;) {
    double value = values[node] * scales_[node];
    const int first = starts_[node];
    const int end = starts_[node + 1];
    if (is_run(node)) {
      value -= VectorXd::Map(&entries_[first], end - first)
                   .dot(VectorXd::Map(&values[rows_[first]], end - first));
    } else {
      for (int at = end; at-- > first;) {
        value -= entries_[at] * values[rows_[at]];
      }
    }
    values[node] = value;
  }
}

const std::vector<double>& LaplacianFactor::variances() const {
  std::call_once(inverted_, [this] { invert(); });
  return variances_;
}

// Takahashi's recurrence gives the inverse wherever L has an entry, from the last column back.
void LaplacianFactor::invert() const {
  variances_.resize(size());
  std::vector<double> inverse(entries_.size());
  for (std::size_t node = size(); node-- > 0;) {
    const int end = starts_[node + 1];
    for (int a = starts_[node]; a < end; ++a) {
      double sum = variances_[rows_[a]] * entries_[a];
      // The rest of this column's rows are all among those of column rows_[a].
      for (int b = a + 1, at = starts_[rows_[a]]; b < end; ++b, ++at) {
        while (rows_[at] != rows_[b]) {
          ++at;
        }
        sum += inverse[at] * entries_[b];
        inverse[b] -= inverse[at] * entries_[a];
      }
      inverse[a] -= sum;
      variances_[node] -= inverse[a] * entries_[a];
    }
    variances_[node] += scales_[node] * scales_[node];
  }
}

}  // namespace sonde
