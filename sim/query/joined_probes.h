#pragma once

#include <algorithm>
#include <span>

#include "sonde/core/arena.h"
#include "sonde/sim/query/outlook.h"

namespace sonde {

/// `first`, and then those of `more` that can add to them. One that is `lost` cannot, nor can an
/// exact one that is there already or that `outlook` has read.
[[nodiscard]] inline std::span<const Probe> joined_probes(const Outlook& outlook,
                                                          std::span<const Probe> first,
                                                          std::span<const Probe> more,
                                                          std::span<const Probe> lost,
                                                          Arena& arena) {
  const std::span<Probe> probes = arena.take<Probe>(first.size() + more.size());
  auto end = std::ranges::copy(first, probes.begin()).out;
  for (const Probe& probe : more) {
    bool repeats = probe.noise.exact() && std::find(probes.begin(), end, probe) != end;
    for (const Outlook* at = &outlook; probe.noise.exact() && at->before != nullptr;
         at = at->before) {
      repeats = repeats || at->reading.probe == probe;
    }
    if (!repeats && std::ranges::count(lost, probe) == 0) {
      *end++ = probe;
    }
  }
  return {probes.begin(), end};
}

}  // namespace sonde
