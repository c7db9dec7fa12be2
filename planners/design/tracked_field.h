#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "sonde/sim/world/belief.h"

namespace sonde {

/// A reading of a TrackedField's attribute, whatever it shows.
struct SiteReading {
  std::size_t site = 0;
  double noise = 0;  ///< A variance.
};

/// What one reading takes from the covariance C, given those before it: C -= factor factor'.
struct Downdate {
  SiteReading reading;
  double variance = 0;  ///< Of the site, just before.
  std::vector<double> factor;
};

/// One attribute of a Gaussian belief, with its variances kept up to date at the cost of one column
/// of the covariance a reading. Sites of infinite variance are left out of every column and
/// product.
class TrackedField {
 public:
  TrackedField(const Belief& belief, Attribute attribute);

  /// Moves on to `next`, which is this belief given `readings`. Returns nothing if the change is no
  /// list of downdates, and all that was derived from the covariance must be made anew.
  std::optional<std::vector<Downdate>> advance(const Belief& next,
                                               std::span<const Reading> readings);

  [[nodiscard]] const Gaussian& gaussian() const { return *belief_->gaussian(); }
  [[nodiscard]] Attribute attribute() const { return attribute_; }
  [[nodiscard]] std::size_t size() const { return variances_.size(); }
  [[nodiscard]] double variance(std::size_t site) const { return variances_[site]; }
  [[nodiscard]] bool unbounded(std::size_t site) const;
  [[nodiscard]] bool any_unbounded() const { return !unbounded_.empty(); }

  /// The sites that have been read since it was made, in order.
  [[nodiscard]] std::span<const std::size_t> read() const { return read_; }

  [[nodiscard]] SiteReading reading(const Probe& probe) const {
    const double sd = std::max(probe.noise.sd, resolution_);
    return {index(probe.site), sd * sd};
  }

  [[nodiscard]] std::vector<double> column(std::size_t site) const;
  [[nodiscard]] std::vector<double> times(std::span<const double> weights) const;

  /// Those that would tell nothing are left out.
  [[nodiscard]] std::vector<Downdate> downdates(std::span<const SiteReading> readings) const;

 private:
  void take_variances();
  [[nodiscard]] bool needs_restart(const Probe& probe) const;
  [[nodiscard]] std::vector<double> covariances(std::span<const Term> sum) const;

  std::shared_ptr<const Belief> belief_;
  Attribute attribute_;
  double resolution_;
  std::vector<double> variances_;
  std::vector<std::size_t> unbounded_;
  std::vector<std::size_t> read_;
};

/// Columns of a field's covariance, each brought up to date when it is asked for. It keeps no more
/// than 256 MB of them, and asks the belief for the rest every time.
class ColumnCache {
 public:
  void clear(std::size_t sites);
  void take(std::span<const Downdate> downdates);

  /// Valid until the next call.
  [[nodiscard]] std::span<const double> column(const TrackedField& field, std::size_t site);

 private:
  struct Kept {
    std::vector<double> values;
    std::size_t factors = 0;  ///< How many of `factors_` it allows for.
  };

  std::vector<Kept> kept_;
  std::size_t room_ = 0;
  std::vector<std::vector<double>> factors_;
  std::vector<double> spare_;
};

/// `from` -= `times` * `vector`.
void subtract_multiple(std::span<double> from, double times, std::span<const double> vector);

}  // namespace sonde
