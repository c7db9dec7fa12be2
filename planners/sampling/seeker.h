#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "sonde/sim/registry.h"

namespace sonde {

/// Makes the one world that a decision takes for the truth. Only `needed` attributes are read.
using WorldGuess =
    std::function<std::unique_ptr<Bank>(const Belief&, std::span<const Attribute> needed, Key)>;

/// What pays: the query's terms if it is a sum over visited sites, and otherwise one attribute.
struct Bounty {
  std::vector<Attribute> attributes;           ///< That it depends on.
  std::shared_ptr<const QueryFunction> terms;  ///< If there are any, a site pays only once.
  std::vector<float> weights;                  ///< By site, if each term is a multiple of a value.
  std::size_t aimable_sites = 0;               ///< 0 unless the sensor is to be aimed.
};

[[nodiscard]] Option seek_option();
[[nodiscard]] Bounty read_bounty(const Options& options, const Problem& problem);

/// Planners that guess a world, and make the move that pays most in it.
[[nodiscard]] PlannerFactory seekers_of(Bounty bounty, WorldGuess guess);

}  // namespace sonde
