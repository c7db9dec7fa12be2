#pragma once

#include <memory>

#include "sonde/sim/query/sample_grader.h"

namespace sonde {

/// Grades continuous answers of up to three parts for `information` or `probability`.
///
/// An atom has a chance but no density. One that `before` has too counts as its chance spread over
/// a normal law as wide as `before`. One that the readings made counts as its chance spread over a
/// law `finest_spread` times as wide, and no density is taken to be narrower than that. So scores
/// are finite, information does not depend on units, and densities vary inversely with them.
/// With `top`, atoms are in the likeliest set at no cost in length.
[[nodiscard]] std::unique_ptr<SampleGrader> make_density_grader(const Objective& objective,
                                                                const AnswerSample& before,
                                                                Arena& arena);

}  // namespace sonde
