#include <gmock/gmock.h>

#include <cmath>
#include <vector>

#include "support/acygp.h"
#include "support/dense_gaussian.h"
#include "support/files.h"
#include "support/refusal.h"

namespace sonde {
namespace {

using testing::described;
using testing::Rbf;
using testing::scattered_sites;
using testing::temperature;
using testing::thermometer;

constexpr Rbf warm{15, 2, 3};

double covariance(const Belief& belief, std::uint32_t a, std::uint32_t b) {
  std::vector<double> all(belief.domain()->sites.size());
  belief.gaussian()->covariances({{{temperature, Site{a}}}}, temperature, all);
  return all[b];
}

double mean_at(const Belief& belief, std::size_t site) {
  return belief.gaussian()->means(temperature)[site];
}

TEST(NormalField, LawAndDrawsMatchExactConditioning) {
  constexpr std::uint32_t sites = 70;
  constexpr std::size_t worlds = 20'000;
  const auto domain = scattered_sites(sites);
  const std::vector<Reading> readings{{thermometer(3), 17},
                                      {thermometer(40, 0.5), 12},
                                      {thermometer(40, 1), 13.5},
                                      {thermometer(69, 0.1), 16},
                                      {thermometer(12, 0.3), 14.2}};
  const auto belief = described({&warm, 1}, domain)->given(readings);
  testing::DenseGaussian exact(warm, domain->positions);
  for (const Reading& reading : readings) {
    exact.observe(reading.probe, *reading.value);
  }

  const auto bank = belief->draw(worlds, Key{});
  for (std::uint32_t a = 0; a < sites; ++a) {
    const std::uint32_t b = a * 7 % sites;
    EXPECT_NEAR(mean_at(*belief, a), exact.mean[a], 1e-4);
    EXPECT_NEAR(covariance(*belief, a, b), exact.covariance[a][b], 1e-4);

    const Reals first = bank->reals(temperature, Site{a});
    const Reals second = bank->reals(temperature, Site{b});
    double sum = 0;
    double product = 0;
    for (std::size_t world = 0; world < worlds; ++world) {
      sum += first[world];
      product += (first[world] - exact.mean[a]) * (second[world] - exact.mean[b]);
    }
    const double error = std::sqrt(std::abs(exact.covariance[a][a]) / worlds);
    EXPECT_NEAR(sum / worlds, exact.mean[a], 4 * error + 1e-4);
    EXPECT_NEAR(product / worlds, exact.covariance[a][b],
                4 * error * std::sqrt(2 * std::abs(exact.covariance[b][b])) + 1e-4);
  }
}

TEST(NormalField, ColumnsDoNotDependOnTheOrderOfAsking) {
  const auto belief = described({&warm, 1}, scattered_sites(70))->given({{{thermometer(4), 1}}});
  const auto first = belief->draw(100, Key{});
  const auto second = belief->draw(100, Key{});
  const Reals early = first->reals(temperature, Site{2});
  (void)first->reals(temperature, Site{69});
  (void)second->reals(temperature, Site{69});
  EXPECT_TRUE(std::ranges::equal(early, second->reals(temperature, Site{2})));
}

TEST(NormalField, HoveringAndLostReadingsAddNothing) {
  const Reading three{thermometer(0), 3.0};
  const auto prior = described({&warm, 1}, scattered_sites(9));
  const auto once = prior->given({{three}});
  const auto again = prior->given({{three, three, {thermometer(1), std::nullopt}, three, three}});
  EXPECT_TRUE(again->certain(temperature, Site{0}));
  EXPECT_FALSE(again->certain(temperature, Site{1}));
  EXPECT_EQ(again->draw(8, Key{})->reals(temperature, Site{0})[5], 3.0F);
  for (std::uint32_t site = 0; site < 9; ++site) {
    EXPECT_EQ(mean_at(*again, site), mean_at(*once, site));
    EXPECT_EQ(covariance(*again, site, site), covariance(*once, site, site));
  }
  EXPECT_THROW((void)once->given({{{thermometer(0), 3.5}}}), ImpossibleReading);
}

TEST(NormalField, ExactReadingsAtCoincidentSitesStayStable) {
  for (const double gap : {0.0, 1e-12, 1e-8}) {
    const auto domain = scattered_sites(3);
    domain->positions = {{0, 0}, {gap, 0}, {3, 0}};
    const auto belief =
        described({&warm, 1}, domain)->given({{{thermometer(0), 16}, {thermometer(1), 18}}});
    EXPECT_EQ(mean_at(*belief, 1), 18);
    EXPECT_NEAR(mean_at(*belief, 2), 15 + 2 * std::exp(-0.5), 0.01);
    EXPECT_NEAR(covariance(*belief, 2, 2), 4 * (1 - std::exp(-1)), 0.01);
  }
}

TEST(NormalField, EqualReadingsLeaveUncertaintyElsewhere) {
  const auto domain = scattered_sites(4);
  domain->positions = {{0, 0}, {1, 0}, {2, 0}, {30, 0}};
  const auto belief =
      described({&warm, 1}, domain)
          ->given({{{thermometer(0), 7}, {thermometer(1), 7}, {thermometer(2), 7}}});
  EXPECT_NEAR(mean_at(*belief, 3), 15, 1e-6);
  EXPECT_NEAR(covariance(*belief, 3, 3), 4, 1e-6);
}

TEST(NormalField, UnitsChangeNothing) {
  const auto belief_in = [](double unit) {
    const Rbf process{15 * unit, 2 * unit, 3};
    return described({&process, 1}, scattered_sites(30))
        ->given({{{thermometer(0), 17 * unit}, {thermometer(5, 0.2 * unit), 12 * unit}}});
  };
  for (const double unit : {1e-15, 1e15}) {
    EXPECT_NEAR(belief_in(unit)->draw(4, Key{})->reals(temperature, Site{9})[3] / unit,
                belief_in(1)->draw(4, Key{})->reals(temperature, Site{9})[3], 1e-4);
  }
}

class AcyGpOptions : public ::testing::Test {
 protected:
  static Value attribute(const char* name, const char* type = nullptr) {
    Value table = Value::Map{{"name", name}, {"mean", 1}, {"sd", 2}, {"length", 3}};
    if (type != nullptr) {
      table.set("type", type);
    }
    return table;
  }

  [[nodiscard]] std::shared_ptr<const Belief> make(const Value::List& attributes,
                                                   Value given = {}) const {
    given.set("attribute", attributes);
    const ModelKind kind = acygp_model();
    return kind.make(Options(kind.options, given, folder.path()), domain);
  }

  [[nodiscard]] std::shared_ptr<const Belief> with_data(std::string_view text,
                                                        const Value::Map& columns = {}) const {
    folder.write("d.csv", text);
    return make({attribute("t", "normal"), attribute("seep", "binary")},
                Value::Map{{"data", "d.csv"}, {"columns", columns}});
  }

  std::shared_ptr<Domain> domain = scattered_sites(3);
  testing::TemporaryFolder folder;
};

TEST_F(AcyGpOptions, SettleTypesAndAddAttributes) {
  EXPECT_EQ(make({attribute("t")})->domain()->type(temperature), ValueType::real);
  EXPECT_REFUSED(make({attribute("t", "binary")}), "its type cannot be binary");
  EXPECT_REFUSED(make({attribute("t"), attribute("t")}), "described twice");

  domain->traits[0].type.reset();
  EXPECT_REFUSED(make({attribute("temp", "normal")}), "with name = \"t\"");
  EXPECT_REFUSED(make({attribute("t")}), "does not say what type 't' has");
  EXPECT_EQ(make({attribute("t", "binary")})->gaussian(), nullptr);
  const auto both = make({attribute("seep", "binary"), attribute("t", "normal")});
  EXPECT_EQ(both->domain()->type(temperature), ValueType::real);
  EXPECT_EQ(both->domain()->type(Attribute{1}), ValueType::binary);
}

TEST_F(AcyGpOptions, DataAreReadingsWithTheSensorsNoise) {
  const auto exact = with_data("id,t,seep,note\ns0,1.2,,calm\ns1,,yes,\ns2,1.4,0,\n");
  EXPECT_EQ(mean_at(*exact, 2), 1.4);
  EXPECT_FALSE(exact->certain(temperature, Site{1}));
  EXPECT_TRUE(exact->certain(Attribute{1}, Site{1}));
  EXPECT_FALSE(exact->certain(Attribute{1}, Site{0}));
  EXPECT_REFUSED(with_data("id,t\ns0,1\ns0,2\n"), "d.csv:3: column 't' has '2', which disagrees");
  EXPECT_REFUSED(with_data("id,t\ns7,1\n"), "d.csv:2: unknown site 's7'");
  EXPECT_REFUSED(with_data("id,degrees\ns0,1\n"), "no column 't'");

  domain->traits[0].noise.sd = 2;
  const auto noisy = with_data("visit,degrees\ns0,3\ns0,5\n", {{"id", "visit"}, {"t", "degrees"}});
  EXPECT_NEAR(mean_at(*noisy, 0), (1 + 3 + 5) / 3.0, 1e-9);
}

}  // namespace
}  // namespace sonde
