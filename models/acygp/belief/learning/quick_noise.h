#pragma once

#include <Eigen/Core>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "sonde/core/random.h"

namespace sonde {

/// Random numbers by the million, several times as fast as a RandomStream's: sixteen of Blackman
/// and Vigna's xoshiro128+ generators side by side, each seeded from a stream.
class QuickNoise {
 public:
  explicit QuickNoise(RandomStream& seeds);

  [[nodiscard]] Eigen::MatrixXf normals(Eigen::Index rows, Eigen::Index columns);

  /// Replaces each log odds by 1 with its chance, and otherwise by 0.
  void toss(std::span<float> log_odds);

 private:
  static constexpr std::size_t lanes = 16;
  using Block = Eigen::Array<float, lanes, 1>;

  /// Strictly between 0 and 1.
  [[nodiscard]] Block uniforms();

  std::array<std::array<std::uint32_t, lanes>, 4> state_{};
};

}  // namespace sonde
