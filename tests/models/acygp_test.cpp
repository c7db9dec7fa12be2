#include <gmock/gmock.h>

#include <Eigen/Core>
#include <cmath>
#include <limits>
#include <string>
#include <vector>

#include "support/acygp.h"
#include "support/domains.h"

namespace sonde {
namespace {

using testing::described;
using testing::line_of_sites;
using testing::probe_at;
using testing::Rbf;
using testing::seep;

double sigmoid(double x) { return 1 / (1 + std::exp(-x)); }

/// The mean of `function(z)` for a standard normal z, by the trapezium rule.
template <class Function>
double integrate(Function function) {
  double sum = 0;
  double total = 0;
  for (int i = -400; i <= 400; ++i) {
    const double z = i / 50.0;
    sum += std::exp(-z * z / 2) * function(z);
    total += std::exp(-z * z / 2);
  }
  return sum / total;
}

void expect_chance(const Belief& belief, Site site, double chance, std::size_t worlds = 100'000) {
  const auto count = static_cast<double>(worlds);
  const double ours = Cell(worlds).mass(belief.draw(worlds, Key{})->bits(seep, site)) / count;
  // Resampling repeats some draws, which at most doubles the variance.
  EXPECT_NEAR(ours, chance, 4 * std::sqrt(2 * chance * (1 - chance) / count));
}

TEST(AcyGp, AReadingInformsItsNeighbourAsQuadratureSays) {
  for (const Rbf process : {Rbf{0, 2, 2}, Rbf{-3, 2, 1}, Rbf{4, 10, 3}, Rbf{-12, 2, 5}}) {
    const double correlation = std::exp(-0.5 / (process.length * process.length));
    const auto chance = [&](double z) { return sigmoid(process.mean + process.sd * z); };
    const double one = integrate(chance);
    const double both = integrate([&](double z) {
      return chance(z) * integrate([&](double own) {
               return chance(correlation * z + std::sqrt(1 - correlation * correlation) * own);
             });
    });
    const auto prior = described({&process, 1}, line_of_sites(2));
    expect_chance(*prior, Site{1}, one);
    expect_chance(*prior->given({{{probe_at(0), 1}}}), Site{1}, both / one);
    expect_chance(*prior->given({{{probe_at(0), 0}}}), Site{1}, (one - both) / (1 - one));
  }
}

TEST(AcyGp, ManyReadingsOfOneLatentValueMatchQuadrature) {
  const Rbf process{-1, 5, 1};
  for (const std::size_t ones : {0, 3, 150}) {
    std::vector<Reading> readings;
    for (std::size_t site = 1; site <= 200; ++site) {
      readings.push_back({probe_at(site), site <= ones ? 1 : 0});
    }
    const auto chance = [&](double z) { return sigmoid(process.mean + process.sd * z); };
    const auto likelihood = [&](double z) {
      return std::pow(chance(z), ones) * std::pow(1 - chance(z), 200 - ones);
    };
    expect_chance(
        *described({&process, 1}, line_of_sites(201, 0))->given(readings), Site{0},
        integrate([&](double z) { return likelihood(z) * chance(z); }) / integrate(likelihood),
        50'000);
  }
}

TEST(AcyGp, DrawsMatchRejectionFromThePrior) {
  constexpr std::size_t worlds = 1'000'000;
  const Rbf process{0, 6, 1.5};
  const auto prior = described({&process, 1}, line_of_sites(12));
  const std::vector<Reading> readings{{probe_at(0), 1}, {probe_at(2), 1}, {probe_at(4), 0},
                                      {probe_at(6), 1}, {probe_at(8), 0}, {probe_at(9), 0}};
  const auto many = prior->draw(worlds, Key{.low = 1});
  Cell kept(worlds);
  for (const Reading& reading : readings) {
    kept.observe(*many, reading.probe, *reading.value);
  }
  ASSERT_GT(kept.count(), 5000);

  // One world at a time, as the truth is drawn.
  constexpr std::size_t draws = 4000;
  const auto posterior = prior->given(readings);
  std::vector<double> ones(12);
  for (std::uint64_t draw = 0; draw < draws; ++draw) {
    const auto world = posterior->draw(1, Key{.low = 2}.child(draw));
    for (std::uint32_t site = 0; site < 12; ++site) {
      ones[site] += bit(world->bits(seep, Site{site}), 0) ? 1 : 0;
    }
  }
  for (std::uint32_t site = 0; site < 12; ++site) {
    const double chance = kept.mass(many->bits(seep, Site{site})) / kept.mass();
    EXPECT_NEAR(ones[site] / draws, chance,
                4 * std::sqrt(chance * (1 - chance) * (1.0 / draws + 1 / kept.mass())));
  }
}

TEST(AcyGp, ALabelThatMayHaveStrayedMatchesReadingATwinSiteSoOften) {
  constexpr std::size_t worlds = 400'000;
  constexpr std::size_t particles = 4096;
  constexpr float strays = 0.6F;
  constexpr float flip = 0.05F;
  const Probe probe{seep, Site{0}, {.flip = 0.2, .straying = {.chance = strays, .own_flip = flip}}};
  for (const std::string& model :
       {std::string("attribute = {name = 'seep', mean = 1, sd = 1, length = 1}"),
        fmt::format("particles = {}\nattribute = {{name = 'seep', length = 1}}", particles)}) {
    const auto prior = testing::acygp_of(model, line_of_sites(3, 0));
    const auto many = prior->draw(worlds, Key{.low = 1});
    const auto column = [&](std::uint32_t site) -> Eigen::ArrayXd {
      const std::vector<float> values = testing::values_of(*many, seep, Site{site});
      return Eigen::Map<const Eigen::ArrayXf>(values.data(), worlds).cast<double>();
    };
    const Eigen::ArrayXd seen = (1 - strays) * column(0) + strays * column(1);
    const Eigen::ArrayXd reads_zero = flip * seen + (1 - flip) * (1 - seen);
    const auto after = prior->given({{{probe, 0}}});
    for (const std::uint32_t site : {0, 2}) {
      expect_chance(*after, Site{site}, (reads_zero * column(site)).sum() / reads_zero.sum(),
                    particles);
    }
  }
}

TEST(AcyGp, ColumnsDoNotDependOnTheOrderOfAsking) {
  const Rbf process{0, 2, 3};
  const auto belief = described({&process, 1}, line_of_sites(9))->given({{{probe_at(4), 1}}});
  const auto first = belief->draw(256, Key{});
  const auto second = belief->draw(256, Key{});
  (void)first->bits(seep, Site{8});
  EXPECT_TRUE(std::ranges::equal(first->bits(seep, Site{2}), second->bits(seep, Site{2})));
}

TEST(AcyGp, ARoughFieldHasEachSitesOwnChance) {
  const Rbf process{1, 2, 0.1};
  const auto belief = described({&process, 1}, line_of_sites(70))->given({{{probe_at(65), 0}}});
  expect_chance(*belief, Site{65}, 0, 4096);
  expect_chance(*belief, Site{69}, integrate([](double z) { return sigmoid(1 + 2 * z); }), 4096);
}

TEST(AcyGp, RepeatedAndLostReadingsAddNothing) {
  const Rbf process{0, 2, 3};
  const auto once = described({&process, 1}, line_of_sites(3))->given({{{probe_at(0), 1}}});
  const auto again = once->given({{{probe_at(0), 1}, {probe_at(1), std::nullopt}}});
  EXPECT_TRUE(again->certain(seep, Site{0}));
  EXPECT_FALSE(again->certain(seep, Site{1}));
  EXPECT_TRUE(std::ranges::equal(once->draw(256, Key{})->bits(seep, Site{1}),
                                 again->draw(256, Key{})->bits(seep, Site{1})));
  EXPECT_THROW((void)once->given({{{probe_at(0), 0}}}), ImpossibleReading);
}

TEST(AcyGp, BelievesAReadingThatNoDrawnWorldShowed) {
  const Rbf process{-20, 2, 3};
  const auto prior = described({&process, 1}, line_of_sites(3));
  EXPECT_EQ(Cell(1024).mass(prior->draw(1024, Key{})->bits(seep, Site{0})), 0);
  EXPECT_EQ(
      Cell(1024).mass(prior->given({{{probe_at(0), 1}}})->draw(1024, Key{})->bits(seep, Site{0})),
      1024);
}

}  // namespace
}  // namespace sonde
