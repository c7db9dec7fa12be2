#include "sonde/sim/query/cell_forecaster.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "sonde/core/hash_map.h"
#include "sonde/sim/query/cell_outcomes.h"
#include "sonde/sim/query/coarsen.h"
#include "sonde/sim/query/plain_value.h"
#include "sonde/sim/world/selection.h"
#include "sonde/sim/world/sensor.h"
#include "sonde/sim/world/world_picker.h"

namespace sonde {
namespace {

/// All the worlds that the belief lists, on a bank that holds no others; or a sample.
Enumeration worlds_of(const Footing& footing, bool exact) {
  const std::size_t count = footing.sampling.worlds;
  if (!exact) {
    return {footing.belief->draw(count, footing.key.child(0)), Cell(count)};
  }
  const Enumeration& all = *footing.belief->enumeration();
  std::vector<std::uint32_t> worlds;
  std::vector<double> weights;
  all.cell.for_each([&](std::size_t world, double weight) {
    worlds.push_back(static_cast<std::uint32_t>(world));
    weights.push_back(weight);
  });
  return {select_worlds(all.bank, std::move(worlds)), Cell(std::move(weights))};
}

class CellForecaster final : public Forecaster, public HeldWorlds {
 public:
  explicit CellForecaster(Footing footing)
      : CellForecaster(footing, footing.belief->enumeration()) {}

  std::span<Outcome> outcomes(std::span<const Reading> seen, std::span<const Probe> planned,
                              Arena& arena) override {
    return outcomes_given({seen}, planned, arena);
  }

  std::span<Outcome> outcomes_given(const Given& given, std::span<const Probe> planned,
                                    Arena& arena) override {
    return outcomes_from(worlds_.cell, given, planned, arena);
  }

  std::span<Outcome> outcomes_on(Window window, std::span<const Probe> planned,
                                 Arena& arena) override {
    const std::span<Word> chosen = arena.filled(words_for(bank_.size()), Word{0});
    for (std::size_t i = 0; i < std::min(window.count, bank_.size()); ++i) {
      set_bit(chosen, (window.first + i) % bank_.size());
    }
    Cell some = worlds_.cell;
    some.keep(chosen);
    return outcomes_from(some, {}, planned, arena);
  }

  double mean(std::span<const Reading> seen, std::span<const Probe> planned,
              Arena& arena) override {
    return mean_given({seen}, planned, arena);
  }

  double mean_given(const Given& given, std::span<const Probe> planned, Arena& arena) override {
    const auto& [seen, left] = given;
    if (is_plain_value(query_.objective)) {
      const Column column = evaluate(seen, planned, arena).front();
      if (!left) {
        return seen.empty() ? mean_of(column, worlds_.cell)
                            : mean_of(column, after(worlds_.cell, given));
      }
      const Bits* yes = std::get_if<Bits>(&column);
      if (yes == nullptr) {
        return left.mean(std::get<Reals>(column));
      }
      // Searches stop at a chance of 1, which a sum of float weights can miss by rounding.
      const double chance = left.mass_in(*yes) / left.mass;
      return chance > 1 - 1e-5 ? 1 : chance;
    }
    if (left && planned.empty() && !fixed_flags_.empty()) {
      return quick_grade(left, arena);
    }
    if (reveals_only_ && seen.empty()) {
      if (const std::optional<double> told =
              outcomes_.information(worlds_.cell, revealed(planned, arena), held_out_, arena)) {
        return *told;
      }
    }
    return mean_outcome(outcomes_given(given, planned, arena));
  }

  [[nodiscard]] bool lists_outcomes(std::span<const Probe> planned) const override {
    return exact_ && outcomes_.always_lists(planned);
  }

  [[nodiscard]] bool sums_exactly(std::span<const Probe> planned) const override {
    const Objective& objective = query_.objective;
    return is_plain_value(objective) ? exact_ : lists_outcomes(planned);
  }

  HeldWorlds* held() override {
    return !exact_ || footing_.sampling.quick_branches ? this : nullptr;
  }
  [[nodiscard]] const Portion& everyone() const override { return everyone_; }
  [[nodiscard]] bool sampled() const override { return !exact_; }
  [[nodiscard]] const Bank& bank() const override { return bank_; }

  Answers answers(std::span<const Site> visited, Arena& arena) override {
    if (query_.of->uses_visited()) {
      return query_.of->evaluate(bank_, visited, arena);
    }
    if (!fixed_answers_) {
      fixed_answers_ = query_.of->evaluate(bank_, {}, lasting_);
    }
    return *fixed_answers_;
  }

  std::span<const Showing> showings(std::span<const Reading> seen, const Probe& probe,
                                    Arena& arena) override {
    const Cell cell = after(worlds_.cell, {seen});
    const Column column = column_of(bank_, probe);
    std::vector<Showing> showings;
    if (std::holds_alternative<Bits>(column)) {
      const double one = std::lerp(probe.noise.flip, 1 - probe.noise.flip, mean_of(column, cell));
      showings = {{.chance = 1 - one, .shown = 0}, {.chance = one, .shown = 1}};
    } else if (!probe.noise.exact()) {
      constexpr std::size_t count = 4;
      RandomStream random(noise_key(footing_.key, probe, seen.size()));
      for (const std::uint32_t world : WorldPicker(cell).pick(count, footing_.key)) {
        showings.push_back(
            {1.0 / count, with_noise(bank_.value(probe, world), probe.noise, random)});
      }
    } else {
      const CodedAnswers values({&column, 1}, bank_.size(), arena);
      const double mass = cell.mass();
      for (const auto& [code, weight] : shares_of(values.weights(cell))) {
        showings.push_back({weight / mass, values.number(code)});
      }
    }
    std::erase_if(showings, [](const Showing& showing) { return showing.chance <= 0; });
    return arena.copy<Showing>(showings);
  }

 private:
  /// Answers, ready to be scored.
  struct Graded {
    CodedAnswers answers;
    Objective objective;
    double scale = 1;
  };

  CellForecaster(Footing& footing, const Enumeration* all)
      : footing_(std::move(footing)),
        query_(footing_.query),
        exact_(all != nullptr && !footing_.sampling.always_draw &&
               all->cell.count() <= footing_.sampling.worlds),
        // The answers of a table are as distinct as its rows, however many there are.
        binned_(all == nullptr && query_.spread == Spread::continuous),
        reveals_only_(!query_.of || (all == nullptr && query_.spread == Spread::wide)),
        held_out_(!exact_ && footing_.sampling.estimator == Estimator::held_out &&
                  (all == nullptr || query_.spread == Spread::few)),
        worlds_(worlds_of(footing_, exact_)),
        bank_(*worlds_.bank),
        outcomes_(bank_, footing_.sampling.outcomes, footing_.key),
        everyone_(Portion::of(worlds_.cell, lasting_)) {}

  [[nodiscard]] Cell after(Cell cell, const Given& given) const {
    if (given.worlds) {
      return given.worlds.cell(bank_.size());
    }
    for (const Reading& reading : given.seen) {
      cell.observe(bank_, reading.probe, *reading.value);
    }
    return cell;
  }

  /// With few answers, it is quicker to weigh the worlds that have each than to visit every world.
  void flag_answers(const CodedAnswers& answers, Arena& arena) {
    constexpr std::size_t most_answers = 24;
    const std::span<const Share> shares = answers.shares(worlds_.cell, arena);
    for (const Share& share : shares.first(shares.size() <= most_answers ? shares.size() : 0)) {
      fixed_flags_.emplace_back(
          share.code, answers.flags(lasting_, [&](auto code) { return code == share.code; }));
    }
  }

  double quick_grade(const Portion& left, Arena& arena) const {
    const std::span<Share> shares = arena.take<Share>(fixed_flags_.size());
    std::size_t count = 0;
    for (const auto& [code, flags] : fixed_flags_) {
      shares[count] = {code, left.mass_in(flags)};
      count += shares[count].weight > 0 ? 1 : 0;
    }
    Posterior posterior{.shares = shares.first(count), .mass = mass_of(shares.first(count))};
    if (!left.weights.empty()) {
      posterior.squares = held_out_ ? left.squares() : 0;
    }
    return fixed_->scale * fixed_grader_->grade(posterior);
  }

  /// A search that branches asks about the same sites for every outcome, so answers are kept.
  Answers evaluate(std::span<const Reading> seen, std::span<const Probe> planned, Arena& arena) {
    constexpr std::size_t most_bytes_kept = std::size_t{32} << 20;
    if (!query_.of->uses_visited()) {
      return answers({}, arena);
    }
    const std::span<const Site> visited = footing_.visited_after(seen, planned, arena);
    if (seen.empty() || query_.objective.kind != Objective::Kind::value) {
      return answers(visited, arena);
    }
    std::uint64_t key = 0;
    for (const Site site : visited) {
      key += scramble(index(site));
    }
    if (const Column* known = kept_.find(key)) {
      return only(*known, arena);
    }
    const Answers found = answers(visited, arena);
    if (bytes_kept_ < most_bytes_kept) {
      std::visit(
          [&](auto column) {
            kept_[key] = decltype(column)(lasting_.copy(column));
            bytes_kept_ += column.size_bytes() + 4 * sizeof(Column);
          },
          found.front());
    }
    return found;
  }

  std::span<const Probe> revealed(std::span<const Probe> probes, Arena& arena) const {
    const std::span<Probe> kept = arena.take<Probe>(probes.size());
    const auto reveals = [&](const Probe& probe) { return query_.reveals(probe); };
    return {kept.begin(), std::ranges::copy_if(probes, kept.begin(), reveals).out};
  }

  Graded code(std::span<const Reading> seen, std::span<const Probe> planned, Arena& arena) {
    Coarse coarse{.objective = query_.objective};
    if (reveals_only_) {
      // Readings tell as much about the whole as about the true values that they read.
      std::vector<Probe> probes(planned.begin(), planned.end());
      std::ranges::transform(seen, std::back_inserter(probes), &Reading::probe);
      std::vector<Column> columns;
      for (const Probe& probe : revealed(probes, arena)) {
        columns.push_back(column_of(bank_, probe));
      }
      coarse.answers = arena.copy<Column>(columns);
    } else if (binned_) {
      coarse = coarsen(evaluate(seen, planned, arena), bank_.size(), query_.objective, arena);
    } else {
      coarse.answers = evaluate(seen, planned, arena);
    }
    return {CodedAnswers(coarse.answers, bank_.size(), arena), coarse.objective, coarse.scale};
  }

  std::span<Outcome> outcomes_from(const Cell& before, const Given& given,
                                   std::span<const Probe> planned, Arena& arena) {
    const std::span<const Reading> seen = given.seen;
    const Cell cell = after(before, given);
    if (cell.empty()) {
      return {};
    }
    const bool fixed = !reveals_only_ && !query_.of->uses_visited();
    if (fixed && !fixed_) {
      fixed_ = code({}, {}, lasting_);
      fixed_grader_.emplace(fixed_->objective, fixed_->answers, worlds_.cell, held_out_);
    }
    if (fixed && given.worlds && !std::exchange(flagged_, true)) {
      flag_answers(fixed_->answers, arena);
    }
    const Graded graded = fixed ? *fixed_ : code(seen, planned, arena);
    std::optional<Grader> own_grader;
    const Grader& grader = fixed && &before == &worlds_.cell
                               ? *fixed_grader_
                               : own_grader.emplace(graded.objective, graded.answers, before,
                                                    held_out_ && !reveals_only_);

    found_.clear();
    const bool weighted =
        !given.worlds.weights.empty() ||
        !std::ranges::all_of(seen, [](const Reading& one) { return one.probe.noise.exact(); });
    outcomes_.visit(cell, weighted, planned, graded.answers, arena,
                    [&](double chance, const Posterior& posterior) {
                      found_.push_back({chance, graded.scale * grader.grade(posterior)});
                    });
    return arena.copy<Outcome>(found_);
  }

  Footing footing_;
  const Query& query_;
  bool exact_;
  bool binned_;
  bool reveals_only_;  ///< Whether the answer is taken to be the values that the probes reveal.
  bool held_out_;
  Enumeration worlds_;
  const Bank& bank_;
  CellOutcomes outcomes_;

  // What no route changes is worked out once.
  Arena lasting_;
  std::optional<Answers> fixed_answers_;
  std::optional<Graded> fixed_;
  std::optional<Grader> fixed_grader_;
  std::vector<std::pair<std::uint32_t, Bits>> fixed_flags_;  ///< The worlds that have each code.
  bool flagged_ = false;
  Portion everyone_;

  HashMap<Column> kept_;  ///< Answers by the sites visited.
  std::size_t bytes_kept_ = 0;
  std::vector<Outcome> found_;
};

}  // namespace

std::unique_ptr<Forecaster> make_cell_forecaster(Footing footing) {
  return std::make_unique<CellForecaster>(std::move(footing));
}

}  // namespace sonde
