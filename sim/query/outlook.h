#pragma once

#include <cstdint>

#include "sonde/sim/world/portion.h"
#include "sonde/sim/world/reading.h"

namespace sonde {

/// What we would know after seeing some readings: an earlier outlook, and one reading more.
/// It lasts as long as that outlook and the arena that it was made in.
struct Outlook {
  static const Outlook now;

  const Outlook* before = nullptr;
  Reading reading;
  std::uint64_t hash = 0;  ///< The same for the same readings, in any order.
  Portion worlds;          ///< For the evaluator alone: where it splits its worlds, those left.
};

inline constexpr Outlook Outlook::now{};

struct Branch {
  Outlook outlook;
  double chance = 0;

  [[nodiscard]] double shown() const { return *outlook.reading.value; }
};

}  // namespace sonde
