#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

#include "sonde/models/acygp/belief/described/latent_field.h"
#include "sonde/models/acygp/belief/pooled_readings.h"

namespace sonde {

/// The joint law of some normal attributes, which are its *members*.
struct NormalPrior {
  std::vector<Attribute> attributes;
  LatentField latent;  ///< Of each member at the first point, then at the second, and so on.
  /// The covariance of what each point adds to its members, apart from all other points. Empty if
  /// there is none.
  Eigen::MatrixXd scatter;
  Eigen::VectorXd resolutions;
};

/// Jointly normal attributes, given their readings. Threads may share it.
///
/// An exact reading fixes its own value. To all others it is a reading whose noise is the
/// attribute's resolution.
class NormalField {
 public:
  /// By column of the latent field.
  using Readings = std::map<Eigen::Index, PooledReadings>;

  explicit NormalField(std::shared_ptr<const NormalPrior> prior) : prior_(std::move(prior)) {}

  /// The readings are of members, and have values. Throws ImpossibleReading.
  [[nodiscard]] std::shared_ptr<const NormalField> given(std::span<const Reading> readings,
                                                         const Domain& domain) const;

  [[nodiscard]] std::span<const Attribute> attributes() const { return prior_->attributes; }
  /// Its place among attributes(), or their number if it is not there.
  [[nodiscard]] Eigen::Index member(Attribute attribute) const;

  [[nodiscard]] bool certain(Attribute attribute, Site site) const;
  [[nodiscard]] const LatentField& latent() const { return prior_->latent; }
  [[nodiscard]] double resolution(Attribute attribute) const;

  /// One for each point.
  [[nodiscard]] std::span<const double> means(Attribute attribute) const;

  /// Writes the covariance of `sum` with the attribute at the first points.
  void covariances(std::span<const Term> sum, Attribute attribute, std::span<double> out) const;

  /// As a Gaussian's.
  void covariances_at(Attribute attribute, Site site, std::span<const Site> others,
                      std::span<double> out) const;

  /// Writes the variance at the first points, unless the field has scatter. After one more reading,
  /// the field that given() returns needs only that reading's work.
  [[nodiscard]] bool quick_variances(Attribute attribute, std::span<double> out) const;

  /// A row a world, a column a factor, less its mean.
  [[nodiscard]] Eigen::MatrixXf draw_factors(Eigen::Index worlds, RandomStream& random) const;

  /// Turns the site's loadings times the factors into values. A row a world, a column a member.
  void to_values(Site site, Key key, Eigen::Ref<Eigen::MatrixXf> deviations) const;

 private:
  /// How the members at a point stray from their means: by `kept` times the latent field's
  /// deviations, plus `root` times normal numbers of their own. Readings there explain some of
  /// both.
  struct Local {
    Eigen::MatrixXd kept;
    Eigen::MatrixXd root;
  };

  struct Solution {
    Eigen::MatrixXd means;               ///< A row a point, a column a member.
    Eigen::MatrixXd basis;               ///< The directions of z that the readings are about.
    Eigen::MatrixXd spread;              ///< Along those, the covariance of z is spreadᵀ spread.
    std::map<Eigen::Index, Local> read;  ///< By point, if there is scatter.
    Local unread;

    [[nodiscard]] const Local& at(Eigen::Index point) const;

    /// Multiplies it by the covariance of z.
    void condition(Eigen::VectorXd& direction) const;
  };

  /// The first of the arrivals, taken one at a time. The covariance of z is the identity, less the
  /// square of each direction.
  struct Explained {
    std::vector<std::shared_ptr<const Eigen::VectorXd>> directions;
    std::shared_ptr<const Eigen::VectorXd> variances;  ///< By column, if they have been asked for,
    std::size_t in_variances = 0;                      ///< given this many directions.

    /// Multiplies it by the covariance of z.
    void condition(Eigen::VectorXd& direction) const;
  };

  /// Of all arrivals. There must be no scatter.
  [[nodiscard]] std::shared_ptr<const Explained> explained(bool with_variances) const;

  [[nodiscard]] Eigen::Index members() const { return std::ssize(prior_->attributes); }
  [[nodiscard]] bool scattered() const { return prior_->scatter.size() > 0; }
  [[nodiscard]] Eigen::Index column(Attribute attribute, Site site) const;
  /// How the attribute at a site follows z, given the readings there: calls `take(column, weight)`
  /// for each column of the loadings that it sums.
  template <class Take>
  void for_each_loading(Attribute attribute, Site site, Take take) const;
  /// At each point that was read, adds how a member's product with `direction` differs from the
  /// latent field's.
  void add_scatter_effects(const Eigen::VectorXd& direction, Eigen::Index own,
                           Eigen::Ref<Eigen::VectorXd> out) const;
  [[nodiscard]] const Solution& solution() const;
  [[nodiscard]] Solution solve() const;
  Eigen::MatrixXd allow_for_scatter(Eigen::MatrixXd& read, Eigen::VectorXd& surprises,
                                    Solution& solution) const;

  std::shared_ptr<const NormalPrior> prior_;
  Readings readings_;
  std::vector<Loadings::Weighted> arrivals_;  ///< The precision that each reading added, in order.
  mutable std::once_flag solved_;
  mutable Solution solution_;
  mutable std::mutex explaining_;
  /// The latest that this field or an earlier one worked out.
  mutable std::shared_ptr<const Explained> explained_;
};

}  // namespace sonde
