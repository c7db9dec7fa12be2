#pragma once

#include <memory>
#include <vector>

#include "sonde/models/acygp/belief/rbf_kernel.h"
#include "sonde/sim/registry.h"

namespace sonde {

/// The latent Gaussian process behind one attribute.
struct Process {
  double mean = 0;
  RbfKernel kernel;
};

/// A prior in which a real attribute is its process f, and a binary one is 1 with chance
/// sigmoid(f). `processes` are in the order of the domain's attributes, and independent.
/// Throws std::length_error if a field is too rough for so many sites.
[[nodiscard]] std::shared_ptr<const Belief> acygp_belief(std::span<const Process> processes,
                                                         std::shared_ptr<const Domain> domain);

[[nodiscard]] ModelKind acygp_model();

}  // namespace sonde
