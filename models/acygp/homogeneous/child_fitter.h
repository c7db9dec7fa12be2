#pragma once

#include <Eigen/Core>
#include <atomic>
#include <cstddef>
#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "sonde/models/acygp/homogeneous/regression.h"
#include "sonde/models/acygp/homogeneous/shared_rows.h"
#include "sonde/models/acygp/kernel_space.h"

namespace sonde {

struct FamilyFit {
  Eigen::VectorXd point;  ///< In the kernel's space, and then the log of the noise ratio.
  GramMoments moments;
  StandardLaw law;
  double likelihood = 0;
};

/// The M step for one attribute, with any parents. Only its kernel and noise ratio are searched
/// for; Regression gives the rest.
class ChildFitter {
 public:
  ChildFitter(const ModelSpec& spec, const StandardTable& table, std::size_t child,
              const SharedRows& rows, const std::atomic<bool>* interrupt);

  /// The rows have a new filling, which came from `law` among others.
  void restart(const StandardLaw& law);

  /// The best optimum that it can find: it climbs from the best kernel that a family has yet
  /// reached, and from every other peak of the sketch's grid.
  const FamilyFit& fit(AttributeSet parents);

  /// The same, but for the parents of the last law it looks no further than the nearest optimum.
  const FamilyFit& improve(AttributeSet parents);

  [[nodiscard]] bool has_fitted(AttributeSet parents) const { return fits_.contains(parents); }

  /// A likelihood that fit() is unlikely to pass, from moments that all families share.
  [[nodiscard]] double ceiling(AttributeSet parents);

 private:
  struct Peak {
    std::size_t start;  ///< With `ratio`, a point of the grid.
    std::size_t ratio;
    double height;
  };

  struct Estimate {
    double floor;  ///< The likelihood at the best kernel tried.
    double ceiling;
    std::size_t fits_seen = 0;
  };

  [[nodiscard]] std::vector<Peak> peaks(AttributeSet parents);
  [[nodiscard]] Eigen::VectorXd point_of(const Peak& peak) const;
  /// The optimum of all the rows, by the shortcut if there is one.
  [[nodiscard]] FamilyFit summit_from(AttributeSet parents, Eigen::VectorXd start,
                                      const FamilyFit* known);
  /// Stops where the slope is under `level`, or on coming close below a `known` optimum.
  [[nodiscard]] FamilyFit ascend(Panel& panel, AttributeSet parents, const Eigen::VectorXd& start,
                                 double level, const FamilyFit* known = nullptr);

  std::size_t child_;
  const SharedRows& rows_;
  const std::atomic<bool>* interrupt_;
  KernelSpace space_;
  Regression regression_;
  Limits limits_;
  std::vector<Eigen::VectorXd> starts_;
  std::vector<double> ratios_;

  std::map<AttributeSet, Eigen::VectorXd> earlier_;  ///< Optima under earlier fillings.
  std::optional<AttributeSet> last_parents_;
  Eigen::MatrixXd bends_;  ///< What each climb hands on to the next.

  // Under the present filling.
  std::vector<const GramMoments*> grid_;  ///< Of the sketch: each ratio for each start.
  std::map<AttributeSet, FamilyFit> fits_;
  std::vector<const FamilyFit*> in_order_;
  FamilyFit nearest_;
  std::unordered_map<AttributeSet, Estimate> estimates_;
};

}  // namespace sonde
