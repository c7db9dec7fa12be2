#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "sonde/sim/world/bank.h"

namespace sonde {

/// Some worlds of another bank, in the order listed. A world may be listed more than once.
[[nodiscard]] std::unique_ptr<Bank> select_worlds(std::shared_ptr<const Bank> source,
                                                  std::vector<std::uint32_t> worlds);

}  // namespace sonde
