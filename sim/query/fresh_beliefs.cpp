#include "sonde/sim/query/fresh_beliefs.h"

#include "sonde/sim/query/plain_value.h"
#include "sonde/sim/world/sampled_belief.h"

namespace sonde {
namespace {

constexpr std::size_t thin_sample_ratio = 4;

}  // namespace

FreshBeliefs::FreshBeliefs(const Belief& belief, const Query& query, Key key, std::size_t thinning)
    : full(belief.shared_from_this()) {
  if (const SampledBelief* sampled = as_sampled(belief)) {
    full = sampled->afresh(thinning, key);
    if (!is_plain_mean(query.objective)) {
      thin = thin_sample(*full);
    }
  }
}

std::shared_ptr<const Belief> thin_sample(const Belief& belief) {
  return as_sampled(belief)->thinned(thin_sample_ratio);
}

double without_sample_bias(double full, double thin) {
  return full + (full - thin) / (thin_sample_ratio - 1);
}

}  // namespace sonde
