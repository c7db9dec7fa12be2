#include "sonde/models/acygp/structure/fitted_families.h"

#include <cmath>
#include <stdexcept>

#include "sonde/core/error.h"

namespace sonde {

double FittedFamilies::likelihood(std::size_t child, AttributeSet parents) {
  auto& known = likelihoods_[child];
  if (const auto found = known.find(parents); found != known.end()) {
    return found->second;
  }
  throw_if_interrupted();
  const double likelihood = scorer_.likelihood(child, parents);
  if (!std::isfinite(likelihood)) {
    throw std::runtime_error("a fit gave a likelihood that is not finite");
  }
  ++count_;
  return known[parents] = likelihood;
}

void FittedFamilies::throw_if_interrupted() const {
  if (interrupt_ != nullptr && *interrupt_) {
    throw Interrupted();
  }
}

}  // namespace sonde
