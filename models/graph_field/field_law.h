#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "sonde/core/live_set.h"
#include "sonde/core/random.h"
#include "sonde/models/graph_field/kept_values.h"
#include "sonde/models/graph_field/laplacian_factor.h"

namespace sonde {

/// The covariance of a field on a graph after some readings, whatever they showed. It is a link in
/// a line: its parent, and one more reading. Attributes and beliefs that read alike share links.
/// All is worked out when first asked for, and threads may share it. Vectors are over the nodes.
///
/// A reading is a sparse sum of the factor's sources, so t of them take a t by t Cholesky factor
/// and no vector over all nodes. With no ridge, a component's first reading is its anchor: the
/// component's level is that reading less the rest of its sum, and the root's source is its error.
/// A component with no anchor is adrift, and is treated here as if its root's source were proper.
class FieldLaw : public std::enable_shared_from_this<FieldLaw> {
 public:
  explicit FieldLaw(std::shared_ptr<const LaplacianFactor> factor) : factor_(std::move(factor)) {}
  FieldLaw(std::shared_ptr<const FieldLaw> parent, std::uint32_t node, double noise);

  /// `noise` is the reading's standard deviation. The node must not be certain.
  [[nodiscard]] std::shared_ptr<const FieldLaw> after(std::uint32_t node, double noise) const;

  [[nodiscard]] const LaplacianFactor& factor() const { return *factor_; }
  [[nodiscard]] const FieldLaw* parent() const { return parent_.get(); }  ///< Null for the prior.
  [[nodiscard]] std::uint32_t node() const { return node_; }
  [[nodiscard]] double noise() const { return noise_; }

  /// Whether each node is the root of a component that is adrift. Empty if none is.
  [[nodiscard]] std::vector<bool> adrift() const;

  /// Multiplies by the covariance.
  void times(std::span<double> weights) const;

  /// The same for one node that is not certain. It shares the work with after(node, noise).
  void covariances(std::uint32_t node, double noise, std::span<double> out) const;

  [[nodiscard]] SharedValues variances() const;

  /// Each node's covariance with the sum of all.
  [[nodiscard]] SharedValues totals() const;

  /// Updates the parent's means for what the last reading showed.
  void update(std::span<double> means, double shown) const;

  /// Writes an exact draw. `shown` has each reading in order. Both are less the prior's mean.
  void draw(std::span<const double> shown, RandomStream& random, std::span<double> out) const;

 private:
  /// A sparse sum of sources. Most of them are the last of their component, so they form a run.
  struct SourceSum {
    std::vector<std::uint32_t> sources;  ///< Those before the run.
    std::vector<double> weights;         ///< Of `sources`, and then of the run.
    std::size_t run_start = 0;

    void assign(std::span<const double> all);
    [[nodiscard]] double dot(std::span<const double> values) const;
    void add_to(std::span<double> values, double times) const;
  };

  /// The links that have a reading, from first to last, all prepared.
  struct Line {
    std::vector<const FieldLaw*> anchors;
    std::vector<const FieldLaw*> others;
  };

  [[nodiscard]] std::uint32_t root() const { return factor_->roots()[node_]; }
  [[nodiscard]] Line line() const;
  void prepare(const Line& before) const;
  void to_sources(const Line& line, std::span<double> weights) const;
  void to_nodes(const Line& line, std::span<double> values) const;

  /// The readings' values for these sources.
  static std::vector<double> read(const Line& line, std::span<const double> sources);
  /// Makes the readings independent, with variance 1.
  static void whiten(const Line& line, std::span<double> readings);
  /// Takes from the sources what such readings tell of them.
  static void explain(const Line& line, std::vector<double> whitened, std::span<double> sources);

  /// The last reading's covariances before it was taken. Unless it is an anchor, they are divided
  /// by its standard deviation.
  [[nodiscard]] SharedValues column() const;
  void update_variances(std::vector<double>& variances) const;
  void update_totals(std::vector<double>& totals) const;

  std::shared_ptr<const LaplacianFactor> factor_;
  std::shared_ptr<const FieldLaw> parent_;
  std::uint32_t node_ = 0;
  double noise_ = 0;
  bool anchors_ = false;

  mutable std::once_flag prepared_;
  mutable SourceSum sum_;            ///< An anchor's leaves out the root.
  mutable std::vector<double> row_;  ///< Of the readings' Cholesky factor. An anchor has none.
  KeptValues column_;
  KeptValues variances_;
  KeptValues totals_;
  LiveSet<FieldLaw> children_;
};

}  // namespace sonde
