#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <span>
#include <vector>

#include "sonde/sim/query/regression/regressors.h"

namespace sonde {

/// Drawn worlds, sorted into a few classes and dealt evenly into folds.
class WorldClasses {
 public:
  static constexpr Eigen::Index folds = 4;
  static constexpr std::size_t fewest_worlds =
      2 * folds;  ///< In a class, unless it is the only one.

  /// Classes are numbered from 0, with none left out.
  explicit WorldClasses(std::span<const std::uint32_t> class_of_world);

  [[nodiscard]] Eigen::Index size() const { return shares_.size(); }
  [[nodiscard]] const Eigen::ArrayXf& shares() const { return shares_; }

  /// The worlds, by fold and then by class. A row is a position in this list.
  [[nodiscard]] std::span<const std::uint32_t> worlds() const { return worlds_; }
  [[nodiscard]] std::span<const std::uint32_t> class_of_row() const { return class_of_row_; }

  /// The first row of a class in a fold. With `of` = size(), the end of the fold.
  [[nodiscard]] Eigen::Index start(Eigen::Index fold, Eigen::Index of) const {
    return starts_[static_cast<std::size_t>(fold * size() + of)];
  }

 private:
  Eigen::ArrayXf shares_;
  std::vector<std::uint32_t> worlds_;
  std::vector<std::uint32_t> class_of_row_;
  std::vector<Eigen::Index> starts_;
};

/// Tells classes apart by readings, which are taken to be normal within each. With few classes
/// each has covariances of its own, which is how an edge or a length shows. A world is judged by
/// laws fitted to the other folds, and the odds are scaled to be right on those unseen worlds.
class ClassModel {
 public:
  /// Both must outlive it.
  ClassModel(const WorldClasses& classes, const Design& design);

  /// What the readings tell about the class, in nats, before any is seen.
  [[nodiscard]] double information() const { return information_; }

  /// A row a world and a column a class: its chance, given the seen readings and what that world
  /// adds to them. If all are seen, there is one row.
  [[nodiscard]] Eigen::ArrayXXf chances() const;

 private:
  struct Law {
    Eigen::VectorXf mean;
    Eigen::MatrixXf root;  ///< Of the covariances; empty if it is that of the fold's first class.
  };
  struct Sums;

  void fit_fold(Eigen::Index fold, std::span<const Sums> sums);
  [[nodiscard]] Eigen::ArrayXXf fits(Eigen::Index fold, const Eigen::MatrixXf& innovations) const;
  [[nodiscard]] Eigen::ArrayXXf held_out_fits(const Eigen::MatrixXf& innovations) const;
  [[nodiscard]] Eigen::ArrayXXf chances_from(const Eigen::ArrayXXf& fits) const;
  void calibrate(const Eigen::ArrayXXf& fits);

  const WorldClasses& classes_;
  const Design& design_;
  Eigen::MatrixXf innovations_;  ///< A row a world.
  std::vector<Law> laws_;        ///< By fold and then by class.
  float sharpness_ = 1;          ///< Multiplies log-likelihoods.
  Eigen::ArrayXXf chances_;      ///< Of each world, by its own readings.
  double information_ = 0;
};

/// For each row of chances, its divergence from `before`.
[[nodiscard]] Eigen::ArrayXf divergences(const Eigen::ArrayXXf& chances,
                                         const Eigen::ArrayXf& before);

}  // namespace sonde
