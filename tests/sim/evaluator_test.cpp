#include "sonde/sim/query/evaluator.h"

#include <gmock/gmock.h>

#include <cmath>
#include <map>
#include <numeric>

#include "sonde/analysis/estimate.h"
#include "sonde/models/table/table_model.h"
#include "sonde/sim/query/entropy.h"
#include "support/domains.h"

namespace sonde {
namespace {

using testing::probe_at;
using testing::seep;
using enum Objective::Kind;

/// How many of the first `sites` have a seep, as a label.
class SeepCount final : public QueryFunction {
 public:
  explicit SeepCount(std::uint32_t sites) : sites_(sites) { type_.labels.resize(sites + 1); }

  [[nodiscard]] const AnswerType& type() const override { return type_; }
  [[nodiscard]] bool uses_visited() const override { return false; }
  [[nodiscard]] Answers evaluate(const Bank& bank, std::span<const Site> /*visited*/,
                                 Arena& arena) const override {
    const std::span<std::int32_t> counts = arena.filled(bank.size(), 0);
    for (std::uint32_t site = 0; site < sites_; ++site) {
      for (std::size_t world = 0; world < bank.size(); ++world) {
        counts[world] += bit(bank.bits(seep, Site{site}), world) ? 1 : 0;
      }
    }
    return only(Labels(counts), arena);
  }

 private:
  AnswerType type_{.kind = AnswerType::Kind::label};
  std::uint32_t sites_;
};

std::shared_ptr<const Belief> coin_flips(std::size_t worlds, std::size_t sites, double chance,
                                         bool weighted, RandomStream& random) {
  WeightedWorlds table{StoredBank(worlds, {ValueType::binary}, sites), std::vector<double>(worlds)};
  std::ranges::generate(table.weights, [&] { return weighted ? 0.01 + random.uniform() : 1; });
  for (std::uint32_t site = 0; site < sites; ++site) {
    pack_bits(worlds, table.bank.writable_bits(seep, Site{site}),
              [&](std::size_t /*world*/) { return random.uniform() < chance; });
  }
  return table_belief(std::move(table), testing::line_of_sites(sites));
}

double brute_force(const Enumeration& all, const Query& query, std::span<const Probe> probes) {
  Arena arena;
  const auto answers = std::get<Labels>(query.of->evaluate(*all.bank, {}, arena).front());
  std::map<std::vector<bool>, std::map<int, double>> joint;
  std::map<int, double> prior;
  const double total = all.cell.mass();
  all.cell.for_each([&](std::size_t world, double weight) {
    std::vector<bool> shown;
    for (const Probe& probe : probes) {
      shown.push_back(bit(all.bank->bits(seep, probe.site), world));
    }
    joint[shown][answers[world]] += weight / total;
    prior[answers[world]] += weight / total;
  });
  double score = 0;
  for (const auto& [shown, chances] : joint) {
    std::vector<double> sorted;
    for (const auto& [answer, chance] : chances) {
      sorted.push_back(chance);
    }
    std::ranges::sort(sorted, std::greater{});
    const double mass = std::reduce(sorted.begin(), sorted.end());
    if (query.objective.top) {
      sorted.resize(static_cast<std::size_t>(*query.objective.top));
      score += std::reduce(sorted.begin(), sorted.end());
      continue;
    }
    for (const auto& [answer, chance] : chances) {
      score +=
          chance * (query.objective.kind == probability ? chance / mass
                                                        : std::log(chance / mass / prior[answer]));
    }
  }
  return score;
}

const std::vector<Objective> objectives{
    {probability}, {probability, 1}, {probability, 3}, {information}};

TEST(Evaluator, EqualsBruteForceOnATable) {
  RandomStream random(Key{});
  for (int repeat = 0; repeat < 40; ++repeat) {
    const auto belief = coin_flips(1 + random.below(300), 40, random.uniform(), true, random);
    std::vector<Probe> probes;
    for (std::size_t site = random.below(40); site < 40; site += 1 + random.below(2)) {
      probes.push_back(probe_at(site));
    }
    for (const Objective& objective : objectives) {
      const Query query{std::make_shared<SeepCount>(20), objective};
      Evaluator evaluator(*belief, query, {}, {}, Key{});
      const double expected = brute_force(*belief->enumeration(), query, probes);
      EXPECT_NEAR(evaluator.score(Outlook::now, probes), expected, 1e-9);

      Arena arena;
      double branched = 0;
      for (const Branch& branch : evaluator.branches(Outlook::now, probes.front(), arena)) {
        branched += branch.chance * evaluator.score(branch.outlook, std::span(probes).subspan(1));
      }
      EXPECT_NEAR(branched, expected, 1e-9);
    }
  }
}

TEST(Evaluator, ReadingsThatTellNothingGainNothingOnASample) {
  std::vector<Probe> useless;
  for (std::size_t site = 4; site < 13; ++site) {
    useless.push_back(probe_at(site));
  }
  RandomStream random(Key{});
  for (const Objective& objective : objectives) {
    const Query query{std::make_shared<SeepCount>(4), objective};
    std::map<Estimator, RunningMean> gains;
    for (int repeat = 0; repeat < 60; ++repeat) {
      const auto belief = coin_flips(256, 13, 0.5, false, random);
      for (const Estimator estimator : {Estimator::held_out, Estimator::plug_in}) {
        Evaluator evaluator(*belief, query, {}, {256, estimator, true}, Key{});
        gains[estimator].add(evaluator.score(Outlook::now, useless) -
                             evaluator.score(Outlook::now));
      }
    }
    const Estimate held_out = gains[Estimator::held_out].estimate();
    EXPECT_LT(held_out.mean, 4 * held_out.se);
    EXPECT_GT(gains[Estimator::plug_in].estimate().mean, 0.1);
  }
}

TEST(Evaluator, ASampleComesCloseToTheExactScore) {
  RandomStream random(Key{});
  const auto belief = coin_flips(50'000, 6, 0.4, true, random);
  const std::vector probes{probe_at(0), probe_at(1), probe_at(2), probe_at(5)};
  for (const Objective& objective : objectives) {
    const Query query{std::make_shared<SeepCount>(5), objective};
    RunningMean mean;
    for (std::uint64_t repeat = 0; repeat < 20; ++repeat) {
      mean.add(Evaluator(*belief, query, {}, {.worlds = 8192}, Key{.low = repeat})
                   .score(Outlook::now, probes));
    }
    EXPECT_NEAR(mean.estimate().mean, brute_force(*belief->enumeration(), query, probes),
                4 * mean.estimate().se + 1e-12);
  }
}

TEST(Evaluator, InformationIsExactlyZeroIfAnswersOrReadingsNeverVary) {
  RandomStream random(Key{});
  const auto belief = coin_flips(5000, 3, 0.5, true, random)->given({{{probe_at(0), 1}}});
  const std::vector constant{probe_at(0)};
  const std::vector varying{probe_at(1), probe_at(2)};
  for (const std::size_t worlds : {std::size_t{100}, Sampling::all}) {
    const Query settled{std::make_shared<SeepCount>(1), {information}};
    const Query open{std::make_shared<SeepCount>(3), {information}};
    EXPECT_EQ(Evaluator(*belief, settled, {}, {worlds}, {}).score(Outlook::now, varying), 0);
    EXPECT_EQ(Evaluator(*belief, open, {}, {worlds}, {}).score(Outlook::now, constant), 0);
  }
}

TEST(Grassberger, MatchesTheDigammaFormula) {
  // psi(n) + (-1)^n / 2 (psi((n + 1) / 2) - psi(n / 2)), by SciPy.
  for (const auto& [count, expected] :
       {std::pair{1, -1.2703628455}, {2, 0.7296371545}, {7, 1.7963038212}, {5001, 8.5171931981}}) {
    EXPECT_NEAR(grassberger_log(count), expected, 1e-9);
  }
}

}  // namespace
}  // namespace sonde
