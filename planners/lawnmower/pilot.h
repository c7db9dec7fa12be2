#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "sonde/sim/risk/risk_gate.h"

namespace sonde {

/// Finds short, safe ways to read sites, on any vehicle. Each thread needs its own.
class Pilot {
 public:
  /// It plans no move with a risk above `max_risk`.
  Pilot(const Problem& problem, double max_risk);

  /// Searches outwards until `wanted` can be read, or no more can. Ways keep off the sites that are
  /// `taken`, where that costs no move. `credit` is as in Situation.
  void search(const Vehicle& vehicle, const VehicleState& from, double credit,
              std::optional<Site> wanted, const std::vector<bool>& taken);

  /// The sites that the last search can read, nearest first.
  [[nodiscard]] std::span<const Site> found() const { return found_; }
  [[nodiscard]] bool reaches(Site site) const { return reader_[index(site)] != 0; }

  /// The moves that end in reading a site that it reaches(). They last until the next search.
  [[nodiscard]] std::vector<Move> way_to(Site site) const;

  /// How many moves all its searches have looked at.
  [[nodiscard]] std::uint64_t work() const { return work_; }

 private:
  struct Step {
    VehicleState state;
    const Move* move = nullptr;
    std::uint32_t before = 0;
  };

  [[nodiscard]] double reward_in_prospect(const VehicleState& state, double credit) const;
  [[nodiscard]] double toll(const Move& move, const std::vector<bool>& taken) const;
  [[nodiscard]] bool is_open(const VehicleState& state) const;
  [[nodiscard]] bool worth_trying(const VehicleState& after, const Move& move, double reward) const;
  void note_readings(std::uint32_t step);

  std::shared_ptr<const Scenario> scenario_;
  std::optional<RiskGate> gate_;
  double most_reward_ = 0;
  double max_risk_;
  Move dearest_;
  Arena arena_;
  std::unordered_map<Place, std::vector<std::uint32_t>> left_in_;  ///< Conditions, by place.
  std::vector<Step> steps_;            ///< The first is where the search starts.
  std::vector<std::uint32_t> reader_;  ///< For each site, the step that reads it, or 0.
  std::vector<Site> found_;
  std::uint64_t work_ = 0;
};

}  // namespace sonde
