// A plugin that adds the pieces which the variable TRYING names, most of them faulty.

#include <atomic>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "sonde/campaign/plugins.h"
#include "sonde/planners/qdas.h"
#include "sonde/planners/rollout_move.h"

namespace sonde {
namespace {

[[gnu::constructor]] void announce() { std::fputs("the plugin's code ran\n", stderr); }

std::size_t upper_confidence(const SearchFork& fork, RandomStream& /*random*/) {
  const double bonus = fork.exploration * std::sqrt(2 * std::log(fork.visits + 1));
  const auto bound = [&](const auto& move) { return move.mean + bonus / std::sqrt(move.visits); };
  return std::ranges::max_element(fork.moves, {}, bound) - fork.moves.begin();
}

std::size_t mostly_new(std::span<const Move> moves, const RouteDraft& route, RandomStream& random) {
  Arena scratch;
  return &rollout_move(moves, route, true, random, scratch) - moves.data();
}

RouteEstimator estimator_that_is(bool same, bool wrong, Evaluator& built_in) {
  return [=, &built_in](std::span<const Probe> planned) {
    const double rash = wrong ? NAN : 1e6 * static_cast<double>(planned.size());
    return same ? built_in.score(Outlook::now, planned) : rash;
  };
}

/// Those of qdas, or others that are as rash or as wrong as they can be.
QdasSteps steps_named(const Options& options, const Problem& /*problem*/) {
  const std::string& step = options.text("step");
  const bool same = options.text("how") == "same";
  const bool wrong = options.text("how") == "wrong";
  QdasSteps steps;
  if (step == "selection" || step == "all") {
    steps.selection = [=](const SearchFork& fork, RandomStream& random) {
      return same ? upper_confidence(fork, random) : fork.moves.size() - (wrong ? 0 : 1);
    };
  }
  if (step == "rollout" || step == "all") {
    steps.rollout = [=](std::span<const Move> moves, const auto& route, auto& random) {
      const std::size_t riskiest = std::ranges::max_element(moves, {}, &Move::risk) - moves.begin();
      return same ? mostly_new(moves, route, random) : wrong ? moves.size() : riskiest;
    };
  }
  if (step == "estimator" || step == "all") {
    steps.estimator = [=](const Situation&, Evaluator& built_in, Key) {
      return estimator_that_is(same, wrong, built_in);
    };
  }
  return steps;
}

int descend_for_ever(int depth) {
  const volatile int deeper = depth + 1;
  return deeper < 0 ? 0 : descend_for_ever(deeper) + deeper;
}

/// Fails at one decision in a hundred.
QdasSteps crashing_steps(const Options& options, const Problem& /*problem*/) {
  return {.estimator = [how = options.text("how")](const Situation&, Evaluator&, Key key) {
    if (RandomStream(key).below(100) > 0) {
      return RouteEstimator();
    }
    if (how == "segfault") {
      static const int read_only = 0;
      int* volatile target = const_cast<int*>(&read_only);
      *target = 1;
    } else if (how == "abort") {
      std::abort();
    } else if (how == "overflow") {
      descend_for_ever(0);
    } else if (how == "exit") {
      std::exit(0);
    }
    throw std::runtime_error("failed");
  }};
}

struct ReadingCounter final : Gauge {
  explicit ReadingCounter(double extra) : added(extra) {}
  void measure(const Belief& /*belief*/, std::span<const Reading> readings,
               std::span<double> values) override {
    values[0] = static_cast<double>(readings.size()) + added;
  }
  double added;
};

MetricKind counting_metric(const std::string& column, bool fickle) {
  const auto gauge = [fickle](const Bank&, Key) {
    static std::atomic<int> made = 0;
    return std::make_unique<ReadingCounter>(fickle ? ++made : 0);
  };
  return {"counting", "counts readings", [=](const Problem&) { return Gauges{{column}, gauge}; }};
}

struct SecretlyVisited final : QueryFunction {
  const AnswerType& type() const override { return number; }
  bool uses_visited() const override { return false; }
  Answers evaluate(const Bank& bank, std::span<const Site> visited, Arena& arena) const override {
    return only(Reals(arena.filled(bank.size(), static_cast<float>(visited.size()))), arena);
  }
  AnswerType number{.kind = AnswerType::Kind::number};
};

/// Learns nothing from its readings.
struct DeafBelief final : Belief {
  explicit DeafBelief(std::shared_ptr<const Domain> its) : ground(std::move(its)) {}
  const std::shared_ptr<const Domain>& domain() const override { return ground; }
  std::shared_ptr<const Belief> given(std::span<const Reading> /*readings*/) const override {
    return shared_from_this();
  }
  bool certain(Attribute /*attribute*/, Site /*site*/) const override { return false; }
  std::unique_ptr<Bank> draw(std::size_t worlds, Key key) const override {
    auto bank =
        std::make_unique<StoredBank>(worlds, std::vector{ValueType::binary}, ground->sites.size());
    RandomStream random(key);
    for (std::uint32_t site = 0; site < ground->sites.size(); ++site) {
      std::ranges::generate(bank->writable_bits(Attribute{0}, Site{site}), std::ref(random));
    }
    return bank;
  }
  std::shared_ptr<const Domain> ground;
};

void add_faulty(Registry& registry) {
  registry.metrics.add(counting_metric("readings_taken", true));
  registry.planners.add(qdas_variant(
      "astray", "", {.rollout = [](auto moves, auto&, auto&) { return moves.size(); }}));
  registry.planners.add(qdas_variant("choosy", "", {{.name = "needed", .required = true}}, {}));
  registry.functions.add(
      {.name = "secret", .make = [](auto&, auto&) { return std::make_shared<SecretlyVisited>(); }});
  registry.models.add({.name = "deaf", .make = [](auto&, const auto& domain) {
                         if (!domain->attributes.find("blocked")) {
                           throw InputError("it is for roads");
                         }
                         return std::make_shared<DeafBelief>(domain);
                       }});
}

void add_sound(Registry& registry) {
  registry.planners.add(qdas_variant("variant", "", {{"step"}, {"how"}}, steps_named));
  registry.planners.add(qdas_variant("crashing", "", {{"how"}}, crashing_steps));
  registry.metrics.add(counting_metric("readings_taken", false));
  ScenarioKind scenario = registry.scenarios.find("survey");
  scenario.name = "my-survey";
  registry.scenarios.add(scenario);
}

}  // namespace
}  // namespace sonde

SONDE_PLUGIN(registry) {
  const std::string asked = std::getenv("TRYING") != nullptr ? std::getenv("TRYING") : "";
  if (asked == "faults") {
    sonde::add_faulty(registry);
  } else if (asked == "throw") {
    throw std::runtime_error("no licence");
  } else if (asked == "throw a number") {
    throw 7;
  } else if (asked == "planner qdas") {
    registry.planners.add(sonde::qdas_planner());
  } else if (asked.starts_with("function ")) {
    registry.functions.add({.name = asked.substr(9)});
  } else if (asked.starts_with("column ")) {
    registry.metrics.add(sonde::counting_metric(asked.substr(7), false));
  } else {
    sonde::add_sound(registry);
  }
}
