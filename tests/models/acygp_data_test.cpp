// Edges among normal attributes, known columns, dates and places that are not sites.

#include <gmock/gmock.h>

#include <Eigen/Core>
#include <cmath>
#include <vector>

#include "support/acygp.h"
#include "support/files.h"
#include "support/refusal.h"
#include "support/studies.h"

namespace sonde {
namespace {

using testing::acygp_of;
using testing::average;
using testing::reading_of;
using testing::sites_in_line;
using testing::values_of;

constexpr std::uint32_t sites = 6;
constexpr std::uint32_t cells = 3 * sites;
constexpr std::string_view chain = R"(
    edge = [{from = 'a', to = 'b', weight = 2}, {from = 'b', to = 'c', weight = -0.5},
            {from = 'depth', to = 'a', weight = 0.1}]
    [[attribute]]
    name = 'a'
    type = 'normal'
    mean = 1
    sd = 1
    length = 2
    scatter = 0.3
    [[attribute]]
    name = 'b'
    type = 'normal'
    kernel = 'matern12'
    mean = 0
    sd = 0.5
    length = 3
    [[attribute]]
    name = 'c'
    type = 'normal'
    mean = 4
    sd = 0.7
    length = 1
    scatter = 0.2
)";

/// The law of that model with a full matrix, attribute after attribute.
struct DenseChain {
  DenseChain() : mean(cells), covariance(Eigen::MatrixXd::Zero(cells, cells)) {
    Eigen::MatrixXd paths = Eigen::MatrixXd::Identity(cells, cells);
    for (std::uint32_t i = 0; i < sites; ++i) {
      mean(Eigen::seqN(i, 3, sites)) = Eigen::Vector3d(1 + 0.1 * i * i, 0, 4);
      paths(sites + i, i) = 2;
      paths(2 * sites + i, sites + i) = -0.5;
      paths(2 * sites + i, i) = -1;
      for (std::uint32_t j = 0; j < sites; ++j) {
        const double gap = std::abs(1.0 * i - j);
        covariance(i, j) = std::exp(-gap * gap / 8) + (i == j ? 0.09 : 0);
        covariance(sites + i, sites + j) = 0.25 * std::exp(-gap / 3);
        covariance(2 * sites + i, 2 * sites + j) =
            0.49 * std::exp(-gap * gap / 2) + (i == j ? 0.04 : 0);
      }
    }
    mean = paths * mean;
    covariance = paths * covariance * paths.transpose();
  }

  void observe(const Reading& reading) {
    const auto at = static_cast<Eigen::Index>(index(reading.probe.attribute) * sites +
                                              index(reading.probe.site));
    const Eigen::VectorXd cross = covariance.col(at);
    const double variance = cross[at] + std::pow(reading.probe.noise.sd, 2);
    mean += cross * (*reading.value - mean[at]) / variance;
    covariance -= cross * cross.transpose() / variance;
  }

  Eigen::VectorXd mean;
  Eigen::MatrixXd covariance;
};

class NormalChain : public ::testing::Test {
 protected:
  std::shared_ptr<const Belief> belief_of(const std::string& model) {
    const auto domain = sites_in_line(sites, {{"a", {.sd = 0.4}}, {"b", {}}, {"c", {}}});
    domain->columns.push_back({"depth", std::vector<double>{0, 1, 4, 9, 16, 25}});
    const auto prior = acygp_of(model, domain);
    const std::vector<Reading> readings{
        reading_of(*prior, "c", 0, 2), reading_of(*prior, "a", 2, 0.5),
        reading_of(*prior, "c", 2, 3.5), reading_of(*prior, "b", 4, 6)};
    for (const Reading& reading : readings) {
      exact.observe(reading);
    }
    return prior->given(readings);
  }

  /// `effective` is how many independent worlds the bank is worth.
  void expect_exact_draws(const Bank& bank, double effective) const {
    const auto deviations = [&](std::uint32_t at) -> Eigen::ArrayXd {
      const Reals values = bank.reals(Attribute{at / sites}, Site{at % sites});
      return Eigen::Map<const Eigen::ArrayXf>(values.data(), std::ssize(values)).cast<double>() -
             exact.mean[at];
    };
    for (std::uint32_t at = 0; at < cells; ++at) {
      const double error = std::sqrt(std::abs(exact.covariance(at, at)) / effective);
      EXPECT_NEAR(deviations(at).mean(), 0, 4 * error + 1e-4) << at;
      for (const std::uint32_t other : {at, (at + sites) % cells, (at + 7) % cells}) {
        EXPECT_NEAR((deviations(at) * deviations(other)).mean(), exact.covariance(at, other),
                    4 * error * std::sqrt(2 * std::abs(exact.covariance(other, other))) + 1e-4);
      }
    }
  }

  DenseChain exact;
};

TEST_F(NormalChain, IsConditionedExactly) {
  const auto belief = belief_of(std::string(chain));
  std::vector<double> covariances(sites);
  for (std::uint32_t at = 0; at < cells; ++at) {
    const Term term{Attribute{at / sites}, Site{at % sites}};
    EXPECT_NEAR(belief->gaussian()->means(term.attribute)[at % sites], exact.mean[at], 1e-4);
    for (std::uint32_t other = 0; other < cells; ++other) {
      belief->gaussian()->covariances({&term, 1}, Attribute{other / sites}, covariances);
      EXPECT_NEAR(covariances[other % sites], exact.covariance(at, other), 1e-4);
    }
  }
  expect_exact_draws(*belief->draw(40'000, Key{}), 40'000);
}

TEST_F(NormalChain, ParticlesMatchExactConditioning) {
  const auto belief =
      belief_of(fmt::format("particles = 8192\n{}[[attribute]]\nname = 'fish'\ntype = "
                            "'count'\nmean = 0\nsd = 1\nlength = 1",
                            chain));
  EXPECT_EQ(belief->gaussian(), nullptr);
  expect_exact_draws(*belief->draw(16'384, Key{}), 2048);
}

class EarlierReadings : public ::testing::Test {
 protected:
  std::shared_ptr<const Belief> with_data(std::string_view table, std::string_view model) const {
    folder.write("d.csv", table);
    return acygp_of(fmt::format("data = 'd.csv'\n{}", model), domain, folder.path());
  }

  static double mean_at(const Belief& belief, std::size_t site) {
    return belief.gaussian()->means(Attribute{0})[site];
  }

  static constexpr std::string_view flat =
      "attribute = {name = 't', type = 'normal', mean = 0, sd = 1, length = 1}\n";
  static constexpr std::string_view dated =
      "inputs = ['x', 'y', 'date']\n"
      "attribute = {name = 't', type = 'normal', mean = 0, sd = 1, length = [1, 1, 10]}\n";

  std::shared_ptr<Domain> domain = sites_in_line(3, {{"t", {}}});
  testing::TemporaryFolder folder;
};

TEST_F(EarlierReadings, CountForLessTheOlderTheyAre) {
  const std::string_view table = "id,date,t\ns0,2024-03-01,2\n";
  EXPECT_TRUE(with_data(table, dated)->certain(Attribute{0}, Site{0}));
  const auto later = with_data(table, fmt::format("{}date = 2024-03-11", dated));
  EXPECT_FALSE(later->certain(Attribute{0}, Site{0}));
  EXPECT_NEAR(mean_at(*later, 0), 2 * std::exp(-0.5), 1e-4);
  EXPECT_NEAR(mean_at(*later, 1), 2 * std::exp(-1), 1e-4);
  EXPECT_NEAR(mean_at(*with_data("id,date,t\ns0,7,2\n", fmt::format("{}date = 17", dated)), 0),
              2 * std::exp(-0.5), 1e-4);
  EXPECT_REFUSED(with_data(table, fmt::format("{}date = '01/02/2024'", dated)),
                 "such as 2024-03-15");
  EXPECT_REFUSED(with_data(table, fmt::format("{}date = 2024-03-11", flat)), "among the 'inputs'");
  EXPECT_REFUSED(with_data("id,t\ns0,1\n", dated), "no column 'date'");
}

TEST_F(EarlierReadings, MayBeAtPlacesThatAreNotSites) {
  EXPECT_NEAR(mean_at(*with_data("x,y,t\n0,1,2\n", flat), 0), 2 * std::exp(-0.5), 1e-4);
  EXPECT_TRUE(with_data("x,y,t\n2,0,5\n", flat)->certain(Attribute{0}, Site{2}));
  EXPECT_REFUSED(with_data("id,x,y,t\nold,0,1,2\ns0,2,0,1\n", flat),
                 "d.csv:3: column 'id' has 's0'");
  EXPECT_REFUSED(with_data("lon,lat,t\n0,1,2\n", flat), "or a position in x,y");

  // A degree of latitude at the equator is 110,574 m.
  domain->columns = {{"lon", std::vector<double>{30, 31, 32}},
                     {"lat", std::vector<double>{0, 0, 0}}};
  EXPECT_NEAR(
      mean_at(*with_data(
                  "lon,lat,t\n31,1,2\n",
                  "attribute = {name = 't', type = 'normal', mean = 0, sd = 1, length = 110574}"),
              1),
      2 * std::exp(-0.5), 1e-3);
}

TEST_F(EarlierReadings, TakeKnownColumnsAsInputsAndParents) {
  domain->columns = {{"depth", std::vector<double>{0, 5, 9}},
                     {"bed", std::vector<std::string>{"sand", "Rock", "rock"}}};
  const std::string model = fmt::format(
      "inputs = 'depth'\n{}edge = {{from = 'bed', to = 't', from_label = 'sand', weight = 10}}",
      flat);
  const auto belief = with_data("x,y,depth,bed,t\n50,50,6,sand,12\n", model);
  EXPECT_NEAR(mean_at(*belief, 0), 10, 1e-4);
  EXPECT_NEAR(mean_at(*belief, 1), 2 * std::exp(-0.5), 1e-4);
  EXPECT_REFUSED(with_data("x,y,depth,bed,t\n50,50,,sand,12\n", model), "d.csv:2: column 'depth'");
  EXPECT_REFUSED(acygp_of(fmt::format("inputs = 'dept'\n{}", flat), domain),
                 "unknown input 'dept'");
  EXPECT_REFUSED(acygp_of(fmt::format("inputs = 'bed'\n{}", flat), domain), "must hold numbers");
  std::get<0>(domain->columns[0].values)[1] = std::nan("");
  EXPECT_REFUSED(acygp_of(model, domain), "but 's1' has none");
}

TEST_F(EarlierReadings, TeachTheWeightOfAKnownColumnAndTheLength) {
  domain->columns = {{"depth", std::vector<double>{0, 50, 100}}};
  std::string table = "x,y,depth,t\n";
  RandomStream random(Key{});
  for (int row = 0; row < 60; ++row) {
    const double depth = 100 * random.uniform();
    const double x = row / 2.0;
    table += fmt::format("{},1,{},{}\n", x, depth,
                         20 - 0.1 * depth + std::sin(x) + 0.1 * random.normal());
  }
  const auto belief = with_data(table,
                                "attribute = {name = 't', type = 'normal'}\n"
                                "edge = {from = 'depth', to = 't', presence = 'learned'}");
  const auto bank = belief->draw(512, Key{});
  EXPECT_NEAR(average(testing::parameter_of(*belief, *bank, "weight(depth, t)")), -0.1, 0.002);
  EXPECT_NEAR(average(testing::parameter_of(*belief, *bank, "length(t)")), 2.3, 0.8);
  EXPECT_NEAR(average(values_of(*bank, Attribute{0}, Site{2})), 10 + std::sin(2), 0.5);
}

TEST_F(EarlierReadings, AreRefusedPastTheLimitIfAnythingIsLearned) {
  std::string table = "x,y,t\n";
  for (int row = 0; row < 2000; ++row) {
    table += fmt::format("{},1,3\n", row / 100.0);
  }
  EXPECT_REFUSED(with_data(table, "attribute = {name = 't', type = 'normal'}"),
                 "over the limit of 500");
  EXPECT_GT(mean_at(*with_data(table, flat), 1), 1);
}

}  // namespace
}  // namespace sonde
