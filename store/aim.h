#pragma once

#include <optional>
#include <string>

namespace sonde {

/// What one case asks of its planners, and so what they are ranked by: their merit.
struct Aim {
  std::string of;         ///< The query's expression. Empty: the whole world.
  std::string objective;  ///< "value", "probability" or "information".
  double best_share = 1;
  std::optional<double> until;
  std::string minimise = "moves";  ///< Or "time" or "energy": the cost under `until`.
  double miss_cost = 0;            ///< Under `until`, of a mission that gets nowhere.
  /// The gauge that ranks planners, after a minus if less is better. Empty: they go by the query.
  std::string rank_by;

  bool operator==(const Aim&) const = default;

  [[nodiscard]] bool ranks_by_mean_score() const {
    return !until && best_share == 1 && rank_by.empty();
  }

  /// The name in `rank_by`.
  [[nodiscard]] std::string gauge() const {
    return rank_by.substr(rank_by.starts_with('-') ? 1 : 0);
  }

  /// 1 if more merit is better, and -1 if less is.
  [[nodiscard]] double sign() const { return until || rank_by.starts_with('-') ? -1 : 1; }

  /// "mean score", "mean recall", or "mean moves to reach 0.8 over the best 90% of trials".
  [[nodiscard]] std::string merit_name() const;

  /// "information about max(depth)".
  [[nodiscard]] std::string query_text() const;
};

}  // namespace sonde
