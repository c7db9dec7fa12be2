#include "sonde/sim/query/best_answer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>
#include <vector>

#include "sonde/sim/query/gaussian/linear_forecaster.h"

namespace sonde {
namespace {

constexpr double tail = (1 - Claim::interval_chance) / 2;

/// For each part of an answer, the world to take it from.
using Picks = std::vector<std::size_t>;

Answer part_in(std::size_t world, const Column& part, const AnswerType& type) {
  if (const Bits* bits = std::get_if<Bits>(&part)) {
    return bit(*bits, world) ? 1.0 : 0.0;
  }
  if (const Reals* reals = std::get_if<Reals>(&part)) {
    return as_written((*reals)[world] + 0.0F);
  }
  return type.labels[static_cast<std::size_t>(std::get<Labels>(part)[world])];
}

Answer assemble(const Picks& picks, Answers answers, const AnswerType& type) {
  if (type.kind != AnswerType::Kind::tuple) {
    return part_in(picks.front(), answers.front(), type);
  }
  std::vector<std::string> parts;
  for (std::size_t part = 0; part < answers.size(); ++part) {
    parts.push_back(std::visit([](const auto& value) { return fmt::to_string(value); },
                               part_in(picks[part], answers[part], type)));
  }
  return fmt::format("({})", fmt::join(parts, ", "));
}

std::uint32_t heaviest(std::span<const double> weights) {
  return static_cast<std::uint32_t>(std::ranges::max_element(weights) - weights.begin());
}

std::size_t world_with(std::uint32_t code, const CodedAnswers& coded) {
  return static_cast<std::size_t>(std::ranges::find(coded.codes(), code) - coded.codes().begin());
}

std::size_t likeliest_world(Answers answers, std::size_t worlds, Arena& arena) {
  const Arena::Scope scope(arena);
  const CodedAnswers coded(answers, worlds, arena);
  return world_with(heaviest(coded.weights(Cell(worlds))), coded);
}

/// A world that has this share of the others below it.
std::size_t quantile_world(Reals values, double share, Arena& arena) {
  const Arena::Scope scope(arena);
  const std::span<float> sorted = arena.copy(values);
  const auto at =
      sorted.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(sorted.size()));
  std::ranges::nth_element(sorted, at);
  return static_cast<std::size_t>(std::ranges::find(values, *at) - values.begin());
}

/// Each part's median, or likeliest value.
Picks typical_worlds(const AnswerSample& drawn, Arena& arena) {
  Picks picks;
  for (const Column& part : drawn.answers) {
    const Reals* reals = std::get_if<Reals>(&part);
    picks.push_back(reals != nullptr ? quantile_world(reals->first(drawn.worlds), 0.5, arena)
                                     : likeliest_world({&part, 1}, drawn.worlds, arena));
  }
  return picks;
}

/// The share of `fresh` that has the answer picked from `drawn`.
double share_matching(const Picks& picks, Answers drawn, const AnswerSample& fresh, Arena& arena) {
  Cell matching(fresh.worlds);
  const std::span<Word> same = arena.take<Word>(words_for(fresh.worlds));
  for (std::size_t part = 0; part < drawn.size(); ++part) {
    std::visit(
        [&]<class Values>(const Values& values) {
          const auto picked = std::get<Values>(drawn[part]);
          pack_bits(fresh.worlds, same, [&](std::size_t world) {
            if constexpr (std::is_same_v<Values, Bits>) {
              return bit(values, world) == bit(picked, picks[part]);
            } else {
              return values[world] == picked[picks[part]];
            }
          });
        },
        fresh.answers[part]);
    matching.keep(same);
  }
  return matching.mass() / static_cast<double>(fresh.worlds);
}

bool has_interval(const Query& query) {
  return query.answer().type().kind == AnswerType::Kind::number &&
         query.shown_spread != Spread::few;
}

void set_interval(Claim& claim, float low, float high, Reals values, const Cell& cell) {
  double inside = 0;
  double all = 0;
  cell.for_each([&](std::size_t world, double weight) {
    inside += low <= values[world] && values[world] <= high ? weight : 0;
    all += weight;
  });
  claim.confidence = inside / all;
  claim.low = as_written(low + 0.0F);
  claim.high = as_written(high + 0.0F);
}

/// The first code by which `weights` have summed to `mass`.
std::uint32_t code_reaching(double mass, std::span<const double> weights) {
  std::uint32_t code = 0;
  for (double sum = weights.front(); sum < mass; sum += weights[code]) {
    ++code;
  }
  return code;
}

double variance_of(const LinearForm& form, const Gaussian& gaussian, Arena& arena) {
  std::vector<std::span<double>> covariances;  // By attribute.
  double variance = 0;
  for (const auto& [attribute, site, weight] : form.terms) {
    covariances.resize(std::max(covariances.size(), index(attribute) + 1));
    std::span<double>& with_sites = covariances[index(attribute)];
    if (with_sites.empty()) {
      with_sites = arena.take<double>(gaussian.means(attribute).size());
      gaussian.covariances(form.terms, attribute, with_sites);
    }
    variance += weight * with_sites[index(site)];
  }
  return std::max(variance, 0.0);
}

/// How far the same sum could be off in a world, which holds floats.
double rounding_of(const LinearForm& form, const Gaussian& gaussian) {
  double size = std::abs(form.constant);
  for (const auto& [attribute, site, weight] : form.terms) {
    size += std::abs(weight * gaussian.means(attribute)[index(site)]);
  }
  return 8 * std::numeric_limits<float>::epsilon() * size;
}

}  // namespace

Answer answer_in(std::size_t world, Answers answers, const AnswerType& type) {
  return assemble(Picks(answers.size(), world), answers, type);
}

Claim listed_claim(const Query& query, Answers answers, const CodedAnswers* coded, const Cell& cell,
                   std::size_t worlds, Arena& arena) {
  const AnswerType& type = query.answer().type();
  if (type.kind == AnswerType::Kind::boolean) {
    const double yes = mean_of(answers.front(), cell);
    return {.answer = yes > 0.5 ? 1.0 : 0.0, .confidence = std::max(yes, 1 - yes)};
  }
  const CodedAnswers codes = coded != nullptr ? *coded : CodedAnswers(answers, worlds, arena);
  const std::vector<double> weights = codes.weights(cell);
  const double mass = std::reduce(weights.begin(), weights.end());
  const std::uint32_t best = heaviest(weights);
  Claim claim{.answer = answer_in(world_with(best, codes), answers, type),
              .confidence = weights[best] / mass};
  if (has_interval(query)) {
    const auto quantile = [&](double share) {
      return static_cast<float>(codes.number(code_reaching(share * mass, weights)));
    };
    set_interval(claim, quantile(tail), quantile(1 - tail), std::get<Reals>(answers.front()), cell);
  }
  return claim;
}

Claim sampled_claim(const Query& query, const AnswerSample& drawn, const AnswerSample& fresh,
                    Arena& arena) {
  const AnswerType& type = query.answer().type();
  if (type.kind == AnswerType::Kind::boolean) {
    const bool yes = mean_of(drawn.answers.front(), Cell(drawn.worlds)) > 0.5;
    const double chance = mean_of(fresh.answers.front(), Cell(fresh.worlds));
    return {.answer = yes ? 1.0 : 0.0, .confidence = yes ? chance : 1 - chance};
  }
  const bool repeat = query.shown_spread == Spread::few;
  const Picks picks =
      repeat ? Picks(drawn.answers.size(), likeliest_world(drawn.answers, drawn.worlds, arena))
             : typical_worlds(drawn, arena);
  Claim claim{.answer = assemble(picks, drawn.answers, type)};
  const auto is_real = [](const Column& part) { return std::holds_alternative<Reals>(part); };
  if (has_interval(query)) {
    const Reals values = std::get<Reals>(drawn.answers.front()).first(drawn.worlds);
    set_interval(claim, values[quantile_world(values, tail, arena)],
                 values[quantile_world(values, 1 - tail, arena)],
                 std::get<Reals>(fresh.answers.front()), Cell(fresh.worlds));
  } else if (repeat || std::ranges::none_of(drawn.answers, is_real)) {
    claim.confidence = share_matching(picks, drawn.answers, fresh, arena);
  }
  return claim;
}

Claim normal_claim(const QueryFunction& function, const Gaussian& gaussian,
                   std::span<const Site> visited, Arena& arena) {
  const std::vector<LinearForm> forms = function.linear_parts(visited);
  std::vector<Column> means;
  means.reserve(forms.size());
  for (const LinearForm& form : forms) {
    means.emplace_back(Reals(arena.filled(1, static_cast<float>(mean_of(form, gaussian)))));
  }
  Claim claim{.answer = answer_in(0, means, function.type())};
  if (function.type().kind == AnswerType::Kind::number) {
    constexpr double upper_quantile = 1.6448536269514722;  // Of the standard normal law.
    const LinearForm& form = forms.front();
    const double sd = std::sqrt(variance_of(form, gaussian, arena));
    const double reach = std::max(upper_quantile * sd, rounding_of(form, gaussian));
    claim.confidence = sd == 0 ? 1 : std::erf(reach / sd / std::numbers::sqrt2);
    claim.low = mean_of(form, gaussian) - reach;
    claim.high = mean_of(form, gaussian) + reach;
  }
  return claim;
}

}  // namespace sonde
