#include "sonde/sim/query/regression/regression_forecaster.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "sonde/sim/estimators/moments.h"
#include "sonde/sim/query/cell_forecaster.h"
#include "sonde/sim/query/outcome_limit.h"
#include "sonde/sim/query/plain_value.h"
#include "sonde/sim/query/regression/answer_regression.h"
#include "sonde/sim/query/regression/revealed_information.h"
#include "sonde/sim/query/regression/telling_flags.h"

namespace sonde {
namespace {

/// It stands on a cell forecaster, which holds the worlds and sees to what needs no regression.
class RegressionForecaster final : public Forecaster, public HeldWorlds {
 public:
  /// Which answers are left to the cell forecaster while the outcomes are few.
  enum class Splits { counted, any };

  RegressionForecaster(Footing footing, Splits splits)
      : footing_(std::move(footing)),
        splits_(splits),
        query_(footing_.query),
        domain_(*footing_.belief->domain()),
        cells_(make_cell_forecaster(footing_)),
        worlds_(*cells_->held()),
        regressors_(worlds_.bank(), domain_, footing_.key.child(1)),
        revealed_(worlds_.bank(), domain_, regressors_) {}

  std::span<Outcome> outcomes(std::span<const Reading> seen, std::span<const Probe> planned,
                              Arena& arena) override {
    if (reveals_only() || (plain_value() && planned.empty())) {
      return arena.filled(1, Outcome{.chance = 1, .score = mean(seen, planned, arena)});
    }
    if (by_cells(seen, planned, arena)) {
      if (const std::span<Outcome> found = cells_->outcomes(seen, planned, arena); !found.empty()) {
        return found;
      }
    }
    // Both err low, in different cases.
    const std::span<Outcome> regressed =
        regress(answers(footing_.visited_after(seen, planned, arena), arena), seen, planned, arena);
    const std::span<Outcome> split = split_by_flags(seen, planned, arena);
    return !split.empty() && mean_outcome(split) > mean_outcome(regressed) ? split : regressed;
  }

  double mean(std::span<const Reading> seen, std::span<const Probe> planned,
              Arena& arena) override {
    if (reveals_only()) {
      std::vector<Probe> probes = in_fixed_order(seen, planned);
      std::erase_if(probes, [&](const Probe& probe) { return !query_.reveals(probe); });
      return revealed_.of(probes);
    }
    if (!plain_value()) {
      return Forecaster::mean(seen, planned, arena);
    }
    // Planned readings do not change a value, on average.
    const Answers found = answers(footing_.visited_after(seen, planned, arena), arena);
    if (by_cells(seen, {}, arena)) {
      Cell cell(bank().size());
      for (const Reading& reading : seen) {
        cell.observe(bank(), reading.probe, *reading.value);
      }
      if (!cell.empty()) {
        return mean_of(found.front(), cell);
      }
    }
    const Reals* numbers = std::get_if<Reals>(&found.front());
    return numbers != nullptr ? expected(numbers->first(bank().size()), seen, arena)
                              : mean_outcome(regress(found, seen, {}, arena));
  }

  std::span<const Showing> showings(std::span<const Reading> seen, const Probe& probe,
                                    Arena& arena) override {
    return OutcomeLimit(bank().size()).admits(seen, {&probe, 1}, domain_)
               ? cells_->showings(seen, probe, arena)
               : regressors_.showings(seen, probe, arena);
  }

  // A mean needs few worlds, so for a value it pays to split them by binary readings.
  HeldWorlds* held() override { return plain_value() ? this : nullptr; }

  [[nodiscard]] const Bank& bank() const override { return worlds_.bank(); }
  [[nodiscard]] const Portion& everyone() const override { return worlds_.everyone(); }
  [[nodiscard]] bool sampled() const override { return true; }
  Answers answers(std::span<const Site> visited, Arena& arena) override {
    return worlds_.answers(visited, arena);
  }

  std::span<Outcome> outcomes_given(const Given& given, std::span<const Probe> planned,
                                    Arena& arena) override {
    const bool all_binary = std::ranges::all_of(planned, [&](const Probe& probe) {
      return domain_.type(probe.attribute) == ValueType::binary;
    });
    return all_binary ? worlds_.outcomes_given(given, planned, arena)
                      : outcomes(given.seen, planned, arena);
  }

  double mean_given(const Given& given, std::span<const Probe> planned, Arena& arena) override {
    return worlds_.mean_given(given, planned, arena);
  }

 private:
  [[nodiscard]] bool reveals_only() const { return !query_.of || query_.spread == Spread::wide; }

  [[nodiscard]] bool plain_value() const { return is_plain_value(query_.objective); }

  [[nodiscard]] bool by_cells(std::span<const Reading> seen, std::span<const Probe> planned,
                              Arena& arena) {
    const bool few = (plain_value() || query_.spread == Spread::few || splits_ == Splits::any) &&
                     OutcomeLimit(bank().size()).admits(seen, planned, domain_);
    if (!few || query_.objective.kind != Objective::Kind::information) {
      return few;
    }
    if (!limit_) {
      limit_.emplace(query_, AnswerSample{answers(footing_.visited, arena), bank().size()}, arena);
    }
    return limit_->admits(seen, planned, domain_);
  }

  std::span<Outcome> regress(Answers found, std::span<const Reading> seen,
                             std::span<const Probe> planned, Arena& arena) {
    if (query_.of->uses_visited()) {
      return AnswerRegression(query_, found, regressors_, arena).outcomes(seen, planned, arena);
    }
    if (!fixed_) {
      fixed_.emplace(query_, found, regressors_, lasting_);
    }
    return fixed_->outcomes(seen, planned, arena);
  }

  /// Empty if there are none, or if leaving readings out would change the answer. Also for a
  /// parameter, whose worlds would be borne out by others from the same particle.
  std::span<Outcome> split_by_flags(std::span<const Reading> seen, std::span<const Probe> planned,
                                    Arena& arena) {
    if (plain_value() || query_.of->uses_visited() || !query_.of->parameters().empty()) {
      return {};
    }
    if (!flags_) {
      flags_.emplace(query_, answers({}, arena), domain_, regressors_, lasting_);
    }
    const TellingFlags::Picked picked = flags_->among(seen, planned);
    return picked.seen.empty() && picked.planned.empty()
               ? std::span<Outcome>()
               : cells_->outcomes(picked.seen, picked.planned, arena);
  }

  /// It is linear in the regressors, so looking at a reading cannot raise it on average.
  double expected(Reals numbers, std::span<const Reading> seen, Arena& arena) {
    const SampleMoments before = moments_of(numbers);
    if (before.spread == 0) {
      return before.mean;
    }
    const std::span<float> target = arena.take<float>(numbers.size());
    std::ranges::transform(numbers, target.begin(), [by = 1 / before.spread, &before](float x) {
      return static_cast<float>((x - before.mean) * by);
    });
    return before.mean + before.spread * regressors_.design(seen, {}, target).explain(target).mean;
  }

  Footing footing_;
  Splits splits_;
  const Query& query_;
  const Domain& domain_;
  std::unique_ptr<Forecaster> cells_;
  HeldWorlds& worlds_;
  Regressors regressors_;
  RevealedInformation revealed_;

  Arena lasting_;
  std::optional<AnswerRegression> fixed_;  ///< If no route changes the answer.
  std::optional<TellingFlags> flags_;
  std::optional<OutcomeLimit> limit_;
};

}  // namespace

bool needs_regression(const Belief& belief) {
  const Domain& domain = *belief.domain();
  const auto links_values = [](const ParameterTraits& parameter) {
    return !parameter.certain || (parameter.name == "edge" && *parameter.certain != 0);
  };
  return belief.enumeration() == nullptr && belief.gaussian() == nullptr &&
         (std::ranges::count(domain.traits, ValueType::real, &AttributeTraits::type) > 0 ||
          std::ranges::any_of(domain.parameters, links_values));
}

std::unique_ptr<Forecaster> make_regression_forecaster(Footing footing) {
  return std::make_unique<RegressionForecaster>(std::move(footing),
                                                RegressionForecaster::Splits::counted);
}

bool outgrows_cells(const Belief& belief, const Query& query) {
  return belief.enumeration() == nullptr && query.of && query.spread != Spread::wide &&
         !is_plain_value(query.objective);
}

std::unique_ptr<Forecaster> make_flag_forecaster(Footing footing) {
  const Sampling& sampling = footing.sampling;
  if (footing.query.objective.kind != Objective::Kind::information ||
      !outgrows_cells(*footing.belief, footing.query) || sampling.always_draw ||
      sampling.estimator != Estimator::held_out) {
    return make_cell_forecaster(std::move(footing));
  }
  return std::make_unique<RegressionForecaster>(std::move(footing),
                                                RegressionForecaster::Splits::any);
}

}  // namespace sonde
