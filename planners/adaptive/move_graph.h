#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "sonde/sim/mission/problem.h"

namespace sonde {

/// The moves within a mission's reach, listed backwards so that distances to a probe are quick to
/// find. It takes a move that is ever open to be always open, which is enough to guide a search.
/// If the vehicle is not steady, it may lack some.
class MoveGraph {
 public:
  /// A count of moves for each place. It stops rising at `far`.
  using Hops = std::span<const std::uint8_t>;
  static constexpr std::uint8_t far = 255;

  struct Arc {
    Place from{};
    Place to{};

    bool operator==(const Arc&) const = default;
  };

  explicit MoveGraph(const Problem& problem);

  [[nodiscard]] std::size_t places() const { return sources_.size(); }

  /// The most moves that a search looks ahead, so that a decision's cost does not grow with the
  /// mission. It is enough to cross any but a very wide map.
  [[nodiscard]] std::uint32_t horizon() const { return std::clamp(2 * depth_, 64U, 256U); }

  /// Every probe that some move takes. They are known by their position here.
  [[nodiscard]] std::span<const Probe> probes() const { return probes_; }

  /// One past the last for a probe that it lacks.
  [[nodiscard]] std::uint32_t number(const Probe& probe) const {
    std::uint32_t at = first_at_[index(probe.attribute) * sites_ + index(probe.site)];
    while (at != none && next_[at] != none && probes_[at].noise != probe.noise) {
      at = next_[at];
    }
    return at != none ? at : static_cast<std::uint32_t>(probes_.size());
  }

  /// The moves that take a probe.
  [[nodiscard]] std::span<const Arc> readers(std::uint32_t probe) const { return readers_[probe]; }

  /// Lowers each place's count to one more than that of any place it can move to.
  void spread_back(std::span<std::uint8_t> hops, Arena& arena) const;

 private:
  static constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();

  /// One word of a set that has a flag for each place.
  struct SomePlaces {
    std::size_t word = 0;
    Word flags = 0;
  };

  void add_source(Place to, Place from);
  std::uint32_t add(const Probe& probe);

  std::size_t sites_;
  std::uint32_t depth_ = 0;  ///< The moves from the start to the furthest place.
  std::vector<std::vector<SomePlaces>> sources_;  ///< By place: where a move to it can start.
  std::vector<Probe> probes_;
  std::vector<std::uint32_t> first_at_;  ///< By attribute and site: a probe there,
  std::vector<std::uint32_t> next_;      ///< and by probe: another with other noise.
  std::vector<std::vector<Arc>> readers_;
};

}  // namespace sonde
