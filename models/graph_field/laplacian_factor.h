#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

#include "sonde/sim/world/site_graph.h"

namespace sonde {

/// The sparse factors L D Lᵀ of a graph's Laplacian plus a ridge. Threads may share it.
///
/// A field with that precision is L⁻ᵀ D^(-1/2) times independent standard normal "sources", one a
/// node. With no ridge, the last pivot of each component is 0, and its source adds a constant to
/// the whole component. That node is the component's root, and its pivot counts as 1.
///
/// Nodes are numbered in the order of elimination, here and in every vector passed.
class LaplacianFactor {
 public:
  /// Throws std::range_error if the factor is too large, or is lost to rounding.
  LaplacianFactor(std::size_t sites, std::vector<SiteEdge> edges, double ridge);

  [[nodiscard]] std::size_t size() const { return nodes_.size(); }
  [[nodiscard]] double ridge() const { return ridge_; }
  [[nodiscard]] std::size_t components() const { return components_; }
  [[nodiscard]] std::span<const SiteEdge> edges() const { return edges_; }       ///< Between sites.
  [[nodiscard]] std::span<const std::uint32_t> nodes() const { return nodes_; }  ///< Of each site.
  [[nodiscard]] std::span<const std::uint32_t> sites() const { return sites_; }  ///< Of each node.
  [[nodiscard]] std::span<const std::uint32_t> roots() const { return roots_; }  ///< Of each node.

  /// Turns the weights of a sum over nodes into those of the same sum over sources. It is quick if
  /// most are 0.
  void to_sources(std::span<double> weights) const;

  /// Turns the sources' values into the nodes'.
  void to_nodes(std::span<double> values) const;

  /// Of each node. The first call works them out, at about twice the cost of the factor.
  [[nodiscard]] const std::vector<double>& variances() const;

 private:
  /// Whether the column of L has many entries, in rows that follow one another.
  [[nodiscard]] bool is_run(std::size_t node) const;
  void factorise();
  void invert() const;

  std::vector<SiteEdge> edges_;
  double ridge_;
  std::vector<std::uint32_t> sites_;
  std::vector<std::uint32_t> nodes_;
  std::vector<std::uint32_t> roots_;
  std::size_t components_ = 0;

  // L below its diagonal of ones, by column.
  std::vector<int> starts_;
  std::vector<int> rows_;
  std::vector<double> entries_;
  std::vector<double> scales_;  ///< D^(-1/2).

  mutable std::once_flag inverted_;
  mutable std::vector<double> variances_;
};

}  // namespace sonde
