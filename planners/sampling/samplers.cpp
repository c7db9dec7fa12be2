#include "sonde/planners/sampling/samplers.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "sonde/planners/sampling/conjugate_draw.h"
#include "sonde/planners/sampling/seeker.h"

namespace sonde {
namespace {

/// The posterior mean, plus a conjugate draw of so many steps if there are any.
WorldGuess about_the_mean(std::size_t steps) {
  return [steps](const Belief& belief, std::span<const Attribute> needed, Key key) {
    const Domain& domain = *belief.domain();
    auto world = std::make_unique<StoredBank>(
        1, std::vector(domain.attributes.size(), ValueType::real), domain.sites.size());
    for (const Attribute attribute : needed) {
      const std::span<const double> means = belief.gaussian()->means(attribute);
      const std::vector<double> offsets =
          steps == 0 ? std::vector<double>(means.size())
                     : conjugate_draw(belief, attribute, steps, key.child(index(attribute)));
      for (std::uint32_t site = 0; site < means.size(); ++site) {
        world->writable_reals(attribute, Site{site}).front() =
            static_cast<float>(means[site] + offsets[site]);
      }
    }
    return world;
  };
}

Bounty read_normal_bounty(const Options& options, const Problem& problem, std::string_view kind) {
  Bounty bounty = read_bounty(options, problem);
  const Belief& prior = *problem.prior;
  if (prior.gaussian() == nullptr || std::ranges::any_of(bounty.attributes, [&](Attribute each) {
        return prior.domain()->type(each) != ValueType::real;
      })) {
    options.fail("seek", fmt::format("'{}' needs a model in which what it seeks is normal; "
                                     "'thompson' works with any",
                                     kind));
  }
  return bounty;
}

PlannerSetup set_up_conjugate(const Options& options, const Problem& problem) {
  Bounty bounty = read_normal_bounty(options, problem, "conjugate");
  if (std::ranges::any_of(bounty.attributes, [&](Attribute each) {
        return problem.prior->gaussian()->precision(each) == nullptr;
      })) {
    options.fail("steps",
                 "'conjugate' needs a model with an inverse covariance: graph-field, linear, or a "
                 "grid-field whose points are not much closer than its length; 'thompson' works "
                 "with any");
  }
  PlannerSetup setup(seekers_of(
      std::move(bounty), about_the_mean(static_cast<std::size_t>(options.integer("steps")))));
  setup.warning =
      "its draws have the wrong covariance, and explore too little; it is only a baseline for "
      "'thompson', whose draws are exact";
  return setup;
}

}  // namespace

PlannerKind thompson_planner() {
  return {.name = "thompson",
          .help = "the move that pays most in one world drawn from the belief",
          .options = {seek_option()},
          .make = [](const Options& options, const Problem& problem) {
            return seekers_of(read_bounty(options, problem),
                              [](const Belief& belief, std::span<const Attribute> /*needed*/,
                                 Key key) { return belief.draw(1, key); });
          }};
}

PlannerKind conjugate_planner() {
  return {.name = "conjugate",
          .help = "a baseline: thompson with a conjugate-gradient draw, whose covariance is wrong",
          .options = {seek_option(),
                      {.name = "steps",
                       .type = OptionType::integer,
                       .help = "the most conjugate-gradient steps in a draw",
                       .fallback = 10,
                       .least = 1,
                       .most = 100'000}},
          .make = set_up_conjugate};
}

PlannerKind exploit_planner() {
  return {.name = "exploit",
          .help = "a baseline: the move that pays most at the posterior mean",
          .options = {seek_option()},
          .make = [](const Options& options, const Problem& problem) {
            return seekers_of(read_normal_bounty(options, problem, "exploit"), about_the_mean(0));
          }};
}

}  // namespace sonde
