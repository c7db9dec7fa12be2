#include "sonde/sim/query/density_grader.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <stdexcept>

#include "sonde/sim/estimators/density.h"
#include "sonde/sim/estimators/likeliest_set.h"
#include "sonde/sim/estimators/resolution.h"
#include "sonde/sim/query/answer_ruler.h"
#include "sonde/sim/query/entropy.h"

namespace sonde {
namespace {

const double sharpest_entropy = normal_entropy + std::log(finest_spread);
constexpr double sharpest_density = normal_density / finest_spread;

double real(std::size_t count) { return static_cast<double>(count); }

/// Whether a stratum has free numbers, and enough worlds to tell their shape. If it has too few,
/// they are taken to be as wide as before.
bool has_shape(const Stratum& stratum) {
  return !stratum.free.empty() && stratum.worlds > 2 * stratum.free.size();
}

/// Well below the gaps in a sample of the narrowest law, so that it touches only ties.
Finest finest_gap(std::size_t worlds) { return {finest_spread / real(worlds) / 10}; }

/// The entropy of a stratum's free numbers. A lone one is sorted.
double free_entropy(const Stratum& stratum, Arena& arena) {
  const double axes = real(stratum.free.size());
  if (!has_shape(stratum)) {
    return axes * normal_entropy;
  }
  const Finest finest = finest_gap(stratum.worlds);
  if (stratum.free.size() == 1) {
    return std::max(entropy_by_spacings(stratum.free.front(), finest), sharpest_entropy);
  }
  const Whitening whitening(stratum.free);
  double entropy =
      whitening.log_volume() + (axes - real(whitening.dimensions())) * sharpest_entropy;
  if (whitening.dimensions() > 0) {
    entropy += entropy_by_neighbours(whitening.apply(stratum.free, arena), 2, finest);
  }
  return std::max(entropy, axes * sharpest_entropy);
}

double free_density(const Stratum& stratum, Arena& arena) {
  const double axes = real(stratum.free.size());
  if (!has_shape(stratum)) {
    return std::pow(normal_density, axes);
  }
  const Whitening whitening(stratum.free);
  double density = std::pow(sharpest_density, axes - real(whitening.dimensions())) /
                   std::exp(whitening.log_volume());
  if (whitening.dimensions() > 0) {
    density *=
        mean_density(whitening.apply(stratum.free, arena),
                     std::min<std::size_t>(5, stratum.worlds - 1), finest_gap(stratum.worlds));
  }
  return std::min(density, std::pow(sharpest_density, axes));
}

/// The density of a stratum's free numbers before the readings.
class PriorDensity {
 public:
  PriorDensity(const Stratum& before, Arena& arena) : worlds_(before.worlds) {
    if (has_shape(before) && whitening_.emplace(before.free).dimensions() > 0) {
      index_ = make_point_index(whitening_->apply(before.free, arena));
    }
  }

  [[nodiscard]] std::size_t worlds() const { return worlds_; }

  /// Minus its mean logarithm at the free numbers of `after`.
  [[nodiscard]] double surprise(const Stratum& after, Arena& arena) const {
    const double axes = real(after.free.size());
    if (!whitening_) {
      return axes * normal_entropy;
    }
    const double kept = real(whitening_->dimensions());
    double surprise = whitening_->log_volume() + (axes - kept) * sharpest_entropy;
    if (index_) {
      // A narrow `after` meets the same neighbours throughout, so they must be many.
      const auto k = static_cast<std::size_t>(std::ceil(std::pow(worlds_, 1 / (kept + 1)) / 2));
      surprise += cross_entropy(whitening_->apply(after.free, arena), *index_, worlds_, k,
                                finest_gap(worlds_));
    }
    return std::max(surprise, axes * sharpest_entropy);
  }

 private:
  std::size_t worlds_;
  std::optional<Whitening> whitening_;
  std::unique_ptr<PointIndex> index_;
};

class DensityDivergenceGrader final : public SampleGrader {
 public:
  DensityDivergenceGrader(const AnswerSample& before, Arena& arena)
      : ruler_(before, AnswerRuler::Units::any, arena),
        worlds_(before.worlds),
        entropy_before_(entropy(before, arena)) {
    const Arena::Scope scope(arena);
    for (const Stratum& stratum : ruler_.split(before, AnswerRuler::Atoms::old, arena)) {
      priors_.try_emplace(stratum.key, stratum, arena);
    }
  }

  [[nodiscard]] double grade(const AnswerSample& after, Arena& arena) const override {
    const Arena::Scope scope(arena);
    double sum = 0;
    for (const Stratum& stratum : ruler_.split(after, AnswerRuler::Atoms::old, arena)) {
      sum += real(stratum.worlds) / real(after.worlds) * surprise(stratum, arena);
    }
    return sum - entropy(after, arena);
  }

  [[nodiscard]] double gain(const AnswerSample& after, Arena& arena) const override {
    return entropy_before_ - entropy(after, arena);
  }

 private:
  [[nodiscard]] double entropy(const AnswerSample& sample, Arena& arena) const {
    const Arena::Scope scope(arena);
    double sum = 0;
    for (const Stratum& stratum : ruler_.split_sorted(sample, arena)) {
      sum += real(stratum.worlds) / real(sample.worlds) *
             (grassberger_log(sample.worlds) - grassberger_log(stratum.worlds) +
              real(stratum.old_atoms) * normal_entropy +
              real(stratum.new_atoms) * sharpest_entropy + free_entropy(stratum, arena));
    }
    return sum;
  }

  /// A stratum too rare to have been drawn before counts as half a draw.
  [[nodiscard]] double surprise(const Stratum& after, Arena& arena) const {
    const double atoms = real(after.old_atoms) * normal_entropy;
    const auto prior = priors_.find(after.key);
    if (prior == priors_.end()) {
      return std::log(2 * real(worlds_)) + atoms + real(after.free.size()) * normal_entropy;
    }
    return std::log(real(worlds_) / real(prior->second.worlds())) + atoms +
           prior->second.surprise(after, arena);
  }

  AnswerRuler ruler_;
  std::size_t worlds_;
  double entropy_before_;
  std::map<std::uint64_t, PriorDensity> priors_;  ///< By the stratum's key.
};

class MeanDensityGrader final : public SampleGrader {
 public:
  MeanDensityGrader(const AnswerSample& before, Arena& arena)
      : ruler_(before, AnswerRuler::Units::own, arena) {}

  [[nodiscard]] double grade(const AnswerSample& after, Arena& arena) const override {
    const Arena::Scope scope(arena);
    double sum = 0;
    for (const Stratum& stratum : ruler_.split(after, AnswerRuler::Atoms::old_and_new, arena)) {
      const double pairs = real(stratum.worlds * (stratum.worlds - 1));
      sum += pairs * std::pow(normal_density, stratum.old_atoms) *
             std::pow(sharpest_density, stratum.new_atoms) * free_density(stratum, arena);
    }
    return sum / std::max(real(after.worlds * (after.worlds - 1)), 1.0) / ruler_.volume();
  }

 private:
  AnswerRuler ruler_;
};

class LikeliestSetGrader final : public SampleGrader {
 public:
  LikeliestSetGrader(const AnswerSample& before, double length, Arena& arena)
      : ruler_(before, AnswerRuler::Units::own, arena), length_(length / ruler_.volume()) {}

  [[nodiscard]] double grade(const AnswerSample& after, Arena& arena) const override {
    const Arena::Scope scope(arena);
    double inside = 0;
    for (const Stratum& stratum : ruler_.split(after, AnswerRuler::Atoms::old_and_new, arena)) {
      inside +=
          real(stratum.worlds) *
          (stratum.free.empty() ? 1 : chance_of_likeliest_set(stratum.free[0], length_, arena));
    }
    return inside / real(after.worlds);
  }

 private:
  AnswerRuler ruler_;
  double length_;  ///< In standard deviations.
};

}  // namespace

std::unique_ptr<SampleGrader> make_density_grader(const Objective& objective,
                                                  const AnswerSample& before, Arena& arena) {
  if (before.worlds == 0) {
    throw std::invalid_argument("a continuous answer is graded against the answers before");
  }
  if (objective.kind == Objective::Kind::information) {
    return std::make_unique<DensityDivergenceGrader>(before, arena);
  }
  if (objective.top) {
    return std::make_unique<LikeliestSetGrader>(before, *objective.top, arena);
  }
  return std::make_unique<MeanDensityGrader>(before, arena);
}

}  // namespace sonde
