#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace sonde {

/// Grassberger's replacement for the logarithm of a positive count (thesis equation 2.18).
[[nodiscard]] double grassberger_log(std::size_t count);

/// What an estimator gives, on average, for the entropy of some items picked at random
/// from a sample. It is the baseline for a group of that size: a reading that tells nothing about
/// the answer gains nothing against it, however small the groups it makes.
class ChanceEntropy {
 public:
  using Log = double (*)(std::size_t count);

  /// `counts` says how often each value is in the sample. `log` is the estimator's logarithm.
  ChanceEntropy(std::span<const double> counts, Log log);

  /// An effective number of items need not be whole.
  [[nodiscard]] double operator()(double picked) const;

 private:
  [[nodiscard]] double of(std::size_t picked) const;

  struct Frequency {
    std::size_t count;
    std::size_t values;  ///< How many values have that count.
  };

  Log log_;
  std::size_t total_ = 0;
  std::vector<Frequency> frequencies_;
  mutable std::vector<double> known_;  ///< By number picked; NaN until asked for.
};

}  // namespace sonde
