#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "sonde/planners/design/tracked_field.h"
#include "sonde/sim/registry.h"

namespace sonde {

/// Scores the readings of a move by a formula in a Gaussian's means and covariance.
class DesignRule {
 public:
  virtual ~DesignRule() = default;

  [[nodiscard]] virtual std::unique_ptr<DesignRule> copy() const = 0;

  /// Makes anew all that it derives from the covariance.
  virtual void start(const TrackedField& /*field*/) {}

  /// `field` has just had these downdates.
  virtual void follow(const TrackedField& /*field*/, std::span<const Downdate> /*downdates*/) {}

  /// Called once for each decision, before its scores.
  virtual void prepare(const TrackedField& /*field*/) {}

  /// There is at least one reading, and each has a finite variance above 0.
  [[nodiscard]] virtual double score(const TrackedField& field,
                                     std::span<const SiteReading> readings) = 0;
};

template <class Rule>
class CopiedRule : public DesignRule {
 public:
  [[nodiscard]] std::unique_ptr<DesignRule> copy() const final {
    return std::make_unique<Rule>(static_cast<const Rule&>(*this));
  }
};

/// The limit for rules that need every column of the covariance.
inline constexpr std::size_t most_sites_for_all_columns = 20'000;

/// What a rule is made for.
struct RuleSetting {
  const Options& options;
  const Belief& prior;  ///< It has a Gaussian.
  /// The real attributes that sensors read, or the one that `attribute` names. The field is the
  /// first.
  std::span<const Attribute> attributes;

  /// Throws InputError, which says that the rule needs `what`.
  [[noreturn]] void need(std::string_view what) const;
  void need_at_most(std::size_t sites) const;
};

struct RuleKind {
  std::string name;
  std::string help;
  std::vector<Option> options;
  std::function<std::unique_ptr<DesignRule>(const RuleSetting&)> make;
};

/// A planner that makes the move which the rule scores highest.
[[nodiscard]] PlannerKind rule_planner(RuleKind kind);

}  // namespace sonde
