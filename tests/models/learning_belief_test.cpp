#include <gmock/gmock.h>

#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <set>
#include <thread>
#include <vector>

#include "sonde/models/acygp/belief/learning/quick_noise.h"
#include "support/acygp.h"
#include "support/files.h"

namespace sonde {
namespace {

using testing::acygp_of;
using testing::average;
using testing::parameter_of;
using testing::reading_of;
using testing::sites_in_line;
using testing::values_of;

/// The readings as a table. A reading of an attribute has the noise of its sensor.
std::string table_of(std::span<const Reading> readings, const Domain& domain) {
  std::string table = fmt::format("id,{}\n", fmt::join(domain.attributes.all(), ","));
  for (const auto& [probe, value] : readings) {
    std::vector<std::string> cells(domain.attributes.size());
    const auto labels = domain.labels(probe.attribute);
    cells[index(probe.attribute)] =
        labels.empty() ? fmt::to_string(*value) : labels[static_cast<std::size_t>(*value)];
    table += fmt::format("{},{}\n", domain.sites[index(probe.site)], fmt::join(cells, ","));
  }
  return table;
}

/// Of each of the worlds: the chance of the readings in it.
std::vector<double> likelihoods_in(const Bank& bank, std::span<const Reading> readings,
                                   const Domain& domain) {
  std::vector<double> weights(bank.size(), 1);
  for (const auto& [probe, value] : readings) {
    const auto others =
        static_cast<double>(std::max<std::size_t>(domain.labels(probe.attribute).size(), 2) - 1);
    for (std::size_t world = 0; const float truth : values_of(bank, probe.attribute, probe.site)) {
      const double gap = truth - *value;
      weights[world++] *= probe.noise.sd > 0 ? std::exp(-std::pow(gap / probe.noise.sd, 2) / 2)
                          : gap == 0         ? 1 - probe.noise.flip
                                             : probe.noise.flip / others;
    }
  }
  return weights;
}

struct Shown {
  const char* attribute;
  std::uint32_t site;
  double value;
};

/// The particles, whether they take the readings one by one or all at once as data, agree with
/// weighted draws from the prior about every value and parameter.
void expect_brute_force(const std::string& model, const std::shared_ptr<Domain>& domain,
                        std::initializer_list<Shown> shown) {
  constexpr std::size_t particles = 2048;
  const std::string settings = fmt::format("particles = {}\n{}", particles, model);
  const auto prior = acygp_of(settings, domain);
  const Domain& full = *prior->domain();
  std::vector<Reading> readings;
  for (const auto& [attribute, site, value] : shown) {
    readings.push_back(reading_of(*prior, attribute, site, value));
  }
  const auto many = prior->draw(500'000, Key{.low = 1});
  const std::vector<double> weights = likelihoods_in(*many, readings, full);
  const Eigen::Map<const Eigen::ArrayXd> weight(weights.data(), std::ssize(weights));
  const double effective = weight.sum() * weight.sum() / weight.square().sum();
  ASSERT_GT(effective, 300);

  const testing::TemporaryFolder folder;
  folder.write("data.csv", table_of(readings, full));
  for (const auto& belief : {prior->given(readings),
                             acygp_of("data = 'data.csv'\n" + settings, domain, folder.path())}) {
    const auto ours = belief->draw(4 * particles, Key{.low = 2});
    const auto compare = [&](const std::string& name, const auto& column) {
      // Bounded, so that no long tail decides the mean.
      const auto squashed = [&](const Bank& bank) -> Eigen::ArrayXd {
        const std::vector<float> values = column(bank);
        return Eigen::Map<const Eigen::ArrayXf>(values.data(), std::ssize(values))
            .cast<double>()
            .unaryExpr([](double value) { return value / (2 + std::abs(value)); });
      };
      const Eigen::ArrayXd exact = squashed(*many);
      const double mean = (weight * exact).sum() / weight.sum();
      const double variance = (weight * (exact - mean).square()).sum() / weight.sum();
      // Resampled or chained particles are worth at least a quarter of independent ones.
      const double error = std::sqrt(variance * (1 / effective + 4.0 / particles)) + 1e-6;
      EXPECT_NEAR(squashed(*ours).mean(), mean, 4 * error) << name;
    };
    for (std::uint32_t at = 0; at < full.attributes.size() * full.sites.size(); ++at) {
      const Attribute attribute{static_cast<std::uint32_t>(at / full.sites.size())};
      const Site site{static_cast<std::uint32_t>(at % full.sites.size())};
      compare(fmt::format("{}[{}]", full.attributes[index(attribute)], index(site)),
              [&](const Bank& bank) { return values_of(bank, attribute, site); });
    }
    for (std::uint32_t at = 0; at < full.parameters.size(); ++at) {
      if (const ParameterTraits& its = full.parameters[at]; !its.certain) {
        compare(fmt::format("{}({})", its.name, fmt::join(its.arguments, ", ")),
                [&](const Bank& bank) {
                  const Reals values = bank.parameter(Parameter{at});
                  return std::vector<float>(values.begin(), values.end());
                });
      }
    }
  }
}

TEST(LearningBelief, BinariesWithEverythingLearnedMatchBruteForce) {
  expect_brute_force(
      "attribute = [{name = 'a', type = 'binary'}, {name = 'b', type = 'binary'},"
      "{name = 'c', type = 'binary'}]",
      sites_in_line(6, {{"a", {}}, {"b", {.flip = 0.1}}, {"c", {}}}),
      {{"a", 0, 1},
       {"b", 0, 1},
       {"a", 1, 0},
       {"b", 1, 0},
       {"c", 1, 1},
       {"b", 2, 1},
       {"a", 3, 1},
       {"b", 3, 1},
       {"b", 4, 0},
       {"a", 2, 1},
       {"b", 2, 1}});
}

TEST(LearningBelief, MixedTypesMatchBruteForce) {
  expect_brute_force(
      R"(
      attribute = [{name = 't', mean = 0, sd = 1}, {name = 'cover', type = 'fraction'},
                   {name = 'bed', type = 'category', labels = ['mud', 'sand', 'rock']}]
      edge = [{from = 't', to = 'cover', presence = 'learned', sign = 'positive'}])",
      sites_in_line(4, {{"t", {.sd = 0.7}}, {"cover", {.sd = 0.15}}, {"bed", {.flip = 0.1}}}),
      {{"t", 0, 1.5},
       {"cover", 0, 0.9},
       {"bed", 0, 2},
       {"cover", 1, 0.1},
       {"bed", 1, 0},
       {"t", 2, -1},
       {"cover", 0, 0.8}});
}

TEST(LearningBelief, UnreadParentsOfCountsMatchBruteForce) {
  expect_brute_force(R"(
      other_edges = false
      attribute = [{name = 'fish', type = 'count', mean = 0.5}, {name = 'food', type = 'positive', mean = 0},
                   {name = 'warmth', type = 'normal', mean = 0, sd = 1, length = 2}]
      edge = [{from = 'food', to = 'fish', least = 0.5, most = 1.5},
              {from = 'warmth', to = 'food', presence = 'learned'}])",
                     sites_in_line(4, {{"fish", {}}, {"food", {.sd = 0.5}}}),
                     {{"fish", 0, 5}, {"fish", 1, 0}, {"food", 2, 0.3}, {"fish", 2, 1}});
}

constexpr std::string_view two_binaries =
    "attribute = [{name = 'backscatter', type = 'binary'}, {name = 'seep', type = 'binary'}]\n";

TEST(LearningBelief, IntervalsCoverWorldsFromThePrior) {
  constexpr int trials = 200;
  constexpr std::uint32_t sites = 24;
  const auto prior = acygp_of(
      "attribute = [{name = 'mound', type = 'binary'}, {name = 'cover', type = "
      "'fraction'}]\n"
      "edge = [{from = 'mound', to = 'cover'}]",
      sites_in_line(sites, {}));
  const std::vector<std::function<std::vector<float>(const Bank&)>> answers{
      [&](const Bank& bank) { return parameter_of(*prior, bank, "weight(mound, cover)"); },
      [&](const Bank& bank) {
        std::vector<float> sums(bank.size());
        for (std::uint32_t site = 0; site < sites; ++site) {
          std::ranges::transform(sums, bank.reals(Attribute{1}, Site{site}), sums.begin(),
                                 std::plus{});
        }
        return sums;
      }};
  std::vector<double> held(answers.size());
  for (int trial = 0; trial < trials; ++trial) {
    const auto truth = prior->draw(1, Key{}.child(trial));
    std::vector<Reading> readings;
    for (std::uint32_t at = 0; at < 16; ++at) {
      const Probe probe{Attribute{at % 2}, Site{(at / 2 * 7 + trial) % sites}};
      readings.push_back({probe, truth->value(probe, 0)});
    }
    const auto bank = prior->given(readings)->draw(400, Key{.low = 1}.child(trial));
    for (std::size_t at = 0; at < answers.size(); ++at) {
      std::vector<float> values = answers[at](*bank);
      std::ranges::sort(values);
      const float answer = answers[at](*truth)[0];
      held[at] += values[19] <= answer && answer <= values[380] ? 1.0 / trials : 0;
    }
  }
  EXPECT_THAT(held, ::testing::Each(::testing::DoubleNear(0.9, 3 * std::sqrt(0.09 / trials))));
}

TEST(LearningBelief, SeparationTeachesTheLinkButLeavesDoubt) {
  std::shared_ptr<const Belief> belief = acygp_of(two_binaries, sites_in_line(41, {}));
  for (std::uint32_t site = 0; site < 30; ++site) {
    const double both = site % 3 == 0 ? 1 : 0;
    belief = belief->given({{reading_of(*belief, "backscatter", site, both),
                             reading_of(*belief, "seep", site, both)}});
  }
  const auto bank = belief->given({{reading_of(*belief, "backscatter", 40, 1)}})->draw(8192, Key{});
  EXPECT_GT(average(parameter_of(*belief, *bank, "edge(backscatter, seep)")) +
                average(parameter_of(*belief, *bank, "edge(seep, backscatter)")),
            0.95);
  const double seep = average(values_of(*bank, Attribute{1}, Site{40}));
  EXPECT_GT(seep, 0.7);
  EXPECT_LT(seep, 0.98);
}

TEST(LearningBelief, KeepsToAnExpertsRulesAgainstTheReadings) {
  const auto prior =
      acygp_of(std::string(two_binaries) +
                   "edge = [{from = 'backscatter', to = 'seep', least = 0.5, most = 9}]",
               sites_in_line(12, {}));
  std::vector<Reading> readings;
  for (std::uint32_t site = 0; site < 12; ++site) {
    readings.push_back(reading_of(*prior, "backscatter", site, site % 2));
    readings.push_back(reading_of(*prior, "seep", site, 1 - site % 2));
  }
  const auto weights =
      parameter_of(*prior, *prior->given(readings)->draw(512, Key{}), "weight(backscatter, seep)");
  EXPECT_GE(std::ranges::min(weights), 0.5);
  EXPECT_LT(average(weights), 1.5);
  EXPECT_EQ(parameter_of(*prior, *prior->draw(1, Key{}), "edge(seep, backscatter)")[0], 0);
}

/// The mean and sd of `t` at the last of ten sites, in units of `unit`, after readings at the
/// first.
std::pair<double, double> forecast_after(std::initializer_list<double> values, double unit = 1,
                                         const std::string& type = "normal") {
  std::shared_ptr<const Belief> belief = acygp_of(
      fmt::format("attribute = {{name = 't', type = '{}'}}", type), sites_in_line(10, {}, unit));
  for (std::uint32_t site = 0; const double value : values) {
    belief = belief->given({{reading_of(*belief, "t", site++, value * unit)}});
  }
  std::vector<float> last = values_of(*belief->draw(4096, Key{}), Attribute{0}, Site{9});
  std::ranges::sort(last);
  return {last[2048] / unit, (last[3446] - last[650]) / 2 / unit};
}

TEST(LearningBelief, OneReadingOrEqualOnesLeaveRealUncertainty) {
  for (const char* type : {"normal", "positive", "count"}) {
    for (const auto& [centre, spread] :
         {forecast_after({7}, 1, type), forecast_after({7, 7, 7}, 1, type)}) {
      EXPECT_NEAR(centre, 7, 1.5) << type;
      EXPECT_GT(spread, 0.5) << type;
    }
  }
}

TEST(LearningBelief, TheFirstReadingsSetTheScaleInAnyUnits) {
  for (const char* type : {"normal", "positive"}) {
    const auto [centre, spread] = forecast_after({1012, 1009, 1015, 1011, 1007}, 1, type);
    EXPECT_NEAR(centre, 1011, spread);
    for (const double unit : {1e-12, 1e9}) {
      const auto [other_centre, other_spread] =
          forecast_after({1012, 1009, 1015, 1011, 1007}, unit, type);
      EXPECT_NEAR(other_centre, centre, spread / 4);
      EXPECT_NEAR(other_spread, spread, spread / 4);
    }
  }
  EXPECT_LT(forecast_after({1012, 1009, 1015, 1011, 1007}).second, 9);
}

TEST(LearningBelief, RebuildsAfterAReadingThatNoParticleAllows) {
  const auto prior = acygp_of(R"(
      attribute = [{name = 'heat', type = 'normal', mean = 0, sd = 1, length = 3},
                   {name = 'vent', type = 'binary', mean = -14, sd = 0.01, length = 1}]
      edge = [{from = 'vent', to = 'heat', weight = 20}])",
                              sites_in_line(3, {}));
  EXPECT_EQ(average(values_of(*prior->draw(4096, Key{}), Attribute{1}, Site{0})), 0);
  const auto hot = prior->given({{reading_of(*prior, "heat", 0, 20)}});
  EXPECT_EQ(average(values_of(*hot->draw(256, Key{}), Attribute{1}, Site{0})), 1);
  EXPECT_THROW((void)hot->given({{reading_of(*prior, "heat", 0, 3)}}), ImpossibleReading);
}

TEST(LearningBelief, DependsOnTheReadingsAloneOnAnyThread) {
  const auto prior = acygp_of(two_binaries, sites_in_line(200, {}));
  std::vector<Reading> readings;
  for (std::uint32_t at = 0; at < 16; ++at) {
    readings.push_back({{Attribute{at % 2}, Site{at / 2 * 20}}, at % 3 == 0 ? 1 : 0});
  }
  std::unique_ptr<Bank> whole;
  std::jthread other([&] { whole = prior->given(readings)->draw(300, Key{}); });
  std::shared_ptr<const Belief> belief = prior;
  for (const Reading& reading : readings) {
    belief = belief->given({{reading, {{Attribute{0}, Site{7}}, std::nullopt}}});
  }
  const auto piecemeal = belief->given({{readings.front()}})->draw(300, Key{});
  other.join();
  (void)whole->bits(Attribute{0}, Site{199});
  for (const Site site : {Site{3}, Site{150}}) {
    EXPECT_EQ(values_of(*whole, Attribute{1}, site), values_of(*piecemeal, Attribute{1}, site));
  }
  EXPECT_TRUE(belief->certain(Attribute{1}, Site{20}));
  EXPECT_FALSE(belief->certain(Attribute{0}, Site{7}));
}

TEST(LearningBelief, RememberedUpdatesChangeNothing) {
  const auto make_prior = [] { return acygp_of(two_binaries, sites_in_line(20, {})); };
  const auto after = [](const Belief& prior, std::array<double, 2> shown) {
    const auto belief = prior.given({{reading_of(prior, "seep", 2, shown[0])}})
                            ->given({{reading_of(prior, "seep", 9, shown[1])}});
    return values_of(*belief->draw(200, Key{}), Attribute{1}, Site{5});
  };
  const auto used = make_prior();
  for (const auto shown : {std::array{0.0, 0.0}, {0, 0}, {0, 1}, {1, 1}, {0, 1}}) {
    EXPECT_EQ(after(*used, shown), after(*make_prior(), shown));
  }
}

TEST(QuickNoise, NormalsAreStandardAndUnrelated) {
  RandomStream seeds(Key{});
  const Eigen::ArrayXd z = QuickNoise(seeds).normals(200'003, 1).cast<double>();
  const double error = 4 / std::sqrt(z.size());
  EXPECT_NEAR(z.mean(), 0, error);
  EXPECT_NEAR(z.square().mean(), 1, std::sqrt(2) * error);
  EXPECT_NEAR((z > 2).cast<double>().mean(), std::erfc(std::sqrt(2)) / 2, 0.15 * error);
  for (const Eigen::Index lag : {1, 16, 32}) {
    EXPECT_NEAR((z.head(z.size() - lag) * z.tail(z.size() - lag)).mean(), 0, error);
  }
}

TEST(QuickNoise, TossesFollowTheirOdds) {
  constexpr int tosses = 20'000;
  RandomStream seeds(Key{});
  QuickNoise noise(seeds);
  Eigen::ArrayXf log_odds = Eigen::ArrayXf::LinSpaced(21, -4, 4);
  log_odds.head(2) << -1e30F, 1e30F;
  Eigen::ArrayXf ones = Eigen::ArrayXf::Zero(log_odds.size());
  for (int toss = 0; toss < tosses; ++toss) {
    Eigen::ArrayXf values = log_odds;
    noise.toss({values.data(), static_cast<std::size_t>(values.size())});
    ones += values;
  }
  for (Eigen::Index at = 0; at < ones.size(); ++at) {
    const double chance = 1 / (1 + std::exp(-double{log_odds[at]}));
    EXPECT_NEAR(ones[at] / tosses, chance, 4 * std::sqrt(chance * (1 - chance) / tosses));
  }
}

TEST(LearningBelief, TrueWorldsHaveParametersOfTheirOwn) {
  const auto prior = acygp_of(
      fmt::format("particles = 32\n{}edge = [{{from = 'backscatter', to = 'seep'}}]", two_binaries),
      sites_in_line(5, {}));
  for (const auto& belief : {prior, prior->given({{reading_of(*prior, "seep", 0, 1)}})}) {
    std::set<float> weights;
    for (std::uint64_t trial = 0; trial < 200; ++trial) {
      weights.insert(parameter_of(*prior, *belief->draw(1, Key{}.child(trial)),
                                  "weight(backscatter, seep)")[0]);
    }
    EXPECT_GT(weights.size(), 190);
  }
}

}  // namespace
}  // namespace sonde
