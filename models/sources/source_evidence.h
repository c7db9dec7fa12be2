#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "sonde/core/random.h"
#include "sonde/sim/world/source_search.h"

namespace sonde {

struct SourceLaw {
  SensedGrid grid;
  std::size_t count = 1;
  double strength = 1;
};

/// What readings say of where the sources are. The log posterior of a set of cells is the sum of
/// each one's support, less an overlap for each pair that some reading took in together.
class SourceEvidence {
 public:
  explicit SourceEvidence(std::shared_ptr<const SourceLaw> law);

  /// Its noise is positive.
  void add(const Probe& probe, double value);

  [[nodiscard]] const SourceLaw& law() const { return *law_; }

  /// As SourceSearch::suspects().
  [[nodiscard]] std::vector<Suspect> suspects() const;

  /// The cells of each world's sources, world after world. With several sources and some readings
  /// they come from a Markov chain that starts at `suspects`; otherwise they are independent.
  [[nodiscard]] std::vector<Site> draw(std::size_t worlds, std::span<const Suspect> suspects,
                                       Key key) const;

 private:
  class Placement;

  /// A reading's response to a source, in standard deviations of its noise.
  struct Response {
    Site site{};
    double level = 0;                                    ///< Within the site's box,
    std::shared_ptr<const std::vector<double>> by_cell;  ///< unless the sensor was aimed.
  };

  void add_to_box(Site site, double amount, std::span<double> cells) const;
  void add_overlaps(Site cell, double times, std::span<double> cells) const;

  std::shared_ptr<const SourceLaw> law_;
  std::vector<double> support_;
  std::vector<Response> responses_;  ///< Kept only if there are several sources.
};

}  // namespace sonde
