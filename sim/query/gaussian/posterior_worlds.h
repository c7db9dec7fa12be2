#pragma once

#include <cstdint>
#include <memory>
#include <unordered_map>
#include <vector>

#include "sonde/sim/query/gaussian/moments.h"

namespace sonde {

/// Worlds as they would be drawn after each of some outcomes of a route, one outcome at a time.
///
/// Each outcome takes a window of one bank. A world of that window has readings of its own, and its
/// real values are shifted by their regression on the difference, which is exact for a Gaussian.
/// Binary values are drawn anew, if the route reads any. Every route meets the same worlds and the
/// same noise.
///
///     worlds.expect(seen, planned);
///     for (std::size_t outcome = 0; outcome < worlds.outcomes(); ++outcome) {
///       worlds.turn_to(outcome);
///       use(function.evaluate(worlds, visited, arena));
///     }
class PosteriorWorlds final : public Bank {
 public:
  /// Both must outlive it.
  PosteriorWorlds(const Footing& footing, Moments& moments);

  /// The whole bank, before any reading.
  [[nodiscard]] const Bank& unshifted() const { return *bank_; }

  void expect(std::span<const Reading> seen, std::span<const Probe> planned);

  /// With nothing planned, each window counts as an outcome.
  [[nodiscard]] std::size_t outcomes() const { return outcomes_; }

  /// Ends the life of earlier columns. Rising order is quickest.
  void turn_to(std::size_t outcome);
  [[nodiscard]] std::size_t window() const { return window_; }

  [[nodiscard]] std::size_t size() const override { return size_; }
  [[nodiscard]] ValueType type(Attribute attribute) const override;
  [[nodiscard]] Bits bits(Attribute attribute, Site site) const override;
  [[nodiscard]] Reals reals(Attribute attribute, Site site) const override;

 private:
  static constexpr std::size_t panel_sites = 32;

  /// Says when the route, the window and the outcome last changed.
  struct Stamps {
    std::uint64_t route = 0;
    std::uint64_t window = 0;
    std::uint64_t outcome = 0;
  };

  /// A column whose value an exact reading gives.
  struct Fixed {
    Eigen::Index reading;
    Eigen::Index column;
    float mean;
  };

  /// A column for each of some sites. They are worked out together, when one is asked for.
  struct Panel {
    Stamps stamps;
    Eigen::MatrixXf weights;    ///< A row a reading.
    Eigen::MatrixXf shifts;     ///< A row an outcome.
    Eigen::MatrixXf residuals;  ///< A row a world: its values, less what its readings explain.
    Eigen::MatrixXf values;
    std::vector<Fixed> fixed;
  };

  /// What a probe shows, less its mean: in each world of the bank, and then in each outcome.
  const Eigen::VectorXf& shown(const Probe& probe, std::size_t repeat);
  void refresh(Panel& panel, Attribute attribute, std::size_t first_site) const;
  void regress(Panel& panel, Attribute attribute, std::size_t first_site, Eigen::Index sites) const;
  [[nodiscard]] const Bank& binary_worlds() const;

  const Footing& footing_;
  Moments& moments_;
  std::size_t size_;
  std::size_t windows_;
  std::size_t panels_an_attribute_;
  std::unique_ptr<Bank> bank_;
  std::unique_ptr<Bank> truths_;  ///< A world for each outcome.
  std::unordered_map<std::uint64_t, Eigen::VectorXf> shown_;

  // Of the route.
  ReadingLaw law_;
  std::vector<const Eigen::VectorXf*> shown_by_probe_;
  Eigen::MatrixXf outcome_readings_;  ///< A row an outcome.
  std::vector<Reading> binary_seen_;
  std::vector<Probe> binary_planned_;
  std::size_t outcomes_ = 0;

  Stamps now_;
  std::size_t outcome_ = 0;
  std::size_t window_ = 0;
  Eigen::MatrixXf window_readings_;  ///< A row a world.

  mutable std::vector<Panel> panels_;
  mutable std::unique_ptr<Bank> binary_truths_;  ///< Given what is seen.
  mutable std::unordered_map<std::uint64_t, std::unique_ptr<Bank>> binary_by_readings_;
  mutable const Bank* binary_ = nullptr;
};

}  // namespace sonde
