#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "sonde/sim/estimators/whitening.h"
#include "sonde/sim/query/sample_grader.h"

namespace sonde {

/// Worlds whose answers agree in every flag, label and atom. Their other numbers have a density.
struct Stratum {
  std::uint64_t key = 0;  ///< Names the flags, labels and old atoms in any sample.
  std::size_t worlds = 0;
  std::size_t old_atoms = 0;  ///< How many parts are at an atom that was there before the readings,
  std::size_t new_atoms = 0;  ///< and at one that the readings made.
  Axes free;                  ///< The other numbers, standardised, in the worlds' order.
};

/// Measures continuous answers against those before some readings: in their standard deviations,
/// and apart from their atoms.
class AnswerRuler {
 public:
  enum class Atoms { old, old_and_new };

  /// Information is the same on any scale, so a number with heavy tails may get a logarithmic one.
  enum class Units { own, any };

  AnswerRuler(const AnswerSample& before, Units units, Arena& arena);

  /// The product of the standard deviations of the parts that are numbers.
  [[nodiscard]] double volume() const;

  /// None is empty.
  [[nodiscard]] std::span<const Stratum> split(const AnswerSample& sample, Atoms atoms,
                                               Arena& arena) const;

  /// Like split() by all atoms, but a lone free number comes sorted, and keys mean nothing.
  /// It is much quicker for an answer that is one number.
  [[nodiscard]] std::span<const Stratum> split_sorted(const AnswerSample& sample,
                                                      Arena& arena) const;

 private:
  struct Scale {
    [[nodiscard]] std::span<float> standardised(Reals numbers, Arena& arena) const;

    float unit = 0;  ///< Unless it is 0, a number first becomes asinh(number / unit).
    double centre = 0;
    double spread = 1;
    std::vector<float> atoms;
  };

  std::vector<Scale> scales_;  ///< By part.
};

}  // namespace sonde
