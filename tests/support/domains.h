#pragma once

#include <memory>
#include <string>

#include "sonde/sim/world/domain.h"

namespace sonde::testing {

/// Sites s0, s1, ... along a line, with the one attribute `seep`.
inline std::shared_ptr<Domain> line_of_sites(std::size_t count, double spacing = 1) {
  auto domain = std::make_shared<Domain>();
  domain->add_attribute("seep", {.type = ValueType::binary});
  for (std::size_t site = 0; site < count; ++site) {
    domain->sites.add("s" + std::to_string(site));
    domain->positions.push_back({spacing * static_cast<double>(site), 0});
  }
  return domain;
}

inline constexpr Attribute seep{0};

inline Probe probe_at(std::size_t site) { return {seep, static_cast<Site>(site)}; }

}  // namespace sonde::testing
