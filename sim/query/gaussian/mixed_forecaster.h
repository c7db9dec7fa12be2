#pragma once

#include <memory>

#include "sonde/sim/query/forecaster.h"

namespace sonde {

/// Which attributes' readings count towards a score.
enum class Scored {
  by_real,
  by_binary,
  by_sum,  ///< Information about two independent things adds up.
};

/// Joins forecasters for the real and the binary attributes of a Gaussian belief. Each gives the
/// showings of its own attributes. `real` is told of every probe, and `binary` only of its own.
[[nodiscard]] std::unique_ptr<Forecaster> make_mixed_forecaster(const Footing& footing,
                                                                std::unique_ptr<Forecaster> real,
                                                                std::unique_ptr<Forecaster> binary,
                                                                Scored scored);

}  // namespace sonde
