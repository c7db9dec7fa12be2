#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "sonde/campaign/study.h"
#include "support/files.h"

namespace sonde::testing {

/// A seeded random survey of four sites on a table of worlds, and the definitions of its scores in
/// the plainest terms. They share no code with the product.
class TinySurvey {
 public:
  static constexpr std::size_t sites = 4;
  static constexpr std::array<double, sites> x{0, 1, 3, 7};  ///< The start is the first site.

  struct World {
    std::array<double, sites> seep{};
    std::array<double, sites> heat{};
  };

  using Visited = std::set<std::size_t>;

  /// A query, and its meaning.
  struct Question {
    std::string settings;
    std::function<std::vector<double>(const World&, const Visited&)> answer;
    Objective::Kind kind = Objective::Kind::value;
    std::size_t top = 0;
    bool uses_visited = false;
  };

  /// One way that a route can turn out.
  struct History {
    std::vector<double> joint;  ///< By world: the chance of it and of these readings.
    Visited visited;
    std::vector<Reading> readings;

    [[nodiscard]] double chance() const;
  };

  /// Every objective with every kind of answer that it takes, with and without `top` and `within`.
  [[nodiscard]] static std::vector<Question> questions();

  /// Six seeds in a row have every mix of sensors.
  explicit TinySurvey(std::uint64_t seed);

  /// `more` is added to the query's settings. A move takes half its distance, plus a second.
  [[nodiscard]] Study study(const Question& question, const std::string& more = "", int moves = 3,
                            const std::string& planner = "exact") const;

  [[nodiscard]] History start() const { return {.joint = prior_}; }
  [[nodiscard]] std::vector<History> after(const History& history, std::size_t site) const;
  [[nodiscard]] std::vector<History> after(const std::vector<std::size_t>& route) const;

  /// The thesis's g.
  [[nodiscard]] double score(const Question& question, const History& history) const;

 private:
  struct Sensor {
    bool reads_heat = false;
    double flip = 0;
  };

  [[nodiscard]] std::vector<History> read(const History& history, std::size_t site,
                                          const Sensor& sensor) const;

  std::vector<Sensor> sensors_;
  std::vector<World> worlds_;
  std::vector<double> prior_;
  TemporaryFolder folder_;
};

struct Prospect {
  double score = 0;
  double chance = 0;
};

[[nodiscard]] double mean_of_best(std::vector<Prospect> prospects, double share);

}  // namespace sonde::testing
