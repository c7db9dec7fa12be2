#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "sonde/core/options.h"
#include "sonde/sim/world/domain.h"

namespace sonde {

/// A vehicle's instruments, all of which read each site that it arrives at.
class SiteSensors {
 public:
  /// The setting `sensor`: a table for each.
  [[nodiscard]] static Option option();

  /// The attributes that the sensors name, in order and perhaps more than once.
  [[nodiscard]] static std::vector<std::string> attributes(const Options& options);

  /// Adds the sensed attributes to `domain`, which has its sites. Throws InputError.
  SiteSensors(const Options& options, Domain& domain);

  /// The sites are the first places, in order. Nothing is read at any other.
  [[nodiscard]] std::span<const Probe> at(Place place) const {
    const std::size_t first = index(place) * sensors_;
    return first < probes_.size() ? std::span(probes_).subspan(first, sensors_)
                                  : std::span<const Probe>();
  }

 private:
  std::size_t sensors_ = 0;
  std::vector<Probe> probes_;
};

}  // namespace sonde
