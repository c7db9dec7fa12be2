#include "support/brute_force.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "support/studies.h"

namespace sonde::testing {
namespace {

using enum Objective::Kind;
using Parts = std::vector<double>;
using World = TinySurvey::World;
using Visited = TinySurvey::Visited;
using Meaning = decltype(TinySurvey::Question::answer);

Parts at(const std::array<double, TinySurvey::sites>& field, const Visited& visited) {
  Parts values;
  for (const std::size_t site : visited) {
    values.push_back(field[site]);
  }
  return values;
}

double sum(const auto& values) { return std::accumulate(values.begin(), values.end(), 0.0); }

Parts flag(bool yes) { return {yes ? 1.0 : 0.0}; }

struct Expression {
  std::string of;
  enum class Kind { flag, number, label, tuple } kind;
  Meaning answer;
  std::string within;  ///< The same as the closed range from `low` to `high`.
  double low = 0;
  double high = 0;
};

std::vector<Expression> expressions() {
  using enum Expression::Kind;
  using W = const World&;
  using V = const Visited&;
  return {
      {"count(seep)", number, [](W w, V) { return Parts{sum(w.seep)}; }, "[2, 3]", 2, 3},
      {"count(seep and visited)", number, [](W w, V v) { return Parts{sum(at(w.seep, v))}; },
       "[2, inf]", 2, INFINITY},
      {"sum(heat where visited)", number, [](W w, V v) { return Parts{sum(at(w.heat, v))}; },
       "[-1.5, 0.25]", -1.5, 0.25},
      {R"(heat["d"] * seep["a"])", number, [](W w, V) { return Parts{w.heat[3] * w.seep[0]}; },
       "[0, 0]", 0, 0},
      {"max(heat) > 1", flag, [](W w, V) { return testing::flag(std::ranges::max(w.heat) > 1); },
       "true", 1, 1},
      {"any(seep and not visited)", flag,
       [](W w, V v) { return testing::flag(sum(w.seep) > sum(at(w.seep, v))); }, "false", 0, 0},
      {"argmax(heat)", label,
       [](W w, V) {
         return Parts{static_cast<double>(std::ranges::max_element(w.heat) - w.heat.begin())};
       },
       "['b', 'c']", 1, 2},
      {"(count(seep), min(heat))", tuple,
       [](W w, V) {
         return Parts{sum(w.seep), std::ranges::min(w.heat)};
       }},
      {"seep", tuple, [](W w, V) { return Parts(w.seep.begin(), w.seep.end()); }},
      {"seep where visited", tuple, [](W w, V v) { return at(w.seep, v); }},
  };
}

}  // namespace

std::vector<TinySurvey::Question> TinySurvey::questions() {
  std::vector<Question> all;
  for (const Expression& expression : expressions()) {
    const bool uses_visited = expression.of.find("visited") != std::string::npos;
    const auto add = [&](const std::string& keys, Objective::Kind kind, std::size_t top = 0) {
      all.push_back({fmt::format("of = '{}', objective = {}", expression.of, keys),
                     expression.answer, kind, top, uses_visited});
    };
    add("'information'", information);
    add("'probability'", probability);
    add("'probability', top = 1", probability, 1);
    if (expression.kind != Expression::Kind::flag) {
      add("'probability', top = 2", probability, 2);
    }
    if (expression.kind == Expression::Kind::number) {
      add("'value', top = 2", value, 2);
    }
    if (expression.kind == Expression::Kind::number || expression.kind == Expression::Kind::flag) {
      add("'value', top = 1", value, 1);
      add("'value'", value);
    }
    if (!expression.within.empty()) {
      add("'value', within = " + expression.within, value);
      all.back().answer = [expression](const World& world, const Visited& visited) {
        const double answer = expression.answer(world, visited).front();
        return flag(expression.low <= answer && answer <= expression.high);
      };
    }
  }
  return all;
}

TinySurvey::TinySurvey(std::uint64_t seed) {
  RandomStream random(Key{.low = seed});
  const Sensor exact;
  const Sensor flipped{.flip = 0.05 + 0.3 * random.uniform()};
  const Sensor contrary{.flip = 0.8};
  const Sensor heat{.reads_heat = true};
  sensors_ = std::array<std::vector<Sensor>, 6>{{{exact},
                                                 {flipped},
                                                 {exact, heat},
                                                 {flipped, heat},
                                                 {flipped, exact},
                                                 {flipped, contrary}}}[seed % 6];

  std::string table = "weight,seep@a,seep@b,seep@c,seep@d,heat@a,heat@b,heat@c,heat@d\n";
  const bool weighted = random.uniform() < 0.7;
  const std::size_t settled = random.below(2 * sites);  // If it is a site, all worlds agree there.
  worlds_.resize(6 + random.below(70));
  for (World& world : worlds_) {
    for (std::size_t site = 0; site < sites; ++site) {
      world.seep[site] = site == settled || random.uniform() < 0.4 ? 1 : 0;
      world.heat[site] = site == settled ? 0.25 : std::array{-1.5, 0.25, 2.0}[random.below(3)];
    }
    prior_.push_back(weighted ? std::pow(random.uniform(), 2) : 1);
    table += fmt::format("{},{},{}\n", prior_.back(), fmt::join(world.seep, ","),
                         fmt::join(world.heat, ","));
  }
  std::ranges::for_each(prior_, [total = sum(prior_)](double& weight) { weight /= total; });
  folder_.write("worlds.csv", table);
  folder_.write("sites.csv",
                fmt::format("id,x,y\na,{},0\nb,{},0\nc,{},0\nd,{},0\n", x[0], x[1], x[2], x[3]));
}

Study TinySurvey::study(const Question& question, const std::string& more, int moves,
                        const std::string& planner) const {
  std::string sensors;
  for (const Sensor& sensor : sensors_) {
    sensors += sensor.reads_heat ? "{attribute = 'heat'},"
                                 : fmt::format("{{attribute = 'seep', flip = {}}},", sensor.flip);
  }
  return study_of(
      fmt::format(R"(
      trials = 20
      model = {{kind = "table", worlds = "worlds.csv"}}
      query = {{{}{}{}}}
      planner = [{{kind = "{}"}}]
      [scenario]
      kind = "survey"
      sites = "sites.csv"
      start = "a"
      speed = 2
      dwell = 1
      moves = {}
      sensor = [{}])",
                  question.settings, more.empty() ? "" : ", ", more, planner, moves, sensors),
      {}, folder_.path());
}

double TinySurvey::History::chance() const { return sum(joint); }

std::vector<TinySurvey::History> TinySurvey::read(const History& history, std::size_t site,
                                                  const Sensor& sensor) const {
  const Probe probe{
      Attribute{sensor.reads_heat ? 1U : 0U}, static_cast<Site>(site), {.flip = sensor.flip}};
  std::vector<History> histories;
  for (const double shown : sensor.reads_heat ? Parts{-1.5, 0.25, 2} : Parts{0, 1}) {
    History next = history;
    next.visited.insert(site);
    next.readings.push_back({probe, shown});
    for (std::size_t world = 0; world < worlds_.size(); ++world) {
      const double truth = (sensor.reads_heat ? worlds_[world].heat : worlds_[world].seep)[site];
      next.joint[world] *= truth == shown ? 1 - sensor.flip : sensor.flip;
    }
    if (next.chance() > 0) {
      histories.push_back(std::move(next));
    }
  }
  return histories;
}

std::vector<TinySurvey::History> TinySurvey::after(const History& history, std::size_t site) const {
  std::vector<History> histories{history};
  for (const Sensor& sensor : sensors_) {
    for (const History& before : std::exchange(histories, {})) {
      std::ranges::move(read(before, site, sensor), std::back_inserter(histories));
    }
  }
  return histories;
}

std::vector<TinySurvey::History> TinySurvey::after(const std::vector<std::size_t>& route) const {
  std::vector<History> histories{start()};
  for (const std::size_t site : route) {
    for (const History& before : std::exchange(histories, {})) {
      std::ranges::move(after(before, site), std::back_inserter(histories));
    }
  }
  return histories;
}

double TinySurvey::score(const Question& question, const History& history) const {
  std::map<Parts, double> before;
  std::map<Parts, double, std::greater<>> now;
  const double chance = history.chance();
  for (std::size_t world = 0; world < worlds_.size(); ++world) {
    const Parts answer = question.answer(worlds_[world], history.visited);
    before[answer] += prior_[world];
    if (history.joint[world] > 0) {
      now[answer] += history.joint[world] / chance;
    }
  }
  Parts terms;
  for (const auto& [answer, p] : now) {
    terms.push_back(question.top > 0               ? p
                    : question.kind == value       ? p * answer.front()
                    : question.kind == probability ? p * p
                                                   : p * std::log(p / before[answer]));
  }
  if (question.top > 0) {
    if (question.kind == probability) {
      std::ranges::sort(terms, std::greater{});
    }
    terms.resize(question.top);
  }
  return sum(terms);
}

double mean_of_best(std::vector<Prospect> prospects, double share) {
  std::ranges::sort(prospects, std::greater{}, &Prospect::score);
  double taken = 0;
  double total = 0;
  for (const auto& [score, chance] : prospects) {
    const double part = std::min(chance, share - taken);
    taken += part;
    total += part * score;
  }
  return total / share;
}

}  // namespace sonde::testing
