#pragma once

// The textbook AcyGP, with one matrix over every cell, as a reference.

#include <Eigen/Core>
#include <cstddef>

#include "sonde/core/random.h"
#include "sonde/models/acygp/fit.h"
#include "support/gaps.h"

namespace sonde::testing {

/// Inputs x and y, and normal attributes a, b, c, ... with everything left to learn.
[[nodiscard]] ModelSpec open_spec(std::size_t attributes);

/// An RBF law with mean 0 and sd 1.
[[nodiscard]] AttributeLaw plain_law(
    double length, double scatter, const std::vector<std::pair<std::size_t, double>>& parents = {});

/// A complete table at random places in the unit square. Parents must come before their children.
[[nodiscard]] Observations draw_table(const Laws& laws, Eigen::Index rows, RandomStream& random);

struct DenseConditional {
  Prediction cells;
  double likelihood = 0;  ///< Without 2π.
};

[[nodiscard]] DenseConditional condition_densely(const Laws& laws, const Observations& table);

}  // namespace sonde::testing
