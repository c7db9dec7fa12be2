#include "sonde/models/acygp/likelihood.h"

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include "support/draws.h"
#include "support/mixed_tables.h"

namespace sonde {
namespace {

using testing::attribute_of;
using Type = AttributeType;

constexpr std::array numeric_types = {Type::normal, Type::positive, Type::fraction, Type::count};

/// The sum or integral of a function times the density of a true value, on a fine grid.
template <class Function>
double integrate(const ValueLaw& law, double latent, Function function) {
  double sum = 0;
  const auto add = [&](double value, double width) {
    sum += width * std::exp(ReadingLikelihood(law, value).at(latent).value) * function(value);
  };
  constexpr int steps = 6000;
  for (int step = 0; step < steps; ++step) {
    const double u = (step + 0.5) / steps;
    if (law.type() == Type::count) {
      add(step, 1);
    } else if (law.type() == Type::normal) {
      add(40 * u - 20, 40.0 / steps);
    } else if (law.type() == Type::positive) {
      add(std::exp(40 * u - 32), std::exp(40 * u - 32) * 40 / steps);
    } else {
      const double angle = std::numbers::pi * u;
      add(50 - 50 * std::cos(angle), 50 * std::sin(angle) * std::numbers::pi / steps);
    }
  }
  if (law.type() == Type::fraction) {
    add(0, 1);
    add(100, 1);
  }
  return sum;
}

TEST(Likelihood, DensitiesMomentsAndDrawsAgree) {
  RandomStream random(Key{1});
  for (const Type type : numeric_types) {
    for (const auto& [latent, scatter] : {std::pair(-2.8, 0.6), {0.5, 0.2}, {2.5, 1.2}}) {
      const ValueLaw law(attribute_of(type), scatter);
      const ValueMoments moments = law.moments(latent);
      const auto square = [&](double value) {
        return std::pow((value - moments.mean) / moments.sd, 2);
      };
      EXPECT_NEAR(integrate(law, latent, [](double) { return 1; }), 1, 1e-5);
      EXPECT_NEAR(integrate(law, latent, [](double value) { return value; }), moments.mean, 1e-3);
      EXPECT_NEAR(integrate(law, latent, square), 1, 1e-3);
      EXPECT_MEAN(5000, law.draw(latent, random), moments.mean, 0);

      std::vector<float> worlds(5000, static_cast<float>(latent));
      law.draw(worlds, worlds, random);
      auto world = worlds.begin();
      EXPECT_MEAN(5000, square(*world++), 1, 0);
    }
  }
}

TEST(Likelihood, NoisyReadingsMatchIntegrationOverTheTrueValue) {
  for (const Type type : numeric_types) {
    for (const double scatter : {0.15, 0.6, 1.3}) {
      const ValueLaw law(attribute_of(type), scatter);
      for (const auto& [latent, reading, sd] :
           {std::array{-2.5, -0.4, 0.5}, {1.0, 4.2, 0.3}, {-1.5, 9.0, 6.0}, {3.0, 101.0, 8.0}}) {
        const Noise noise{.sd = sd};
        const double seen = type == Type::normal ? reading / 20 : reading;
        const double exact = integrate(law, latent, [&](double value) {
          return std::exp(law.log_sensed(seen, noise, value));
        });
        if (exact > 1e-200) {
          EXPECT_NEAR(ReadingLikelihood(law, seen, noise).at(latent).value, std::log(exact), 0.02)
              << static_cast<int>(type) << ' ' << scatter << ' ' << reading;
        }
      }
    }
  }
}

TEST(Likelihood, DerivativesMatchFiniteDifferences) {
  RandomStream random(Key{2});
  for (const Type type :
       {Type::normal, Type::positive, Type::fraction, Type::binary, Type::category, Type::count}) {
    const ValueLaw law(attribute_of(type), 0.5);
    for (int repeat = 0; repeat < 40; ++repeat) {
      const Noise noise = repeat % 2 == 0  ? Noise{}
                          : law.labelled() ? Noise{.flip = 0.2}
                                           : Noise{.sd = 0.7};
      std::vector<double> latents =
          draws_of<double>(law.latents(), [&] { return 2 * random.normal(); });
      const ReadingLikelihood likelihood(law, law.draw(latents, random), noise);
      const auto slopes_at = [&](double nudge, std::vector<double> at,
                                 std::span<double> curvatures = {}) {
        at.back() += nudge;
        std::vector<double> slopes(at.size());
        const double value = likelihood.at(at, slopes, curvatures);
        return std::pair(value, slopes.back());
      };
      std::vector<double> curvatures(latents.size());
      const double slope = slopes_at(0, latents, curvatures).second;
      const auto above = slopes_at(1e-5, latents);
      const auto below = slopes_at(-1e-5, latents);
      const double tolerance = noise.sd > 0 ? 0.01 : 1e-6;
      EXPECT_NEAR(slope, (above.first - below.first) / 2e-5, tolerance);
      EXPECT_NEAR(curvatures.back(), (above.second - below.second) / 2e-5, 5 * tolerance);
    }
  }
}

TEST(Likelihood, AFlippedLabelIsAnyOtherWithEqualChance) {
  const ValueLaw law(attribute_of(Type::category), 0);
  const std::array latents = {std::log(2.0), std::log(5.0)};
  const ReadingLikelihood likelihood(law, 1, {.flip = 0.3});
  const double chance = 0.7 * 2 / 8 + 0.15 * 6 / 8;
  EXPECT_NEAR(likelihood.at(latents), std::log(chance), 1e-12);
  RandomStream random(Key{3});
  EXPECT_MEAN(5000, law.draw(latents, random) == 2, 5.0 / 8, 0);
  EXPECT_MEAN(5000, likelihood.draw(latents, random) == 2, 0.15 * 5 / 8 / chance, 0);
}

TEST(Likelihood, AZeroIsEvidenceOfALowLatentValue) {
  const ReadingLikelihood zero(ValueLaw(attribute_of(Type::fraction), 0.1), 0);
  EXPECT_NEAR(zero.at(-5).value, 0, 1e-9);
  for (const double latent : {-3.0, 0.0, 50.0}) {
    EXPECT_TRUE(std::isfinite(zero.at(latent).value));
    EXPECT_LT(zero.at(latent).slope, 0);
    EXPECT_LT(zero.at(latent).curvature, 0);
  }
}

}  // namespace
}  // namespace sonde
