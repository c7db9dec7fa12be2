#pragma once

#include "sonde/sim/registry.h"

namespace sonde {

// The rules of Ma, "Active Search with Complex Actions and Rewards", for any Gaussian belief.

// These heed only the covariance.
[[nodiscard]] PlannerKind sigma_optimal_planner();
[[nodiscard]] PlannerKind v_optimal_planner();
[[nodiscard]] PlannerKind d_optimal_planner();
[[nodiscard]] PlannerKind mutual_information_planner();

// These take the attributes' means for the chances of classes.
[[nodiscard]] PlannerKind uncertainty_planner();
[[nodiscard]] PlannerKind expected_error_planner();

// These seek high values.
[[nodiscard]] PlannerKind ucb_planner();
[[nodiscard]] PlannerKind sopt_planner();

}  // namespace sonde
