#pragma once

#include <memory>

#include "sonde/core/risk_bound.h"

namespace sonde {

class SafestFinish;

/// A study's `[risk]`.
struct RiskPolicy {
  /// Which reward justifies a mission's risk.
  enum class Rule {
    basic,   ///< Its own (thesis equation 4.23).
    shared,  ///< What each of its moves was expected to gain (thesis equation 4.30).
  };

  RiskBound bound;
  Rule rule = Rule::shared;
  /// Missions may take this many times the bound. Above 1, only simulation can show that it holds.
  double relax = 1;
  double share = 1;  ///< Of the bound, that this vehicle of a fleet may use.
  /// The scenario's, found once. Null: each mission finds it for itself.
  std::shared_ptr<const SafestFinish> finish;
};

}  // namespace sonde
