#include "sonde/sim/risk/bound_expression.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "sonde/sim/query/expression/compile.h"

namespace sonde {
namespace {

struct Knot {
  double reward = 0;
  double chance = 0;
};

/// 0, and eight rewards to each doubling from about 1e-9 to 1e12.
std::vector<double> reward_grid() {
  std::vector<double> rewards{0};
  for (int eighths = -30 * 8; eighths <= 40 * 8; ++eighths) {
    rewards.push_back(std::exp2(eighths / 8.0));
  }
  return rewards;
}

/// Takes `reward` for a known column, which the language works out in double precision.
std::vector<Knot> evaluate(const std::string& text, const std::vector<double>& rewards,
                           const Location& where) {
  Domain domain{.columns = {{.name = "reward", .values = rewards}}};
  for (std::size_t site = 0; site < rewards.size(); ++site) {
    domain.sites.add(std::to_string(site));
  }
  const auto function = compile_expression(text, {.domain = domain}, where);
  const std::vector<LinearForm> parts = function->linear_parts({});
  const bool constant =
      function->type().kind == AnswerType::Kind::number && text.find("reward") == std::string::npos;
  if (function->uses_visited() || parts.size() != (constant ? 1 : rewards.size())) {
    throw InputError(where,
                     "'bound' must give one chance for each reward, as in 0.01, \"0.03 * reward\" "
                     "or \"min(0.03 * reward, 0.1)\"");
  }
  std::vector<Knot> knots;
  for (std::size_t at = 0; at < rewards.size(); ++at) {
    knots.push_back({rewards[at], parts[constant ? 0 : at].constant});
  }
  return knots;
}

double slope(Knot a, Knot b) { return (b.chance - a.chance) / (b.reward - a.reward); }

/// How far `middle` is above the line between the others; 0 if by no more than rounding.
double bulge(Knot before, Knot middle, Knot after) {
  const double above =
      middle.chance - before.chance - slope(before, after) * (middle.reward - before.reward);
  return std::abs(above) <= 1e-13 * std::abs(middle.chance) + 1e-15 ? 0 : above;
}

void check_shape(const std::vector<Knot>& knots, const Location& where) {
  if (knots.front().chance > 1) {
    throw InputError(where, fmt::format("'bound' is a chance from 0 to 1, but is {:g}; for 5%, "
                                        "write 0.05",
                                        knots.front().chance));
  }
  const auto last = std::ranges::find_if(knots, [](Knot knot) { return knot.chance > 1; });
  for (auto knot = knots.begin(); knot != knots.end(); ++knot) {
    if (knot->chance < 0) {
      throw InputError(where, fmt::format("'bound' must not be negative, but is {:.3g} at a reward "
                                          "of {:.3g}",
                                          knot->chance, knot->reward));
    }
    if (knot != knots.begin() && std::min(knot[-1].chance, 1.0) > knot->chance * (1 + 1e-13)) {
      throw InputError(where, fmt::format("'bound' must be non-decreasing, but falls between "
                                          "rewards of {:.3g} and {:.3g}",
                                          knot[-1].reward, knot->reward));
    }
    if (knot - knots.begin() >= 2 && knot <= last && bulge(knot[-2], knot[-1], *knot) < 0) {
      throw InputError(where,
                       fmt::format("'bound' must be concave, but grows steeper near a reward "
                                   "of {:.3g}; more reward may not buy risk at a rising rate",
                                   knot[-1].reward));
    }
  }
}

/// Capped at 1, and without the knots that lie on a line with their neighbours.
std::vector<Knot> corners_of(std::vector<Knot> knots) {
  for (Knot& knot : knots) {
    knot.chance = std::min(knot.chance, 1.0);
  }
  std::vector<Knot> kept{knots.front()};
  for (std::size_t at = 1; at + 1 < knots.size(); ++at) {
    if (bulge(kept.back(), knots[at], knots[at + 1]) != 0) {
      kept.push_back(knots[at]);
    }
  }
  if (knots.back().chance > kept.back().chance) {
    kept.push_back(knots.back());
  }
  return kept;
}

/// Adds the rewards at which two straight stretches would meet.
std::vector<double> with_kinks(std::vector<double> rewards, std::vector<Knot> knots) {
  for (Knot& knot : knots) {
    knot.chance = std::min(knot.chance, 1.0);
  }
  const auto straight = [&](std::size_t at) {
    return bulge(knots[at - 1], knots[at], knots[at + 1]) == 0;
  };
  for (std::size_t at = 2; at + 3 < knots.size(); ++at) {
    if (straight(at - 1) && !straight(at) && !straight(at + 1) && straight(at + 2)) {
      const double after = slope(knots[at + 1], knots[at + 2]);
      const double part =
          (slope(knots[at], knots[at + 1]) - after) / (slope(knots[at - 1], knots[at]) - after);
      if (part > 0 && part < 1) {
        rewards.push_back(std::lerp(knots[at].reward, knots[at + 1].reward, part));
      }
    }
  }
  std::ranges::sort(rewards);
  return rewards;
}

}  // namespace

RiskBound parse_bound(const std::string& text, const Location& where) {
  const std::vector<Knot> rough = evaluate(text, reward_grid(), where);
  check_shape(rough, where);
  RiskBound bound{.text = text};
  for (const Knot& knot : corners_of(evaluate(text, with_kinks(reward_grid(), rough), where))) {
    bound.rewards.push_back(knot.reward);
    bound.chances.push_back(knot.chance);
  }
  return bound;
}

}  // namespace sonde
