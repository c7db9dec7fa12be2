#include <gmock/gmock.h>

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <numeric>

#include "sonde/sim/query/evaluator.h"
#include "sonde/sim/query/make_query.h"
#include "sonde/sim/query/regression/correlations.h"
#include "sonde/sim/query/regression/scored_column.h"
#include "support/acygp.h"
#include "support/draws.h"

namespace sonde {
namespace {

TEST(FlagRegression, CountedCorrelationsMatchDenseOnes) {
  constexpr std::size_t worlds = 300;  // The last word has flags to spare.
  constexpr Eigen::Index count = 75;
  const Eigen::VectorXd slices = Eigen::VectorXd::LinSpaced(worlds, -2, 2);
  RandomStream random(Key{});
  Arena arena;
  std::deque<ScoredColumn> columns;
  Correlations correlations;
  Eigen::MatrixXd dense(worlds, count);
  for (Eigen::Index at = 0; at < count; ++at) {
    std::vector<Word> flags(words_for(worlds));
    std::ranges::generate(flags, [&] {
      const Word half = random();
      return half & random();
    });
    std::vector<float> values(worlds);
    for (std::size_t world = 0; world < worlds; ++world) {
      dense(static_cast<Eigen::Index>(world), at) = values[world] = bit(flags, world) ? 1 : 0;
    }
    const Column column = at % 3 == 0 ? Column(Reals(values)) : Column(Bits(flags));
    correlations.add(columns.emplace_back(column, ScoredColumn::Kind::number, slices, arena)[0]);
  }
  dense.rowwise() -= dense.colwise().mean().eval();
  dense.colwise().normalize();
  std::vector<std::uint32_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  for (int asked = 0; asked < 2; ++asked) {
    const Eigen::MatrixXd chosen = dense(Eigen::all, order);
    const Eigen::MatrixXd root = (chosen.transpose() * chosen).eval().llt().matrixL();
    EXPECT_LT((correlations.root(order).cast<double>() - root).cwiseAbs().maxCoeff(), 2e-4);
    std::ranges::reverse(order);
  }
}

/// Seeps along a line, whose lengths and frequency are unknown.
class SeepsInLine : public ::testing::Test {
 protected:
  [[nodiscard]] static std::vector<Probe> probes_at(std::initializer_list<std::uint32_t> sites) {
    std::vector<Probe> probes;
    for (const std::uint32_t site : sites) {
      probes.push_back({Attribute{0}, Site{site}});
    }
    return probes;
  }

  [[nodiscard]] static std::shared_ptr<Domain> line() {
    std::shared_ptr<Domain> domain = testing::sites_in_line(20, {});
    std::vector<double> depths;
    depths.reserve(domain->sites.size());
    for (std::size_t site = 0; site < domain->sites.size(); ++site) {
      depths.push_back(static_cast<double>(site * site));
    }
    domain->columns.push_back({.name = "depth", .values = depths});
    return domain;
  }

  /// Mutual information by plain counting, on so many worlds that it has next to no bias.
  [[nodiscard]] double counted(std::span<const Probe> probes) {
    const Reals answers = std::get<Reals>(range.of->evaluate(*many, {}, arena).front());
    std::map<std::pair<std::uint32_t, float>, double> both;
    std::map<std::uint32_t, double> by_readings;
    std::map<float, double> by_answer;
    const double each = 1 / static_cast<double>(many->size());
    for (std::size_t world = 0; world < many->size(); ++world) {
      std::uint32_t shown = 0;
      for (const Probe& probe : probes) {
        shown = 2 * shown + static_cast<std::uint32_t>(many->value(probe, world));
      }
      both[{shown, answers[world]}] += each;
      by_readings[shown] += each;
      by_answer[answers[world]] += each;
    }
    double sum = 0;
    for (const auto& [pair, share] : both) {
      sum += share * std::log(share / by_readings[pair.first] / by_answer[pair.second]);
    }
    return sum;
  }

  [[nodiscard]] double forecast(std::span<const Probe> probes) {
    return Evaluator(*prior, range, {}, {}, Key{.low = ++banks}).score(Outlook::now, probes);
  }

  std::shared_ptr<const Belief> prior =
      testing::acygp_of("attribute = [{name = 'seep', type = 'binary'}]", line());
  Query range =
      make_query(Options(query_options(),
                         parse_toml("of = 'max(depth where seep) - min(depth where seep)'", "q")),
                 {}, *prior);
  std::unique_ptr<Bank> many = prior->draw(1 << 16, Key{});
  Arena arena;
  std::uint64_t banks = 0;
};

// Held-out worlds err low, with over a hundred answers to tell apart.
TEST_F(SeepsInLine, ARangeIsForecastThoughItIsFarFromLinear) {
  for (const auto& probes :
       {probes_at({0, 1, 2, 3, 16, 17, 18, 19}), probes_at({0, 1, 2, 9, 10, 18, 19}),
        probes_at({6, 7, 8, 9, 10, 11, 12, 13})}) {
    const double told = counted(probes);
    EXPECT_MEAN(6, forecast(probes), 0.8 * told, 0.2 * told);
  }
}

TEST_F(SeepsInLine, ReadingsTooManyToSplitByKeepWhatTheEndsTell) {
  const double ends = counted(probes_at({0, 1, 2, 17, 18, 19}));
  EXPECT_GT(forecast(probes_at({0, 1, 2, 6, 7, 8, 9, 10, 11, 12, 13, 14, 17, 18, 19})), 0.6 * ends);
}

}  // namespace
}  // namespace sonde
