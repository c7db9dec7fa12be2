#pragma once

// How true values follow from latent ones, and readings from true values (thesis table 5.1).
// With f the latent value, s the scatter and e a standard normal number:
//
//     normal     f + s e
//     positive   gamma, with mean exp(f) and variance (s exp(f))²
//     fraction   whole (1 + sin(z / 2)) / 2, where z is f + s e held within ±π. So it is exactly 0
//                wherever f + s e is below -π, and near a half it follows sigmoid(f)
//     binary     1 with chance sigmoid(f)
//     category   label j with chance in proportion to exp(f[j - 1]), and label 0 to 1
//     count      negative binomial, with mean m = exp(f) and variance m + (s m)²
//
// Every log density is concave in f. That of a noisy or flipped reading need not be.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>

#include "sonde/core/random.h"
#include "sonde/models/acygp/spec.h"
#include "sonde/sim/world/reading.h"

namespace sonde {

/// A log density, and its first two derivatives by a latent value.
struct LogDensity {
  double value = 0;
  double slope = 0;
  double curvature = 0;
};

struct ValueMoments {
  double mean = 0;
  double sd = 0;
};

/// The law of an attribute's true value at a site, given its latent values there.
class ValueLaw {
 public:
  /// Densities take a scatter to be no less than this, but for a normal attribute's, whose units
  /// are the user's: there the scatter or the sensor's noise must be above 0.
  static constexpr double least_scatter = 1e-3;

  /// Binary and category attributes have no use for `scatter`.
  ValueLaw(const AttributeSpec& attribute, double scatter);

  [[nodiscard]] AttributeType type() const { return type_; }
  [[nodiscard]] std::size_t latents() const { return latents_; }
  [[nodiscard]] double scatter() const { return scatter_; }
  [[nodiscard]] double whole() const { return whole_; }
  /// Whether it is a binary or category attribute, with the values 0 to latents().
  [[nodiscard]] bool labelled() const {
    return type_ == AttributeType::binary || type_ == AttributeType::category;
  }

  /// Whether a true value can be this.
  [[nodiscard]] bool allows(double value) const;

  /// A finite latent value that explains `value` well, even a noisy one from outside the range.
  /// For a label, the log odds of 3 to 1 that it is not the first.
  [[nodiscard]] double link(double value) const;

  /// Term `which` of those that a parent with this value adds to a child's latent value. Positives
  /// and counts give logarithms: a child's mean would otherwise be exponential in a long tail.
  [[nodiscard]] double term(double value, std::size_t which) const {
    switch (type_) {
      case AttributeType::category:
        return value == static_cast<double>(which + 1) ? 1 : 0;
      case AttributeType::positive:
        return link(value);
      case AttributeType::count:
        return std::log1p(std::max(value, 0.0));
      default:
        return value;
    }
  }

  /// Not for a category, which has chances().
  [[nodiscard]] ValueMoments moments(double latent) const;
  /// Of each label, so one more than there are latent values.
  static void chances(std::span<const double> latents, std::span<double> out);

  [[nodiscard]] double draw(std::span<const double> latents, RandomStream& random) const;
  [[nodiscard]] double draw(double latent, RandomStream& random) const {
    return draw({&latent, 1}, random);
  }
  /// A value for each world. `latents` has the first latent value of every world, then the second,
  /// and so on. `values` may be its first part.
  void draw(std::span<const float> latents, std::span<float> values, RandomStream& random) const;

  /// The log likelihood of a reading given the true value. A flipped label is any other one, with
  /// equal chance. The other types get normal noise, so their readings may lie outside the range.
  [[nodiscard]] double log_sensed(double reading, Noise noise, double value) const;

 private:
  AttributeType type_;
  std::size_t latents_;
  double whole_;
  double scatter_;
};

/// The likelihood of latent values given one reading, with the true value integrated out. With no
/// noise it is the density of the true value, or its chance if it is a label, a count, or a
/// fraction of none or all. Making one does the work that the latent values do not change.
class ReadingLikelihood {
 public:
  /// An exact reading must be one that the law allows.
  ReadingLikelihood(const ValueLaw& law, double reading, Noise noise = {});

  /// For any type but a category.
  [[nodiscard]] LogDensity at(double latent) const;

  /// The mean of at() over a normal latent value. Its slope is by that value's mean, and its
  /// curvature is twice the derivative by the variance, which is positive.
  [[nodiscard]] LogDensity averaged(double mean, double variance) const;

  /// Whether at() is a parabola, as it is for a normal reading.
  [[nodiscard]] bool parabolic() const;

  /// For any type. Fills in the derivatives by each latent value, unless those spans are empty.
  double at(std::span<const double> latents, std::span<double> slopes = {},
            std::span<double> curvatures = {}) const;

  /// A true value given the reading too. For a noisy positive or fraction, it is one of the few
  /// dozen points of a quadrature rule.
  [[nodiscard]] double draw(std::span<const double> latents, RandomStream& random) const;

 private:
  struct Candidates;

  [[nodiscard]] bool blurred() const;
  [[nodiscard]] LogDensity exactly_at(double latent) const;
  [[nodiscard]] Candidates candidates(double latent) const;

  ValueLaw law_;
  double reading_;
  Noise noise_;
  double centre_ = 0;    ///< The link of the reading.
  double constant_ = 0;  ///< The part of an exact reading's log density that never changes.
};

}  // namespace sonde
