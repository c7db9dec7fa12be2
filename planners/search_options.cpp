#include "sonde/planners/search_options.h"

#include <fmt/core.h>

#include "sonde/sim/query/bank_limit.h"

namespace sonde {

std::vector<Option> effort_options(std::int64_t default_rollouts) {
  return {
      {.name = "rollouts",
       .type = OptionType::integer,
       .help = fmt::format(
           "the most simulated missions to try before each move; {} unless `seconds` is given",
           default_rollouts),
       .least = 1},
      {.name = "seconds",
       .type = OptionType::number,
       .help = "the longest to think before each move; results then do not repeat",
       .above = 0},
  };
}

Effort read_effort(const Options& options, std::int64_t default_rollouts) {
  Effort effort;
  if (options.has("seconds")) {
    effort.seconds = options.number("seconds");
  }
  if (options.has("rollouts") || !effort.seconds) {
    effort.rollouts = static_cast<std::uint64_t>(
        options.has("rollouts") ? options.integer("rollouts") : default_rollouts);
  }
  return effort;
}

std::vector<Option> sampling_options() {
  return {
      {.name = "worlds",
       .type = OptionType::integer,
       .help = "how many possible worlds to draw before each move; a table with no more than that "
               "left is summed exactly",
       .fallback = static_cast<std::int64_t>(Sampling{}.worlds),
       .least = 2,
       .most = 1 << 20},
      {.name = "outcomes",
       .type = OptionType::integer,
       .help = "how many outcomes of a route's readings to draw, if there are too many to list",
       .fallback = static_cast<std::int64_t>(Sampling{}.outcomes),
       .least = 2,
       .most = 1 << 16},
      {.name = "estimator",
       .help = "how scores are estimated from drawn worlds; plug-in overrates long routes, and "
               "neighbours, the thesis's for real readings, underrates them",
       .fallback = "held-out",
       .choices = {"held-out", "plug-in", "neighbours"}},
  };
}

Sampling read_sampling(const Options& options, const Belief& prior) {
  const std::string& estimator = options.text("estimator");
  return {.worlds = read_draws(options, "worlds", prior),
          .estimator = estimator == "plug-in"      ? Estimator::plug_in
                       : estimator == "neighbours" ? Estimator::neighbours
                                                   : Estimator::held_out,
          .outcomes = read_draws(options, "outcomes", prior)};
}

std::size_t read_draws(const Options& options, std::string_view name, const Belief& prior) {
  const auto count = static_cast<std::size_t>(options.integer(name));
  if (const std::size_t most = most_worlds(prior); count > most) {
    options.fail(
        name, fmt::format("{} {} of {} values each are over the limit of {} million "
                          "values in memory; this model allows at most {}",
                          count, name, values_a_world(prior), most_bank_values / 1'000'000, most));
  }
  return count;
}

}  // namespace sonde
