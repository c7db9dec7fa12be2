#include "sonde/sim/query/cell_evaluator.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "sonde/core/hash_map.h"
#include "sonde/sim/query/partition.h"

namespace sonde {
namespace {

class CellEvaluator final : public Evaluator {
 public:
  CellEvaluator(Enumeration worlds, const Query& query, std::span<const Reading> readings,
                Estimator estimator)
      : bank_(std::move(worlds.bank)),
        everyone_(std::move(worlds.cell)),
        query_(query),
        estimator_(estimator),
        visited_(sites_read(readings)),
        steps_{{.mass = everyone_.mass()}} {}

  double score(Outlook outlook, std::span<const Probe> planned) override {
    std::uint64_t key = step(outlook).hash;
    for (const Probe& probe : planned) {
      key += hash(probe);
    }
    if (const double* known = scores_.find(key)) {
      return *known;
    }
    const double score = outlook == Outlook::now
                             ? evaluate(everyone_, everyone_, outlook, planned)
                             : evaluate(everyone_, cell(outlook), outlook, planned);
    if (scores_.size() < most_scores_kept) {
      scores_[key] = score;
    }
    return score;
  }

  double score_on(Window window, std::span<const Probe> planned) override {
    std::vector<Word> chosen(words_for(bank_->size()));
    for (std::size_t i = 0; i < std::min(window.count, bank_->size()); ++i) {
      set_bit(chosen, (window.first + i) % bank_->size());
    }
    Cell some = everyone_;
    some.keep(chosen);
    return evaluate(some, some, Outlook::now, planned);
  }

  std::span<const Branch> branches(Outlook outlook, const Probe& probe, Arena& arena) override {
    const std::span<Branch> branches = arena.take<Branch>(2);
    for (Outlook at = outlook; at != Outlook::now; at = step(at).before) {
      if (step(at).probe == probe) {
        branches[0] = {.outlook = outlook, .chance = 1, .shown = step(at).shown};
        return branches.first(1);
      }
    }
    std::size_t count = 0;
    for (const double shown : {0.0, 1.0}) {
      const Outlook next = after(outlook, probe, shown);
      if (const double mass = step(next).mass; mass > 0) {
        branches[count++] = {.outlook = next, .chance = mass / step(outlook).mass, .shown = shown};
      }
    }
    return branches.first(count);
  }

  [[nodiscard]] double ceiling() const override {
    return query_.objective.kind == Objective::Kind::information
               ? std::numeric_limits<double>::infinity()
               : 1;
  }

 private:
  static constexpr std::size_t most_scores_kept = std::size_t{1} << 21;

  /// An outlook is an earlier one and one more reading.
  struct Step {
    Outlook before{};
    Probe probe;
    double shown = 0;
    double mass = 0;
    std::uint64_t hash = 0;
  };

  [[nodiscard]] const Step& step(Outlook outlook) const {
    return steps_[static_cast<std::size_t>(outlook)];
  }

  Outlook after(Outlook outlook, const Probe& probe, double shown) {
    const std::uint64_t key = step(outlook).hash + hash(probe, shown);
    Outlook& next = outlooks_[key];
    if (next == Outlook::now) {
      Cell left = cell(outlook);
      left.observe(*bank_, probe, shown);
      next = static_cast<Outlook>(steps_.size());
      steps_.push_back({outlook, probe, shown, left.mass(), key});
    }
    return next;
  }

  [[nodiscard]] Cell cell(Outlook outlook) const {
    Cell cell = everyone_;
    for (Outlook at = outlook; at != Outlook::now; at = step(at).before) {
      cell.observe(*bank_, step(at).probe, step(at).shown);
    }
    return cell;
  }

  /// The score in `cell`, which is what `outlook` leaves of `before`.
  double evaluate(const Cell& before, const Cell& cell, Outlook outlook,
                  std::span<const Probe> planned) {
    const Arena::Scope scope(scratch_);
    const bool whole = &before == &everyone_;
    const double mass = whole ? step(outlook).mass : cell.mass();
    if (query_.of && query_.objective.kind == Objective::Kind::value) {
      return cell.mass(std::get<Bits>(answers(outlook, planned))) / mass;
    }

    Partition partition(cell, scratch_);
    for (const Probe& probe : planned) {
      partition.split(bank_->bits(probe.attribute, probe.site));
    }
    if (!query_.of) {
      return surprise(partition.masses(), whole ? step(Outlook::now).mass : mass) / mass;
    }
    if (!query_.of->uses_visited() && !fixed_answers_) {
      fixed_answers_ = coded(answers(outlook, planned), lasting_);
      fixed_grader_ = grader(*fixed_answers_, everyone_);
    }
    const CodedAnswers now =
        fixed_answers_ ? *fixed_answers_ : coded(answers(outlook, planned), scratch_);
    return (whole && fixed_grader_ ? total_grade(partition, now, *fixed_grader_)
                                   : total_grade(partition, now, grader(now, before))) /
           mass;
  }

  Column answers(Outlook outlook, std::span<const Probe> planned) {
    sites_ = visited_;
    for (Outlook at = outlook; at != Outlook::now; at = step(at).before) {
      add_site(sites_, step(at).probe.site);
    }
    for (const Probe& probe : planned) {
      add_site(sites_, probe.site);
    }
    return query_.of->evaluate(*bank_, sites_, scratch_);
  }

  CodedAnswers coded(const Column& column, Arena& arena) const {
    return {column, query_.of->type(), bank_->size(), arena};
  }

  [[nodiscard]] Grader grader(const CodedAnswers& answers, const Cell& before) const {
    return {query_.objective, estimator_, answers.weights(before)};
  }

  static double total_grade(const Partition& partition, const CodedAnswers& answers,
                            const Grader& grader) {
    double total = 0;
    partition.for_each_group(answers, [&](std::size_t, std::span<const Share> shares) {
      double mass = 0;
      for (const Share& share : shares) {
        mass += share.weight;
      }
      total += mass * grader.grade(shares, mass);
    });
    return total;
  }

  /// When the answer is the whole world, readings tell as much as they surprise.
  [[nodiscard]] double surprise(std::span<const double> masses, double total) const {
    const auto log = [&](double mass) {
      return estimator_ == Estimator::held_out ? grassberger_log(static_cast<std::size_t>(mass))
                                               : std::log(mass);
    };
    const double log_total = log(total);
    double sum = 0;
    for (const double mass : masses) {
      sum += mass * (log_total - log(mass));
    }
    return sum;
  }

  std::shared_ptr<const Bank> bank_;
  Cell everyone_;
  const Query& query_;
  Estimator estimator_;
  std::vector<Site> visited_;

  std::vector<Step> steps_;
  HashMap<Outlook> outlooks_;
  HashMap<double> scores_;
  std::optional<CodedAnswers> fixed_answers_;  ///< If no route changes them.
  std::optional<Grader> fixed_grader_;
  Arena lasting_;
  Arena scratch_;
  std::vector<Site> sites_;
};

}  // namespace

std::unique_ptr<Evaluator> make_cell_evaluator(Enumeration worlds, const Query& query,
                                               std::span<const Reading> readings,
                                               Estimator estimator) {
  return std::make_unique<CellEvaluator>(std::move(worlds), query, readings, estimator);
}

}  // namespace sonde
