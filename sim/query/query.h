#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "sonde/sim/query/function.h"

namespace sonde {

/// What a mission should make of the answer (thesis section 2.7).
struct Objective {
  enum class Kind { value, probability, information };
  Kind kind = Kind::value;
  std::optional<std::size_t> top;  ///< Score the chance of this many likeliest answers.
};

struct Query {
  std::shared_ptr<const QueryFunction> of;  ///< Null: the whole world is the answer.
  Objective objective;
};

}  // namespace sonde
