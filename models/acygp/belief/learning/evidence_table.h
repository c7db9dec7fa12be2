#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <vector>

#include "sonde/models/acygp/belief/learning/learning_model.h"
#include "sonde/models/acygp/belief/pooled_readings.h"

namespace sonde {

/// Readings in rows, one for each point at which anything has been read, in the order first read.
class EvidenceTable {
 public:
  explicit EvidenceTable(std::size_t attributes) : attributes_(attributes) {}

  /// Returns whether the reading, which has a value, says anything new. Throws ImpossibleReading.
  bool add(const Reading& reading, const LearningModel& model);

  [[nodiscard]] Eigen::Index rows() const { return std::ssize(points_); }
  [[nodiscard]] const std::vector<Eigen::Index>& points() const { return points_; }

  /// rows() if the site has none.
  [[nodiscard]] Eigen::Index row_of(Site site) const;

  [[nodiscard]] const PooledReadings& cell(Eigen::Index row, std::size_t attribute) const {
    return cells_[row * attributes_ + attribute];
  }

  /// The attributes that have readings in a row.
  [[nodiscard]] AttributeSet read(Eigen::Index row) const { return read_[row]; }

 private:
  std::size_t attributes_;
  std::vector<Eigen::Index> points_;
  std::vector<PooledReadings> cells_;
  std::vector<AttributeSet> read_;
};

}  // namespace sonde
