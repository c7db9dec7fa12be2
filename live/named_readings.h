#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "sonde/live/advice.h"
#include "sonde/sim/world/domain.h"

namespace sonde {

/// As much of a probe as a user has named.
struct ProbeName {
  std::optional<Site> site;
  std::optional<Attribute> attribute;

  [[nodiscard]] bool fits(const Probe& probe) const {
    return site.value_or(probe.site) == probe.site &&
           attribute.value_or(probe.attribute) == probe.attribute;
  }

  /// The first that it fits. Throws InputError if it fits another site or attribute too.
  [[nodiscard]] std::optional<Probe> among(std::span<const Probe> probes,
                                           const Domain& domain) const;
};

/// Either name may be empty. Throws InputError.
[[nodiscard]] ProbeName probe_name(const Domain& domain, std::string_view site,
                                   std::string_view attribute);

/// Says that none of the readings that are `due` has this name.
[[nodiscard]] std::string unread_text(const ProbeName& name, std::span<const Probe> due,
                                      const Domain& domain);

/// What a user gave, as Reading::value. Throws InputError if the sensor cannot show it.
[[nodiscard]] double value_read(const Answer& given, const Probe& probe, const Domain& domain);

[[nodiscard]] NamedReading named_reading(const Reading& reading, const Domain& domain);

}  // namespace sonde
