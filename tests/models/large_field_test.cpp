#include <gmock/gmock.h>

#include <cmath>
#include <vector>

#include "sonde/sim/query/evaluator.h"
#include "sonde/sim/query/expression/compile.h"
#include "support/acygp.h"
#include "support/dense_gaussian.h"

namespace sonde {
namespace {

using testing::temperature;
using testing::thermometer;

constexpr testing::Rbf patchy{15, 2, 6};
constexpr std::array<std::uint32_t, 7> watched{0, 3, 85, 2600, 2602, 2761, 5199};

/// A grid of 80 by 65 with uneven columns, or a small map of only its `watched` sites.
std::shared_ptr<Domain> large_grid(ValueType type = ValueType::real, bool only_watched = false) {
  auto domain = std::make_shared<Domain>();
  domain->add_attribute("t", {.type = type});
  for (std::uint32_t site = 0; site < 80 * 65; ++site) {
    if (!only_watched || std::ranges::count(watched, site) > 0) {
      const std::uint32_t row = site / 80;
      domain->sites.add(fmt::format("s{}", site));
      domain->positions.push_back({std::pow(site % 80, 1.1), 0.8 * row});
    }
  }
  return domain;
}

std::shared_ptr<const QueryFunction> compiled(const std::string& text, const Belief& belief) {
  return compile_expression(text, {*belief.domain(), {}, {}}, {});
}

/// Compares a model on the grid with the same on the few watched sites, which holds its loadings
/// whole. Both have read the second and the fourth.
void expect_the_law_of_a_small_map(const std::string& model) {
  constexpr std::size_t worlds = 4000;
  const auto large =
      testing::acygp_of(model, large_grid())
          ->given({{{thermometer(watched[1]), 17}, {thermometer(watched[3], 0.5), 12}}});
  const auto small = testing::acygp_of(model, large_grid(ValueType::real, true))
                         ->given({{{thermometer(1), 17}, {thermometer(3, 0.5), 12}}});
  const auto bank = large->draw(worlds, Key{});
  const auto centred = [&](std::size_t at, std::size_t world) {
    return bank->reals(temperature, Site{watched[at]})[world] -
           small->gaussian()->means(temperature)[at];
  };
  std::vector<double> found(large->domain()->sites.size());
  std::vector<double> exact(watched.size());
  for (std::uint32_t a = 0; a < watched.size(); ++a) {
    EXPECT_NEAR(large->gaussian()->means(temperature)[watched[a]],
                small->gaussian()->means(temperature)[a], 1e-6);
    large->gaussian()->covariances({{{temperature, Site{watched[a]}}}}, temperature, found);
    small->gaussian()->covariances({{{temperature, Site{a}}}}, temperature, exact);
    for (std::uint32_t b = 0; b < watched.size(); ++b) {
      EXPECT_NEAR(found[watched[b]], exact[b], 1e-6);
      double one = 0;
      large->gaussian()->covariances_at(temperature, Site{watched[a]}, {{Site{watched[b]}}},
                                        {&one, 1});
      EXPECT_NEAR(one, exact[b], 1e-6);
      double drawn = 0;
      for (std::size_t world = 0; world < worlds; ++world) {
        drawn += centred(a, world) * centred(b, world) / worlds;
      }
      EXPECT_NEAR(drawn, exact[b], 4 * 5 * std::sqrt(2.0 / worlds));  // No variance is above 5.
    }
  }
}

TEST(LargeField, HasTheLawOfASmallMap) {
  for (const char* rest : {"length = 6", "length = 6\nscatter = 1",
                           "length = 300\nkernel = 'rational-quadratic'\nshape = 20"}) {
    SCOPED_TRACE(rest);
    expect_the_law_of_a_small_map(
        fmt::format("[[attribute]]\nname = 't'\nmean = 15\nsd = 2\n{}", rest));
  }
}

TEST(LargeField, BinaryValuesHaveTheChancesOfASmallMap) {
  constexpr std::size_t worlds = 4000;
  constexpr testing::Rbf law{-1, 3, 6};
  const auto draw = [&](bool small, const auto& site_of) {
    return testing::described({&law, 1}, large_grid(ValueType::binary, small))
        ->given({{{{temperature, site_of(1)}, 1}, {{temperature, site_of(3), {.flip = 0.1}}, 1}}})
        ->draw(worlds, Key{});
  };
  const auto large = draw(false, [](std::uint32_t at) { return Site{watched[at]}; });
  const auto small = draw(true, [](std::uint32_t at) { return Site{at}; });
  for (std::uint32_t at = 0; at < watched.size(); ++at) {
    EXPECT_NEAR(testing::average(testing::values_of(*large, temperature, Site{watched[at]})),
                testing::average(testing::values_of(*small, temperature, Site{at})),
                4 * std::sqrt(0.5 / worlds));
  }
}

TEST(LargeField, AStreamedReductionSeesTheBanksOwnWorlds) {
  constexpr std::size_t worlds = 1700;  // Too many to keep, and not a whole number of blocks.
  for (const ValueType type : {ValueType::real, ValueType::binary}) {
    const bool real = type == ValueType::real;
    const testing::Rbf law{0, 2, 30};
    const auto belief = testing::described({&law, 1}, large_grid(type));
    const auto bank = belief->draw(worlds, Key{});
    Arena arena;
    const Answers counts =
        compiled(real ? "count(t > 0.5)" : "count(t)", *belief)->evaluate(*bank, {}, arena);
    std::vector<float> by_hand(worlds);
    for (auto site = static_cast<std::uint32_t>(belief->domain()->sites.size()); site-- > 0;) {
      for (std::size_t world = 0;
           const float value : testing::values_of(*bank, temperature, Site{site})) {
        by_hand[world++] += value > 0.5 ? 1 : 0;
      }
    }
    EXPECT_THAT(std::get<Reals>(counts.front()), ::testing::ElementsAreArray(by_hand));
  }
}

/// What the probes tell about the mean of all sites, from the kernel alone.
double information_on_the_mean(const Domain& domain, std::span<const Probe> probes) {
  const auto sites = static_cast<double>(domain.sites.size());
  const auto kernel = [](double step) { return std::exp(-std::pow(step / patchy.length, 2) / 2); };
  const auto with_mean = [&](Point point) {
    double across = 0;
    double down = 0;
    for (std::size_t i = 0; i < 80; ++i) {
      across += kernel(point.x - domain.positions[i].x);
      down += i < 65 ? kernel(point.y - domain.positions[80 * i].y) : 0;
    }
    return patchy.sd * patchy.sd * across * down / sites;
  };
  // The last site stands for the mean.
  std::vector<Point> points(probes.size() + 1);
  std::ranges::transform(probes, points.begin(),
                         [&](const Probe& probe) { return domain.positions[index(probe.site)]; });
  testing::DenseGaussian joint(patchy, points);
  double before = 0;
  for (const Point point : domain.positions) {
    before += with_mean(point) / sites;
  }
  joint.covariance.back().back() = before;
  for (std::size_t i = 0; i < probes.size(); ++i) {
    joint.covariance[i].back() = joint.covariance.back()[i] = with_mean(points[i]);
  }
  for (std::size_t i = 0; i < probes.size(); ++i) {
    joint.observe(thermometer(i, probes[i].noise.sd), 0);
  }
  return std::log(before / joint.covariance.back().back()) / 2;
}

TEST(LargeField, ForecastsOfTheMeanMatchTheKernel) {
  const auto belief = testing::described({&patchy, 1}, large_grid());
  std::vector<Probe> probes{thermometer(2600, 0.5), thermometer(2602, 0.5), thermometer(2600, 0.5)};
  for (std::size_t site = 410; site < 5200; site += 333) {
    probes.push_back(thermometer(site, 0.3));
  }
  const auto forecaster = [&](const std::string& of) {
    const Query query{.of = compiled(of, *belief),
                      .objective = {.kind = Objective::Kind::information},
                      .spread = Spread::continuous};
    return Evaluator(*belief, query, {}, {.worlds = 4096}, Key{});
  };
  Evaluator linear = forecaster("mean(t)");
  for (const auto some :
       {std::span(probes).first(3), std::span(probes).last(4), std::span(probes)}) {
    EXPECT_NEAR(linear.score(Outlook::now, some), information_on_the_mean(*belief->domain(), some),
                1e-6);
  }
  // The same answer, in a form that is not seen to be linear. Its standard error is about 0.008.
  EXPECT_NEAR(forecaster("mean(abs(t))").score(Outlook::now, probes),
              information_on_the_mean(*belief->domain(), probes), 0.03);
}

TEST(LargeField, AGridThatIsTooRoughIsRefused) {
  const auto domain = testing::sites_in_line(90'000, {{"t", {.sd = 1}}});
  for (std::size_t site = 0; site < domain->positions.size(); ++site) {
    const std::size_t row = site / 300;
    domain->positions[site] = {static_cast<double>(site % 300), static_cast<double>(row)};
  }
  const testing::Rbf rough{0, 1, 0.5};
  EXPECT_THAT(
      [&] {
        (void)testing::described({&rough, 1}, domain);
      },
      ::testing::ThrowsMessage<InputError>(::testing::HasSubstr("on a grid of 300 by 300")));
}

}  // namespace
}  // namespace sonde
